"""What a harmony net says of each pitch class, as logits."""

MODES = slice(0, 2)  # that it is the tonic of a major key, and of a minor one
ROOT = 2  # that it is the chord's root
QUALITIES = slice(3, 6)  # and if so, of which kind of triad
PHRASE_END = 6  # that a phrase ends here; the mean over the pitch classes counts
OUTPUTS = 7

"""MOOD, the music recognizer from MIT: saliency, patterns and the focus of attention."""

SALIENT = 0.5  # the saliency from which a note is marked; about one note in ten reaches it

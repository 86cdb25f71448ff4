"""What the music is doing: key, chord, voices, phrases and repeats, live or from a whole file."""

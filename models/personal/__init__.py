"""Learning one player's style from a recording of a score."""

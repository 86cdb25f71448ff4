"""MOOD (Kalvin-selis, Marina, Vassef and Carter): saliency, patterns and the focus of attention."""

SALIENT = 0.35  # the saliency from which a note is marked as standing out

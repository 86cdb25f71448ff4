"""The long-term model: a net that has heard many melodies, and knows when to trust the tables.

The same two layers judge every candidate pitch, so what is learned of one step serves the others.
"""

import numpy as np

from ...score.arrays import Floats
from ..weights import load_weights
from .state import CHOICES


def log_odds(candidates: Floats, moments: Floats) -> Floats:
    """[note, choice], from `Cues.after`."""
    weights = load_weights("melody")
    width = len(weights["second"])
    moment = np.maximum(moments @ weights["moment"] + weights["moment_bias"], 0)
    leanings = moment @ weights["leanings"]

    hidden = (candidates.reshape(-1, candidates.shape[2]) @ weights["first"]).reshape(
        -1, CHOICES, width
    )
    hidden += weights["first_bias"]
    hidden += leanings[:, None, :width]
    hidden = np.maximum(hidden, 0, out=hidden).reshape(-1, width) @ weights["second"]
    judged = np.maximum(hidden, 0, out=hidden) @ weights["verdict"]
    odds: Floats = judged.reshape(-1, CHOICES) + leanings[:, width:]
    return odds

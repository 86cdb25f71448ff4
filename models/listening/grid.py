"""Whether a file's beats describe its music."""

import numpy as np

from ...score.score import Score

PULSES_A_QUARTER = np.array([1, 2, 3, 4, 6, 8, 12])
# How closely onsets must gather round a pulse, from 0 (anywhere) to 1 (exactly). Playing to a
# click stays well above it; a free recording that starts on the beat drifts off it.
LEAST_GATHERING = 0.3
BY_CHANCE = 2.4  # random onsets gather this far, over the root of their number, 1 time in 300
ALWAYS_ENOUGH = 0.95
MOST_ONSETS = 4096


def is_on_grid(score: Score) -> bool:
    """True for a sequenced file or one played to a click, false for a free recording."""
    at_q = score.onsets.at_q[:: 1 + len(score.onsets) // MOST_ONSETS]
    if len(at_q) == 0:
        return True
    turns = 2 * np.pi * (np.outer(PULSES_A_QUARTER, at_q) % 1).astype(np.float32)
    gathering = np.cos(turns).mean(axis=1).max()
    return bool(gathering > np.clip(BY_CHANCE / len(at_q) ** 0.5, LEAST_GATHERING, ALWAYS_ENOUGH))

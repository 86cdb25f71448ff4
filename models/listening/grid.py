"""Whether a file's beats describe its music."""

import numpy as np

from ...score.arrays import Floats
from ...score.score import Score

PULSES_A_QUARTER = np.array([1, 2, 3, 4, 6, 8, 12])
# How closely onsets must gather round a pulse, from 0 (anywhere) to 1 (exactly). Playing to a
# click stays well above it; a free recording that starts on the beat drifts off it.
LEAST_GATHERING = 0.3
BY_CHANCE = 2.4  # random onsets gather this far, over the root of their number, 1 time in 300
ALWAYS_ENOUGH = 0.95
MOST_ONSETS = 4096
NEAR_Q = 0.07  # this near a pulse is on it


def is_on_grid(score: Score) -> bool:
    """True for a sequenced file or one played to a click, false for a free recording."""
    at_q = score.onsets.at_q[:: 1 + len(score.onsets) // MOST_ONSETS]
    if len(at_q) == 0:
        return True
    turns = 2 * np.pi * (np.outer(PULSES_A_QUARTER, at_q) % 1).astype(np.float32)
    gathering = np.cos(turns).mean(axis=1).max()
    return bool(gathering > np.clip(BY_CHANCE / len(at_q) ** 0.5, LEAST_GATHERING, ALWAYS_ENOUGH))


def metrical_weights(score: Score, on_grid: bool) -> tuple[Floats, Floats, Floats]:
    """Whether each onset is on the bar line, half-bar and beat: 1, -0.5, or 0 if none can tell."""
    if not on_grid:
        unknown = np.zeros(len(score.onsets))
        return unknown, unknown, unknown
    place = score.meters.locate(score.onsets.at_q + NEAR_Q)
    half_q = np.where(place.numerator % 2 == 0, place.bar_q / 2, place.bar_q)
    bar, half, beat = (
        np.where(np.fmod(place.in_bar_q, pulse_q) < 2 * NEAR_Q, 1.0, -0.5)
        for pulse_q in (place.bar_q, half_q, place.beat_q)
    )
    return bar * score.meters.stated, half * score.meters.stated, beat

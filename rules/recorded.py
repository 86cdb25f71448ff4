"""Whether a file already holds someone's playing."""

import numpy as np

from ..score.arrays import Bools
from ..score.score import Score
from .line import on_pulse

FEWEST_NOTES = 12  # fewer are no evidence
FINEST_VALUE_Q = 1 / 24  # thirty-seconds and their triplets fall on this grid
FEWEST_VELOCITIES = 9  # more than the eight written dynamics


def has_played_timing(score: Score) -> bool:
    """Rubato lies in the notes or in the tempo map. Notes off the grid may still be mechanical."""
    if score.marks is not None or len(score.onsets) < FEWEST_NOTES:
        return False
    if on_pulse(score.notes.onset_q, FINEST_VALUE_Q).mean() > 0.7:
        steps = np.diff(score.tempo.quarter_s)
        turns = np.count_nonzero(np.diff(np.sign(steps[steps != 0])))
        return bool(turns >= max(6, score.end_q / 12))
    gap_s = np.diff(score.onsets.at_s)
    met_lately = np.any(
        [np.abs(gap_s[4:] - gap_s[4 - by : -by]) < 1e-4 for by in (1, 2, 3, 4)], axis=0
    )
    return bool(met_lately.mean() < 0.5)


def has_played_dynamics(score: Score) -> Bools:
    """For each note: its part's velocities are many, and go up and down from note to note."""
    velocity = score.notes.velocity
    if score.marks is not None or np.count_nonzero(np.bincount(velocity)) < FEWEST_VELOCITIES:
        return np.zeros(len(velocity), np.bool_)
    order = np.argsort(score.part, kind="stable")
    steps = np.diff(velocity[order])
    turns = np.bincount(score.part[order], np.r_[0, steps[1:] * steps[:-1] < 0, 0])
    kinds = np.bincount(np.unique(128 * score.part + velocity) // 128)
    played: Bools = (kinds >= FEWEST_VELOCITIES) & (turns > 0.2 * np.bincount(score.part))
    if played[score.part].mean() > 0.3:  # then a plainer part is the same player's other hand
        played = kinds > 2
    return played[score.part]

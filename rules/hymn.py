"""Whether a piece is a hymn or a chorale, whatever instruments play it."""

import numpy as np

from ..score.score import Score

FEWEST_ONSETS = 8
SUNG_RANGE = (36, 84)
QUICKEST_SUNG_S = 0.25  # the median time between a hymn's onsets is longer


def is_hymn(score: Score) -> bool:
    """Three or four singable voices, moving mostly together and without hurry."""
    onsets, pitch = score.onsets, score.notes.pitch
    if len(onsets) < FEWEST_ONSETS or np.median(np.diff(onsets.at_s)) < QUICKEST_SUNG_S:
        return False
    # An instrument that doubles a voice adds none.
    struck, note = np.unique(128 * onsets.of_note + pitch, return_index=True)
    size = np.bincount(struck // 128)
    return bool(
        SUNG_RANGE[0] <= pitch.min() <= pitch.max() <= SUNG_RANGE[1]
        and not score.is_drum.any()
        and size[(size == 3) | (size == 4)].sum() >= 0.5 * len(note)
        and np.mean(size > 4) < 0.05
        and score.duration_s[note].sum() > 2.5 * np.ptp(onsets.at_s)
    )

"""Whether a piece is a hymn or a chorale, whatever instruments play it."""

import numpy as np

from ..score.arrays import Ints
from ..score.score import Score

FEWEST_ONSETS = 8
SUNG_RANGE = (36, 84)
QUICKEST_SUNG_S = 0.25  # the median time between a hymn's onsets is longer
MOST_SOLO_SHARE = 0.25  # of the time; a tune that moves alone for longer is a song over chords


def is_hymn(score: Score) -> bool:
    """Three or four singable voices, moving mostly together and without hurry."""
    onsets = score.onsets
    if len(onsets) < FEWEST_ONSETS or np.median(np.diff(onsets.at_s)) < QUICKEST_SUNG_S:
        return False
    note = _sung_notes(score)
    pitch, size = score.notes.pitch[note], np.bincount(onsets.of_note[note], minlength=len(onsets))
    return bool(
        SUNG_RANGE[0] <= pitch.min() <= pitch.max() <= SUNG_RANGE[1]
        and not score.is_drum.any()
        and size[(size == 3) | (size == 4)].sum() >= 0.5 * len(note)
        and np.mean(size > 4) < 0.05
        and score.duration_s[note].sum() > 2.5 * np.ptp(onsets.at_s)
        and _solo_share(score, pitch, size) < MOST_SOLO_SHARE
    )


def _sung_notes(score: Score) -> Ints:
    """By onset and pitch. A part that doubles a voice adds none, even an octave below the bass."""
    struck = 128 * score.onsets.of_note + score.notes.pitch
    keys = np.sort(struck)
    is_deep = keys.take(np.searchsorted(keys, struck + 12), mode="clip") == struck + 12
    is_pedal_part = np.bincount(score.part, is_deep) > 0.9 * np.bincount(score.part)
    own = np.flatnonzero(~is_pedal_part[score.part] | ~is_deep)
    return own[np.unique(struck[own], return_index=True)[1]]


def _solo_share(score: Score, pitch: Ints, size: Ints) -> float:
    """The share of the time in which one note is struck alone, above the rest of the last chord."""
    top = np.cumsum(size) - 1
    chord = np.maximum.accumulate(np.where(size >= 3, top, 1))
    is_solo = (size == 1) & (pitch[top] > pitch[chord - 1])
    return float(np.average(is_solo[:-1], weights=np.diff(score.onsets.at_q)))

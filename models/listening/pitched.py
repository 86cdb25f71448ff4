"""A piece without its drums, which is all that the listeners hear, and the way back."""

from dataclasses import replace

import numpy as np

from ...score.analysis import Harmony
from ...score.arrays import Bools, Ints, take_rows
from ...score.score import Score
from .listener import KEYS


def without_drums(score: Score) -> Score:
    if not score.is_drum.any():
        return score
    kept = ~score.is_drum
    marks = score.marks and take_rows(score.marks, kept)
    notes = take_rows(score.notes, kept)
    no_drums = dict.fromkeys(range(len(np.unique(score.part[kept]))), False)
    return replace(score, notes=notes, marks=marks, drum_switches=no_drums)


def carry_to_drums(harmony: Harmony, is_drum: Bools) -> Harmony:
    """From rows for the pitched notes to rows for all. Before the first, no key is known."""
    if not is_drum.any():
        return harmony
    none = np.zeros(1, np.int64)
    from_silence = Harmony(
        np.r_[none, harmony.key],
        np.r_[1 / KEYS, harmony.confidence],
        np.r_[np.full((1, KEYS), 1 / KEYS, np.float32), harmony.key_probabilities],
        np.r_[none, harmony.chord_root],
        np.r_[none, harmony.chord_quality],
    )
    return take_rows(from_silence, np.cumsum(~is_drum))


def links_among_all(links: Ints, is_drum: Bools) -> Ints:
    """Links from note to note (or -1), counted among the pitched notes, recounted among all."""
    rows = np.flatnonzero(~is_drum)
    among_all = np.full(len(is_drum), -1)
    among_all[rows] = np.where(links >= 0, rows[links], -1)
    return among_all

"""Nested phrases, from how strongly each onset closes a phrase of each level."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...score.analysis import MOTIF, PHRASE, SECTION, SUBPHRASE, Phrases
from ...score.arrays import Bools, Floats, Ints, kernel

LEVELS = (SECTION, PHRASE, SUBPHRASE, MOTIF)
Ends = Mapping[int, Floats]  # by level, each onset's confidence as an end; 0 where it is none


class Spacing(NamedTuple):
    threshold: float  # an end at least this likely...
    shortest: float  # ...need only be this far from a likelier one;
    lonely: float  # any other must be this far, so that no phrase runs on for ever


def pick_ends(strength: Floats, at: Floats, spacing: Spacing, given: Bools) -> Bools:
    """The `given` ends, the last onset, and the strongest others that keep apart in `at`."""
    ends = given.copy()
    ends[-1] = True
    candidates = np.flatnonzero((strength > 0) & ~ends)
    in_turn = np.r_[
        np.flatnonzero(ends), candidates[np.argsort(-strength[candidates].round(4), kind="stable")]
    ]
    needed = np.where(strength >= spacing.threshold, spacing.shortest, spacing.lonely)
    room = (np.r_[at[1:], at[-1]] - at[0]).clip(max=spacing.lonely)
    _claim(in_turn, at, needed, room, ends)
    return ends


def nest(ends: Ends) -> Phrases:
    """An end closes every level below its own too, and the last onset closes them all."""
    above = np.zeros(len(ends[PHRASE]))
    above[-1:] = 1.0
    rows = []
    for level in LEVELS:
        above = np.maximum(above, ends[level])
        last = np.flatnonzero(above)
        rows.append((np.full(len(last), level), np.r_[0, last + 1][:-1], last, above[last]))
    return Phrases(*map(np.concatenate, zip(*rows, strict=True)))


@kernel
def _claim(in_turn: Ints, at: Floats, needed: Floats, room: Floats, ends: Bools) -> None:
    """`room` is each onset's distance from the nearest end, as far as that matters."""
    for i in in_turn:
        if ends[i] or room[i] >= needed[i]:
            ends[i] = True
            for step in range(-1, 2, 2):
                j = i + step
                while 0 <= j < len(at) and abs(at[j] - at[i]) < room[j]:
                    room[j] = abs(at[j] - at[i])
                    j += step

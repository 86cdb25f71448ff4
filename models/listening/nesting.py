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
    shortest_s: float  # ...need only be this far from a likelier one;
    lonely_s: float  # any other must be this far, so that no phrase runs on for ever


def pick_ends(strength: Floats, at_s: Floats, spacing: Spacing, given: Bools) -> Bools:
    """The `given` ends, the last onset, and the strongest others that keep their distance."""
    ends = given.copy()
    ends[-1] = True
    candidates = np.flatnonzero((strength > 0) & ~ends)
    in_turn = np.r_[
        np.flatnonzero(ends), candidates[np.argsort(-strength[candidates].round(4), kind="stable")]
    ]
    needed_s = np.where(strength >= spacing.threshold, spacing.shortest_s, spacing.lonely_s)
    room_s = (np.r_[at_s[1:], at_s[-1]] - at_s[0]).clip(max=spacing.lonely_s)
    _claim(in_turn, at_s, needed_s, room_s, ends)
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
def _claim(in_turn: Ints, at_s: Floats, needed_s: Floats, room_s: Floats, ends: Bools) -> None:
    """`room_s` is each onset's distance from the nearest end, as far as that matters."""
    for i in in_turn:
        if ends[i] or room_s[i] >= needed_s[i]:
            ends[i] = True
            for step in range(-1, 2, 2):
                j = i + step
                while 0 <= j < len(at_s) and abs(at_s[j] - at_s[i]) < room_s[j]:
                    room_s[j] = abs(at_s[j] - at_s[i])
                    j += step

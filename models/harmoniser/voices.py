"""Four voices on a grid of steps. A roll is [step, voice] of pitches, with 0 for a rest."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ...score.arrays import Bools, Ints

VOICES = ("soprano", "alto", "tenor", "bass")
RANGES = ((60, 81), (55, 74), (48, 69), (36, 63))  # as in Bach's chorales
REST = 0
STEPS_PER_QUARTER = 4


def compass(voice: int) -> Ints:
    low, high = RANGES[voice]
    return np.arange(low, high + 1)


def middle(voice: int) -> int:
    return sum(RANGES[voice]) // 2


def share_out(pitches: Sequence[int], before: Sequence[int]) -> tuple[int, ...]:
    """Give the sounding pitches to three voices, from the top, moving them least from `before`.

    Two pitches mean a unison. Of more than three, the top two and the lowest count.
    """
    falling = sorted(set(pitches), reverse=True)
    if len(falling) >= 3:
        return falling[0], falling[1], falling[-1]
    if not falling:
        return REST, REST, REST
    high, low = falling[0], falling[-1]
    choices = [c for c in product((high, low), repeat=3) if c[0] == high and c[2] == low]
    return min(choices, key=lambda choice: abs(choice[1] - before[1]))


def parallels(before: Ints, after: Ints, others_before: Ints, others_after: Ints) -> Bools:
    """Whether a move makes consecutive fifths or octaves with each other voice (the last axis)."""
    before, after = before[..., None], after[..., None]
    was, now = np.abs(before - others_before) % 12, np.abs(after - others_after) % 12
    sounding = (before > REST) & (after > REST) & (others_before > REST) & (others_after > REST)
    together = (after - before) * (others_after - others_before) > 0
    found: Bools = sounding & together & (was == now) & ((now == 0) | (now == 7))
    return found

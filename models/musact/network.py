"""MUSACT (Bharucha 1987): tones, chords and keys, between which activation spreads."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ...score.arrays import Floats

TONES, CHORDS, KEYS = slice(0, 12), slice(12, 36), slice(36, 48)  # the units, each kind from C
TONE_LINK, MAJOR_LINK, MINOR_LINK = 0.0122, 0.244, 0.22


def triads() -> Floats:
    """[chord, tone]: the twelve major triads, then the twelve minor."""
    above_root = (np.arange(12) - np.arange(12)[:, None]) % 12
    return np.vstack([np.isin(above_root, (0, third, 7)) for third in (4, 3)]).astype(np.float64)


def chords_of_keys() -> Floats:
    """[major key, chord]: I, IV and V, and ii, iii and vi."""
    degree = (np.arange(12) - np.arange(12)[:, None]) % 12
    return np.hstack((np.isin(degree, (0, 5, 7)), np.isin(degree, (2, 4, 9)))).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Network:
    """Links carry activation equally in both directions."""

    tone_links: Floats  # [chord, tone]
    key_links: Floats  # [key, chord]

    @classmethod
    def hand_wired(cls) -> Self:
        strength = np.repeat((MAJOR_LINK, MINOR_LINK), 12)
        return cls(TONE_LINK * triads(), strength * chords_of_keys())

    @cached_property
    def links(self) -> Floats:
        upwards = np.zeros((KEYS.stop, KEYS.stop))
        upwards[CHORDS, TONES], upwards[KEYS, CHORDS] = self.tone_links, self.key_links
        return upwards + upwards.T

    def spread(self, tones: Floats, cycles: int) -> Floats:
        """Every unit's activation after some cycles. Only the change spreads, never the total."""
        total = change = tones @ np.eye(TONES.stop, KEYS.stop)
        for _ in range(cycles):
            change = change @ self.links
            total = total + change
        return total

    @cached_property
    def at_rest(self) -> Floats:
        """[tone, unit]: where `spread` ends for each tone. Activations add, so this serves all."""
        return np.linalg.inv(np.eye(KEYS.stop) - self.links)[TONES]

"""Tillmann's hierarchical map, which learns MUSACT's links by mere exposure to chords."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np

from ...score.arrays import Floats, Ints
from ..kohonen import organise, winners
from ..weights import load_weights
from .network import MAJOR_LINK, MINOR_LINK, TONE_LINK, Network, chords_of_keys, triads

CHORD_SIDE, KEY_SIDE = 10, 8


@dataclass(frozen=True, eq=False)
class Hierarchy:
    chord_map: Floats  # [unit, tone]
    key_map: Floats  # [unit, unit of the chord map]

    @classmethod
    def learn(cls, seed: int = 0) -> Self:
        """First from the 24 triads, then from the units that answer to each key's six chords."""
        chord_map = organise(triads(), CHORD_SIDE, radius=CHORD_SIDE, cycles=400, seed=seed)
        keys = key_patterns(chord_map)
        return cls(chord_map, organise(keys, KEY_SIDE, radius=KEY_SIDE, cycles=400, seed=seed))

    @cached_property
    def chord_units(self) -> Ints:
        """A unit is named after the stimulus that it wins."""
        return winners(self.chord_map, triads())

    @cached_property
    def key_units(self) -> Ints:
        return winners(self.key_map, key_patterns(self.chord_map))

    @cached_property
    def network(self) -> Network:
        """The winners' weights as links. The maps know no modes, so each layer has one gain."""
        to_keys = self.key_map[np.ix_(self.key_units, self.chord_units)]
        key_gain = (MAJOR_LINK + MINOR_LINK) / 2
        return Network(TONE_LINK * self.chord_map[self.chord_units], key_gain * to_keys)


def key_patterns(chord_map: Floats) -> Floats:
    """[key, unit of the chord map]: 1 on the six units that its chords wake."""
    return chords_of_keys() @ np.eye(len(chord_map))[winners(chord_map, triads())]


@cache
def learned() -> Hierarchy:
    weights = load_weights("musact")
    return Hierarchy(*(weights[name].astype(np.float64) for name in ("chord_map", "key_map")))

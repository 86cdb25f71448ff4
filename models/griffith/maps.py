"""The paper's Kohonen maps, of key exemplars and of interval memories."""

from ...score.arrays import Floats
from ..kohonen import organise

KEY_SIDE, DEGREE_SIDE = 10, 12


def map_of_keys(exemplars: Floats) -> Floats:
    return organise(exemplars, KEY_SIDE, radius=7)


def map_of_degrees(patterns: Floats, cycles: int = 200) -> Floats:
    return organise(patterns, DEGREE_SIDE, radius=11, cycles=cycles)

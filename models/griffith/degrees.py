"""Degrees, from the intervals that lead to a pitch: as categories, and by back-propagation."""

from collections.abc import Iterable

import numpy as np

from ...score.arrays import Floats, Ints
from ..backprop import Net, train
from .memories import IntervalMemories, unit

MAJOR_SCALE = np.array([0, 2, 4, 5, 7, 9, 11])
DEGREE_HIDDEN, ASSOCIATION_HIDDEN = 18, 12
PITCH, KEY, DEGREE = range(3)


def interval_patterns(pitches: Iterable[int], memories: IntervalMemories) -> Floats:
    """[note, interval]: each note's own memory as it is heard, at length 1."""
    return unit(np.array([memories.hear(pitch).copy() for pitch in pitches]))


def pitch_in_key(patterns: Floats, pitch: Ints, tonic: Ints) -> Floats:
    """[tonic, degree of the major scale, interval]: the 84 memories.

    The key directs each pattern to a memory, which settles at the centre of what it is shown.
    """
    sums = np.zeros((12, 12, 12))
    np.add.at(sums, (tonic, pitch % 12), patterns)
    tonics = np.arange(12)[:, None]
    return unit(sums[tonics, (tonics + MAJOR_SCALE) % 12])


def learn_degrees(patterns: Floats, degree: Ints, kinds: int = 12, cycles: int = 1000) -> Net:
    """The 12-18-12 net. A batch of 32 at a rate of 0.32 stands for 32 of the paper's steps."""
    targets = np.eye(kinds)[degree]
    return train(
        patterns, targets, DEGREE_HIDDEN, squashed=True, epochs=cycles, batch=32, rate=0.32
    )


def triples() -> Ints:
    """A row of pitch, key and degree for each note of each major scale."""
    key, degree = np.repeat(np.arange(12), 7), np.tile(MAJOR_SCALE, 12)
    return np.column_stack(((key + degree) % 12, key, degree))


def the_other_two(rows: Ints, wanted: int) -> Floats:
    return np.eye(12)[np.delete(rows, wanted, axis=1)].reshape(-1, 24)


def learn_association(wanted: int) -> Net:
    """The 24-12-12 net that gives one of pitch, key and degree from the other two."""
    inputs, targets = the_other_two(triples(), wanted), np.eye(12)[triples()[:, wanted]]
    return train(inputs, targets, ASSOCIATION_HIDDEN, squashed=True, rate=0.7, epochs=4000)

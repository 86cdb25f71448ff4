"""Named input columns, and sums over stretches of time that several of them share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...score.arrays import Floats, Ints

# Each value has a row for each note (or onset), or is one value for them all. A value with a
# second axis is several columns. The scale of every column is about 1.
Columns = dict[str, NDArray[Any] | float]


class Spans:
    """Sums of something that each onset has, over the seconds before and after each onset."""

    def __init__(self, at_s: Floats, span_s: float) -> None:
        self.first = np.searchsorted(at_s, at_s - span_s)
        self.last = np.searchsorted(at_s, at_s + span_s)

    def before(self, totals: Floats) -> Floats:
        sums: Floats = totals[:-1] - totals[self.first]
        return sums

    def after(self, totals: Floats) -> Floats:
        """From the onset itself on."""
        sums: Floats = totals[self.last] - totals[:-1]
        return sums

    def around(self, totals: Floats) -> Floats:
        sums: Floats = totals[self.last] - totals[self.first]
        return sums


def running_totals(values: Floats | Ints) -> Floats:
    """What `Spans` sums from: row i holds the total of the rows before it."""
    totals = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, out=totals[1:])
    return totals


def previous(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate((values[:1], values[:-1]))


def following(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate((values[1:], values[-1:]))


def one_hot(values: Ints, count: int) -> Floats:
    return np.eye(count, dtype=np.float32)[values]

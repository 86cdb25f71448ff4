"""The trained net: a few small members, each one layer into an LSTM, stepped a note at a time."""

import math
from collections.abc import Mapping

import numpy as np

from ...score.arrays import Floats, fast_kernel
from ..weights import load_weights
from .features import FEATURES, Past

LAYERS = ("entry", "gates", "exit")  # for each member, a matrix whose last column is its bias


class Touch:
    """Is told of pitched notes in time order, and never of their velocities."""

    def __init__(self, weights: Mapping[str, Floats] | None = None) -> None:
        weights = weights or load_weights("touch")
        self._layers = tuple(weights[name].astype(np.float32) for name in LAYERS)
        members, rows, columns = self._layers[1].shape
        self._past = Past()
        self._features = np.ones(FEATURES + 1, np.float32)
        self._units = np.zeros((members, columns), np.float32)  # the entry layer, the LSTM, a 1
        self._units[:, -1] = 1.0
        self._cells = np.zeros((members, 5, rows // 4), np.float32)  # four gates, then the memory

    def note_on(self, time_s: float, pitch: int) -> float:
        """How far above the piece's mean level a typical pianist plays this note, in dB."""
        self._past.strike(time_s, pitch, self._features)
        entry, gates, exit_ = self._layers
        return _sum(entry, gates, exit_, self._features, self._units, self._cells)

    def note_off(self, time_s: float, pitch: int) -> None:
        self._past.release(time_s, pitch)


@fast_kernel
def _sum(
    entry: Floats, gates: Floats, exit_: Floats, features: Floats, units: Floats, cells: Floats
) -> float:
    level_db = 0.0
    for m in range(len(entry)):
        level_db += _step(entry[m], gates[m], exit_[m], features, units[m], cells[m])
    return level_db


@fast_kernel
def _step(
    entry: Floats, gates: Floats, exit_: Floats, features: Floats, units: Floats, cells: Floats
) -> float:
    width, size = len(entry), cells.shape[1]
    for i in range(width):
        units[i] = max(_dot(entry, i, features), 0.0)
    for gate in range(4):
        for i in range(size):
            cells[gate, i] = min(max(_dot(gates, gate * size + i, units), -20.0), 20.0)
    for i in range(size):
        written = _sigmoid(cells[0, i]) * (2 * _sigmoid(2 * cells[2, i]) - 1)
        cells[4, i] = min(max(_sigmoid(cells[1, i]) * cells[4, i] + written, -100.0), 100.0)
        units[width + i] = _sigmoid(cells[3, i]) * (2 * _sigmoid(2 * cells[4, i]) - 1)
    return _dot(exit_, 0, units)


@fast_kernel
def _dot(matrix: Floats, row: int, vector: Floats) -> float:
    total = np.float32(0.0)
    for i in range(len(vector)):
        total += matrix[row, i] * vector[i]
    return float(total)


@fast_kernel
def _sigmoid(x: float) -> float:
    return 1 / (1 + math.exp(-x))

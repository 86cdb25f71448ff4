"""Griffith's memories. Each value lies between 0 and 1."""

import math

import numpy as np

from ...score.arrays import Floats

INPUTS = ("FREQ", "DUR", "SLI")
SLICES_PER_QUARTER = 8


def pull(rate: float, duration_q: float, form: str) -> float:
    """How far a note moves a tracking memory: once, by its length, or once for each slice of it."""
    if form == "DUR":
        return min(rate * duration_q, 1.0)
    slices = max(round(SLICES_PER_QUARTER * duration_q), 1) if form == "SLI" else 1
    return 1 - (1 - rate) ** slices


class Tracking:
    """TRK: how much each pitch class has been used.

    The paper's never forgets, so it fills up and misses modulations. A half-life mends both.
    """

    def __init__(self, half_life_s: float = math.inf) -> None:
        self.use = np.zeros(12)
        self._half_life_s, self._last_s = half_life_s, math.inf

    def hear(self, time_s: float, pitch: int, pull: float) -> Floats:
        if time_s > self._last_s:
            self.use *= 0.5 ** ((time_s - self._last_s) / self._half_life_s)
        self._last_s = time_s
        self.use[pitch % 12] += pull * (1 - self.use[pitch % 12])
        return self.use


class IntervalMemories:
    """SAT: an echo of the latest intervals, tracked in a memory of the pitch class that they reach.

    `kept` is the leak: the share of a pitch's memory that survives each time that it is heard.
    """

    def __init__(self, echo_rate: float = 0.25, rate: float = 0.005, kept: float = 1.0) -> None:
        self.of_pitch = np.zeros((12, 12))
        self._echo = np.zeros(12)
        self._echo_rate, self._rate, self._kept = echo_rate, rate, kept
        self._last_pitch: int | None = None

    def hear(self, pitch: int) -> Floats:
        """This pitch's memory."""
        memory: Floats = self.of_pitch[pitch % 12]
        if self._last_pitch is not None:
            interval = (pitch - self._last_pitch) % 12
            before = self._echo[interval]
            self._echo *= self._echo_rate
            self._echo[interval] = before + self._echo_rate * (1 - before)
            memory *= self._kept
            memory += self._rate * self._echo * (1 - memory)
        self._last_pitch = pitch
        return memory


def unit(patterns: Floats) -> Floats:
    """Each pattern at length 1, or still 0."""
    scaled: Floats = patterns / np.sqrt((patterns * patterns).sum(axis=-1, keepdims=True) + 1e-24)
    return scaled

"""Time signatures, bars and beats."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from .arrays import Floats, Ints, last_at_or_before

ROUNDING_Q = 1e-6


class BarPlaces(NamedTuple):
    """Where some positions stand in their bars."""

    bar: Ints  # from 0
    in_bar_q: Floats
    bar_q: Floats  # the bar's length
    beat_q: Floats  # the felt beat: a dotted quarter in 6/8
    numerator: Ints
    denominator: Ints


@dataclass(frozen=True, eq=False)
class Meters:
    """Each signature starts a bar at its `at_q`, which rises strictly from 0."""

    at_q: Floats
    numerator: Ints
    denominator: Ints
    stated: bool  # False where the file has no signature and 4/4 is only assumed

    @classmethod
    def from_changes(cls, changes: list[tuple[float, int, int]]) -> Self:
        """From (position, numerator, denominator). Of two at one place, the later holds."""
        signatures = {0.0: (4, 4)} | {at_q: (upper, lower) for at_q, upper, lower in changes}
        at_q = sorted(signatures)
        upper, lower = np.array([signatures[at] for at in at_q]).T
        return cls(np.array(at_q), upper, lower, stated=bool(changes))

    @cached_property
    def bar_q(self) -> Floats:
        return 4.0 * self.numerator / self.denominator

    @cached_property
    def beat_q(self) -> Floats:
        compound = (self.numerator % 3 == 0) & (self.numerator > 3)
        return np.where(compound, 12.0, 4.0) / self.denominator

    def locate(self, position_q: Floats) -> BarPlaces:
        bars_each = np.ceil(np.diff(self.at_q) / self.bar_q[:-1] - ROUNDING_Q)
        first_bar = np.r_[0, np.cumsum(bars_each)]
        i = last_at_or_before(self.at_q, position_q + ROUNDING_Q)
        since_q = position_q - self.at_q[i]
        bars = np.floor((since_q + ROUNDING_Q) / self.bar_q[i])
        return BarPlaces(
            (first_bar[i] + bars).astype(np.int64),
            np.maximum(since_q - bars * self.bar_q[i], 0.0),
            self.bar_q[i],
            self.beat_q[i],
            self.numerator[i],
            self.denominator[i],
        )

    def bar_lines_q(self, end_q: float) -> Floats:
        return self._pulses_q(self.bar_q, end_q)

    def beats_q(self, end_q: float) -> Floats:
        return self._pulses_q(self.beat_q, end_q)

    def _pulses_q(self, period_q: Floats, end_q: float) -> Floats:
        """Every pulse before `end_q`, starting afresh at each signature."""
        spans_q = np.minimum(np.r_[self.at_q[1:], end_q], end_q) - self.at_q
        counts = np.maximum(np.ceil(spans_q / period_q - ROUNDING_Q), 0).astype(np.int64)
        signature = np.repeat(np.arange(len(counts)), counts)
        nth = np.arange(counts.sum()) - (np.cumsum(counts) - counts)[signature]
        pulses_q: Floats = self.at_q[signature] + nth * period_q[signature]
        return pulses_q

"""Dynamic marks and hairpins as a level, in steps from mp."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, last_at_or_before
from ..notes import FLAT_VELOCITY
from .spans import Span
from .written import Kind, Sign

VELOCITY_PER_STEP = 11  # from ppp at 31 to fff at 108
FORTE_VELOCITY = 90  # MusicXML gives velocities in per cent of this
OPEN_ENDED_Q = 16.0  # how long a "cresc." lasts if nothing ends it
REACH_Q = 2.0  # a mark this soon after a hairpin is where it leads


def steps_of_percent(percent: float) -> float:
    return (min(percent * FORTE_VELOCITY / 100, 127) - FLAT_VELOCITY) / VELOCITY_PER_STEP


@dataclass(frozen=True, eq=False)
class Dynamics:
    mark_q: Floats  # starts with an unwritten mp before the piece
    mark_steps: Floats
    hairpins: list[Span]

    @classmethod
    def of(cls, signs: Sequence[Sign]) -> Self:
        marks = {-1.0: 0.0} | {s.at_q: s.value for s in signs if s.kind is Kind.DYNAMIC}
        mark_q = np.array(list(marks))
        return cls(mark_q, np.array(list(marks.values())), _hairpins(signs, mark_q))

    def marked(self, at_q: Floats) -> Floats:
        return self.mark_steps[last_at_or_before(self.mark_q, at_q)]

    def level(self, at_q: Floats) -> Floats:
        """A hairpin leads to the next mark; without one, a step from the last or back to it."""
        mark = last_at_or_before(self.mark_q, at_q)
        ramps = np.array([(-2.0, -1.0, -1, 0.0, 0.0), *self._ramps()])
        start_q, end_q, under, first, last = ramps[last_at_or_before(ramps[:, 0], at_q)].T
        swell = first + (last - first) * np.minimum((at_q - start_q) / (end_q - start_q), 1.0)
        return self.mark_steps[mark] + np.where(under == mark, swell, 0.0)

    def _ramps(self) -> Iterator[tuple[float, float, int, float, float]]:
        """(start, end, the mark in force, steps above it at the start and at the end)."""
        mark_q, steps = [*self.mark_q, math.inf], [*self.mark_steps, 0.0]
        last_mark, reached = -1, 0.0
        for start_q, end_q, direction in self.hairpins:
            mark = int(last_at_or_before(self.mark_q, start_q))
            first = reached if mark == last_mark and reached * direction < 0 else 0.0
            rise = steps[mark + 1] - steps[mark]
            arrives = mark_q[mark + 1] <= end_q + REACH_Q and rise * direction > 0
            last_mark, reached = mark, rise if arrives else 0.0 if first else direction
            yield start_q, end_q, mark, first, reached


def _hairpins(signs: Sequence[Sign], mark_q: Floats) -> list[Span]:
    """Each ends where it is closed, at the next mark or at the next hairpin."""
    starts = {s.at_q: s for s in signs if s.kind in (Kind.HAIRPIN, Kind.DYNAMIC_WORD) and s.value}
    stops_q = [s.at_q for s in signs if s.kind is Kind.HAIRPIN and not s.value]
    others_q = sorted([*mark_q, *starts, math.inf])
    spans = []
    for start_q, sign in starts.items():
        end_q = others_q[bisect(others_q, start_q)]
        stop = bisect(stops_q, start_q)
        if sign.kind is Kind.HAIRPIN and stop < len(stops_q):
            end_q = min(end_q, stops_q[stop])
        elif end_q > start_q + 2 * OPEN_ENDED_Q:
            end_q = start_q + OPEN_ENDED_Q
        spans.append(Span(start_q, end_q, sign.value))
    return spans

"""Score time in quarters, against clock time in seconds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .arrays import Floats, last_at_or_before

DEFAULT_QUARTER_S = 0.5
LONGEST_QUARTER_S = 0xFFFFFF / 1e6  # the slowest tempo that a MIDI file can hold


@dataclass(frozen=True, eq=False)
class TempoMap:
    """A quarter lasts `quarter_s[i]` from `at_q[i]` on. `at_q` rises strictly from 0."""

    at_q: Floats
    quarter_s: Floats

    @classmethod
    def steady(cls, quarter_s: float = DEFAULT_QUARTER_S) -> Self:
        return cls(np.zeros(1), np.array([quarter_s]))

    @classmethod
    def from_changes(cls, at_q: Floats, quarter_s: Floats) -> Self:
        """From changes in any order. Of two at one place, the later in the list holds."""
        at_q, quarter_s = np.r_[0.0, at_q], np.r_[DEFAULT_QUARTER_S, quarter_s]
        order = np.argsort(at_q, kind="stable")
        holds = order[np.r_[np.diff(at_q[order]) > 0, True]]
        return cls(at_q[holds], quarter_s[holds])

    @cached_property
    def at_s(self) -> Floats:
        return np.concatenate(([0.0], np.cumsum(np.diff(self.at_q) * self.quarter_s[:-1])))

    def seconds(self, position_q: Floats | float) -> Floats:
        i = last_at_or_before(self.at_q, position_q)
        return self.at_s[i] + (position_q - self.at_q[i]) * self.quarter_s[i]

    def quarters(self, time_s: Floats | float) -> Floats:
        i = last_at_or_before(self.at_s, time_s)
        return self.at_q[i] + (time_s - self.at_s[i]) / self.quarter_s[i]

    def quarter_s_at(self, position_q: Floats | float) -> Floats:
        return self.quarter_s[last_at_or_before(self.at_q, position_q)]

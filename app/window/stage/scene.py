"""What the stage draws, as arrays. Time is in quarters for a piece, and in seconds when live."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ....score.arrays import Bools, Floats, Ints, last_at_or_before


def _none() -> Floats:
    return np.zeros(0)


@dataclass(frozen=True, eq=False)
class Steps:
    """A value that holds from each `at` until the next."""

    at: Floats = field(default_factory=lambda: np.zeros(1))
    value: Floats | Ints = field(default_factory=lambda: np.zeros(1))

    @classmethod
    def of(cls, at: Floats, value: Floats | Ints) -> Self:
        return cls(at, value) if len(at) else cls()

    @cached_property
    def _area(self) -> Floats:
        return np.concatenate(([0.0], np.cumsum(np.diff(self.at) * self.value[:-1])))

    def around(self, time: Floats, reach: float) -> Floats:
        """The mean within `reach` of each time, at a cost that does not grow with the piece."""
        ends = np.stack((time - reach, time + reach))
        i = last_at_or_before(self.at, ends)
        before, after = self._area[i] + (ends - self.at[i]) * self.value[i]
        mean: Floats = (after - before) / (2 * reach)
        return mean


class Names(NamedTuple):
    """Keys or chords: each holds until the next, and is spelled only if it is drawn."""

    at: Floats
    code: Ints  # [name, argument]: what the spelling function takes

    @classmethod
    def of(cls, at: Floats, *columns: Ints, spelled_in: tuple[Ints, ...] = ()) -> "Names":
        changes = np.any(np.diff(columns, prepend=-2), axis=0)
        return cls(at[changes], np.stack((*columns, *spelled_in), axis=1)[changes])


class Arcs(NamedTuple):
    start: Floats
    end: Floats
    level: Ints
    confidence: Floats


@dataclass(frozen=True, eq=False)
class Backdrop:
    """What no slider moves. The columns have a row for each note, in order of `start`."""

    start: Floats  # as written
    end: Floats
    pitch: Ints
    part: Ints
    voice: Ints
    key: Ints  # -1 for a drum, which has no degree
    salient: Bools
    attended: Bools
    returning: Bools
    keys: Names
    chords: Names
    dynamics: Steps  # as written, or as played
    length: float
    bars: Floats = field(default_factory=_none)
    beats: Floats = field(default_factory=_none)
    phrases: Arcs | None = None
    is_live: bool = False


@dataclass(frozen=True, eq=False)
class Scene:
    backdrop: Backdrop
    start: Floats  # as performed
    end: Floats
    velocity: Ints
    audible: Bools
    dynamics: Steps
    pedal: Steps
    rubato: Steps = field(default_factory=Steps)  # octaves of tempo above the written one

    def between(self, left: float, right: float) -> Ints:
        written = self.backdrop
        has_begun = (self.start <= right) | (written.start <= right)
        return np.flatnonzero(has_begun & ((self.end >= left) | (written.end >= left)))

    def sounding(self, time: float) -> Ints:
        return np.flatnonzero((self.start <= time) & (self.end > time) & self.audible)

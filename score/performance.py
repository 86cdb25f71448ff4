"""A piece as played."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .arrays import Bools, Floats, Ints
from .events import Events
from .score import Score
from .tempo import TempoMap


@dataclass(frozen=True, eq=False)
class Performance:
    """A row for each note of the score, placed in score time; `tempo` holds the rubato.

    Positions stay put when only the tempo changes, so a player can move from one performance of a
    score to another in mid-piece.
    """

    score: Score
    tempo: TempoMap
    onset_q: Floats
    release_q: Floats
    velocity: Ints
    audible: Bools  # False in a muted part
    added: Events  # our pedal, swells and tuning, besides the score's own events
    plain_tempo: TempoMap | None = None  # without the rubato, where that is not the written tempo

    @classmethod
    def as_written(cls, score: Score) -> Self:
        notes = score.notes
        everything = np.ones(len(notes), np.bool_)
        return cls(
            score, score.tempo, notes.onset_q, notes.end_q, notes.velocity, everything, Events.of()
        )

    @cached_property
    def onset_s(self) -> Floats:
        return self.tempo.seconds(self.onset_q)

    @cached_property
    def duration_s(self) -> Floats:
        return self.tempo.seconds(self.release_q) - self.onset_s

"""The notes of a piece as columns, and the onsets that they share."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, kernel, take_rows

FLAT_VELOCITY = 64
# Notes this close are one chord. The limit in quarters keeps the notes of a very fast run apart.
CHORD_SPREAD_S, CHORD_SPREAD_Q = 0.025, 0.06


@dataclass(frozen=True, eq=False)
class Notes:
    """Sorted by onset and then by pitch. Every per-note array in the product is in this order."""

    onset_q: Floats
    duration_q: Floats
    pitch: Ints
    velocity: Ints
    channel: Ints  # from 0
    track: Ints
    release_velocity: Ints  # -1 for a release written as a note-on of velocity 0
    on_order: Ints  # places in the file, on the scale of `Events.order`
    off_order: Ints

    def __len__(self) -> int:
        return len(self.pitch)

    @classmethod
    def of(
        cls,
        onset_q: ArrayLike,
        duration_q: ArrayLike,
        pitch: ArrayLike,
        velocity: ArrayLike = FLAT_VELOCITY,
        channel: ArrayLike = 0,
        track: ArrayLike = 0,
    ) -> Self:
        """From columns in any order; a single value stands for a whole column."""
        onsets = np.asarray(onset_q, np.float64)
        durations = np.full(onsets.shape, duration_q, np.float64)
        whole = [np.full(onsets.shape, c, np.int64) for c in (pitch, velocity, channel, track, 64)]
        # At one position, releases come first, then other events, then strikes.
        on_order, off_order = np.zeros(len(onsets), np.int64), np.full(len(onsets), -2)
        notes = cls(onsets, durations, *whole[:4], whole[4], on_order, off_order)  # type: ignore[call-arg]
        return take_rows(notes, np.lexsort((notes.pitch, notes.onset_q)))

    @property
    def end_q(self) -> Floats:
        return self.onset_q + self.duration_q


@dataclass(frozen=True, eq=False)
class Onsets:
    """The moments at which notes are struck. A slightly spread chord is one onset."""

    at_q: Floats
    at_s: Floats
    first_note: Ints  # an onset's notes are consecutive; this suits `np.maximum.reduceat`
    of_note: Ints  # each note's onset

    def __len__(self) -> int:
        return len(self.at_q)

    @classmethod
    def group(cls, onset_q: Floats, onset_s: Floats) -> Self:
        starts = np.ones(len(onset_q), np.bool_)
        _join_chords(onset_q, onset_s, starts)
        first = np.flatnonzero(starts)
        return cls(onset_q[first], onset_s[first], first, np.cumsum(starts) - 1)

    @property
    def size(self) -> Ints:
        return np.diff(self.first_note, append=len(self.of_note))


@kernel
def _join_chords(onset_q: Floats, onset_s: Floats, starts: np.ndarray) -> None:
    first = 0
    for i in range(1, len(onset_q)):
        close_s = onset_s[i] - onset_s[first] < CHORD_SPREAD_S
        if close_s and onset_q[i] - onset_q[first] < CHORD_SPREAD_Q:
            starts[i] = False
        else:
            first = i

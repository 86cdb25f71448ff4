"""The notes of a piece as columns, and the onsets that they share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, kernel, take_rows
from .events import BEFORE_ALL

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
        pitches, velocities, channels, tracks = (
            np.full(onsets.shape, column, np.int64) for column in (pitch, velocity, channel, track)
        )
        notes = cls(
            onsets,
            durations,
            pitches,
            velocities,
            channels,
            tracks,
            release_velocity=np.full(len(onsets), FLAT_VELOCITY),
            on_order=np.zeros(len(onsets), np.int64),
            off_order=np.full(len(onsets), BEFORE_ALL),
        )
        return take_rows(notes, np.lexsort((notes.pitch, notes.onset_q)))

    @cached_property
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


@dataclass(frozen=True, eq=False)
class Strikes:
    """How the notes of each key (a pitch on a channel) follow one another."""

    first_twin: Ints  # of notes that strike one key at one moment, the first; else the note itself
    following: Ints  # the next later strike of the key, or -1

    @classmethod
    def of(cls, notes: Notes) -> Self:
        key = (notes.channel * 128 + notes.pitch).astype(np.int16)
        order = np.argsort(key, kind="stable")
        new_key = np.diff(key[order], prepend=-1) != 0
        new_strike = new_key | (np.diff(notes.onset_q[order], prepend=0.0) > 0)
        strike = np.cumsum(new_strike) - 1
        first_twin, following = np.empty_like(order), np.empty_like(order)
        first_twin[order] = order[new_strike][strike]
        following[order] = np.r_[np.where(new_key, -1, order)[new_strike][1:], -1][strike]
        return cls(first_twin, following)


@kernel
def _join_chords(onset_q: Floats, onset_s: Floats, starts: np.ndarray) -> None:
    first = 0
    for i in range(1, len(onset_q)):
        close_s = onset_s[i] - onset_s[first] < CHORD_SPREAD_S
        if close_s and onset_q[i] - onset_q[first] < CHORD_SPREAD_Q:
            starts[i] = False
        else:
            first = i

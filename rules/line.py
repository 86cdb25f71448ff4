"""Voices as the KTH rules see them: rows of events, each a note or a rest."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..score.analysis import SECTION
from ..score.arrays import Bools, Floats, Ints
from ..score.meter import BarPlaces, Meters
from ..score.tempo import TempoMap

REST = np.nan  # as a pitch, so that any condition on an interval to or from a rest is false
LEAP = 3  # semitones; anything smaller but a repetition is a step
PHRASE_LEVELS = 4
ON_TIME = 1e-3  # of a pulse
# By semitones above the chord's root; it grows with distance on the circle of fifths.
MELODIC_CHARGE = np.array((0, 6.5, 2, 4.5, 4, 2.5, 6, 1, 5.5, 3, 3.5, 5))


@dataclass(frozen=True, eq=False)
class Change:
    """What a rule adds to each event. None leaves a quantity alone."""

    ioi_ms: Floats | None = None  # to the time until the next event, which moves all later ones
    level_db: Floats | None = None
    off_ms: Floats | None = None  # to the silence before the next event; negative is overlap
    cents: Floats | None = None


@dataclass(frozen=True, eq=False)
class Line:
    """One voice after another in the same columns, so that a rule runs on all of them at once."""

    tempo: TempoMap
    meters: Meters
    seed: int | None

    voice: Ints  # rises from 0 without gaps
    onset_q: Floats
    written_ms: Floats  # the nominal time until the next event
    pitch: Floats
    tonic: Ints
    chord_root: Ints
    chord_quality: Ints
    new_chord: Bools
    phrase_starts: Bools  # [event, level], from the section down to the motif
    phrase_ends: Floats  # likewise: the confidence that one ends here, or 0
    slurred: Bools
    staccato: Bools
    is_melody: Bools
    is_bass: Bools

    # As earlier rules have left them
    ioi_ms: Floats
    level_db: Floats
    off_ms: Floats
    cents: Floats

    def __len__(self) -> int:
        return len(self.voice)

    def changed(self, change: Change) -> Self:
        added = {name: by for name, by in vars(change).items() if by is not None}
        return replace(self, **{name: getattr(self, name) + by for name, by in added.items()})

    @cached_property
    def index(self) -> Ints:
        return np.arange(len(self))

    @cached_property
    def first(self) -> Ints:
        """The first event of each event's voice."""
        return self.latest(np.diff(self.voice, prepend=-1) != 0)

    @cached_property
    def last(self) -> Ints:
        return self.soonest(np.diff(self.voice, append=-1) != 0)

    @cached_property
    def is_first(self) -> Bools:
        return np.equal(self.index, self.first)

    @cached_property
    def is_last(self) -> Bools:
        return np.equal(self.index, self.last)

    @cached_property
    def is_note(self) -> Bools:
        return ~np.isnan(self.pitch)

    @cached_property
    def onset_ms(self) -> Floats:
        return 1000 * self.tempo.seconds(self.onset_q)

    @cached_property
    def interval(self) -> Floats:
        """Semitones to the next event; NaN unless both are notes."""
        return self.after(self.pitch) - self.pitch

    @cached_property
    def approach(self) -> Floats:
        """Semitones from the event before."""
        return self.before(self.interval)

    @cached_property
    def over_root(self) -> Ints:
        """Semitones above the chord's root, within the octave; 0 for a rest."""
        return np.where(self.is_note, self.pitch - self.chord_root, 0).astype(np.int64) % 12

    @cached_property
    def charge(self) -> Floats:
        return MELODIC_CHARGE[self.over_root]

    @cached_property
    def places(self) -> BarPlaces:
        return self.meters.locate(self.onset_q)

    @cached_property
    def beat_q(self) -> Floats:
        """In the KTH rules a beat is the metre's denominator, also in compound time."""
        return 4 / self.places.denominator

    @cached_property
    def quarter_ms(self) -> Floats:
        return 1000 * self.tempo.quarter_s_at(self.onset_q)

    @cached_property
    def is_offbeat(self) -> Bools:
        """Starts half-way through a beat."""
        return on_pulse(self.places.in_bar_q + self.beat_q / 2, self.beat_q) & ~self.is_first

    def starts(self, level: int) -> Bools:
        return self.phrase_starts[:, level - SECTION]

    def ends(self, level: int) -> Floats:
        return self.phrase_ends[:, level - SECTION] if level >= SECTION else np.zeros(len(self))

    def after(self, values: Floats | Ints | Bools, by: int = 1, fill: float = np.nan) -> Floats:
        """For each event, the value `by` events later in its voice, or `fill` past the end."""
        return np.where(
            self.index + by <= self.last, values.take(self.index + by, mode="clip"), fill
        )

    def before(self, values: Floats | Ints | Bools, by: int = 1, fill: float = np.nan) -> Floats:
        return np.where(
            self.index - by >= self.first, values.take(self.index - by, mode="clip"), fill
        )

    def next_is(self, condition: Bools) -> Bools:
        return np.where(self.is_last, False, np.append(condition[1:], False))

    def previous_is(self, condition: Bools) -> Bools:
        return np.where(self.is_first, False, np.append(False, condition[:-1]))

    def latest(self, condition: Bools) -> Ints:
        """The last event up to each one where `condition` holds, in any voice; or -1."""
        return np.maximum.accumulate(np.where(condition, self.index, -1))

    def soonest(self, condition: Bools) -> Ints:
        """The first event from each one on where `condition` holds; or the number of events."""
        return np.minimum.accumulate(np.where(condition, self.index, len(self))[::-1])[::-1]

    def voice_sum(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.voice, values).astype(np.float64)[self.voice]

    def voice_mean(self, values: Floats, where: Bools) -> Floats:
        return self.voice_sum(np.where(where, values, 0)) / np.maximum(self.voice_sum(where), 1)

    def taken_from_previous(self, gain_ms: Floats) -> Change:
        """Lengthen events at the cost of the event before each."""
        return Change(ioi_ms=gain_ms - self.after(gain_ms, fill=0))


def on_pulse(position_q: Floats, period_q: Floats | float) -> Bools:
    pulses = position_q / period_q
    found: Bools = np.abs(pulses - np.round(pulses)) < ON_TIME
    return found


def is_step(interval: Floats) -> Bools:
    steps: Bools = (interval != 0) & (np.abs(interval) < LEAP)
    return steps


def is_leap(interval: Floats) -> Bools:
    leaps: Bools = np.abs(interval) >= LEAP
    return leaps

"""A piece as written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .arrays import Bools, Floats, Ints, last_at_or_before
from .events import TIME_SIGNATURE, Events
from .marks import Marks
from .meter import Meters
from .notes import Notes, Onsets, Strikes
from .parts import Part, find_drums, find_parts, find_programs
from .tempo import TempoMap

SHORTEST_BEAT_POWER = 6  # a signature over more than 64 is damage, not music


@dataclass(frozen=True, eq=False)
class Score:
    """Notes, tempo and all other events; the rest is worked out from them when first asked for."""

    notes: Notes
    tempo: TempoMap = field(default_factory=TempoMap.steady)
    events: Events = field(default_factory=Events.of)
    marks: Marks | None = None
    title: str = ""
    ticks_per_quarter: int = 960
    drum_switches: Mapping[int, bool] = field(default_factory=dict)  # the user's word, by part

    @cached_property
    def onset_s(self) -> Floats:
        return self.tempo.seconds(self.notes.onset_q)

    @cached_property
    def duration_s(self) -> Floats:
        return self.tempo.seconds(self.notes.end_q) - self.onset_s

    @cached_property
    def onsets(self) -> Onsets:
        return Onsets.group(self.notes.onset_q, self.onset_s)

    @cached_property
    def end_q(self) -> float:
        """Where the last note ends."""
        return float(self.notes.end_q.max(initial=0.0))

    @cached_property
    def tempo_steps(self) -> tuple[Floats, Floats, Ints]:
        """Where rubato may set a tempo: the position, the written quarter, the onset in force."""
        at_q = np.union1d(self.tempo.at_q, self.onsets.at_q)
        return at_q, self.tempo.quarter_s_at(at_q), last_at_or_before(self.onsets.at_q, at_q)

    @cached_property
    def strikes(self) -> Strikes:
        return Strikes.of(self.notes)

    @cached_property
    def meters(self) -> Meters:
        found = self.events.is_meta(TIME_SIGNATURE)
        return Meters.from_changes(
            [
                (float(at_q), data[0], 2 ** data[1])
                for at_q, data in zip(
                    self.events.at_q[found], self.events.payload[found], strict=True
                )
                if len(data) >= 2 and data[0] > 0 and data[1] <= SHORTEST_BEAT_POWER
            ]
        )

    @cached_property
    def part(self) -> Ints:
        """Each note's index in `parts`."""
        return np.unique(self.notes.track * 16 + self.notes.channel, return_inverse=True)[1]

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return find_parts(self.notes, self.events, self.part, self.program, self.is_drum)

    @cached_property
    def program(self) -> Ints:
        """Each note's General MIDI program, from 0."""
        return find_programs(self.notes, self.events)

    @cached_property
    def is_drum(self) -> Bools:
        drums = find_drums(self.notes, self.events)
        for part, switch in self.drum_switches.items():
            drums[self.part == part] = switch
        return drums

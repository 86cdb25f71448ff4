"""The part list: names, General MIDI programs and channels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..parts import DRUM_CHANNEL
from .document import Element, child_number, one_line

SNARE_DRUM = 38
MELODIC_CHANNELS = [channel for channel in range(16) if channel != DRUM_CHANNEL]
# For parts that state no program. The first that matches the name holds; otherwise, a piano.
PROGRAMS_BY_NAME = {
    "piano|klavier": 0, "harpsichord|cembalo": 6, "organ|orgel": 19, "guitar": 24, "harp": 46,
    "cello": 42, "violin": 40, "viola": 41, "contrabass$|double bass": 43, "timpani": 47,
    "trumpet": 56, "trombone": 57, "tuba": 58, "english horn": 69, "horn": 60, "sax": 65,
    "oboe": 68, "bassoon": 70, "clarinet": 71, "piccolo": 72, "flute": 73, "recorder": 74,
    "voice|choir|soprano|alto|tenor|baritone|^bass$": 52,
}  # fmt: skip


# For unpitched notes that state no key: by the part's name, or else by their place on the staff.
DRUMS_BY_NAME = {
    "snare": 38, "bass drum": 36, "hi.?hat": 42, "cymbal": 49, "triangle": 81, "tambourine": 54,
    "cowbell": 56, "wood": 76, "clave": 75, "conga": 63, "bongo": 60, "maraca|shaker": 70,
}  # fmt: skip
KIT = {"D4": 44, "E4": 35, "F4": 36, "A4": 43, "D5": 47, "E5": 50, "F5": 51, "G5": 42, "A5": 49}


@dataclass(frozen=True)
class Instrument:
    name: str = ""
    program: int = 0
    is_kit: bool = False  # it asks for the drum channel, so even its pitches are drums
    drums: dict[str | None, int] = field(default_factory=dict)  # keys, by the instrument's id

    def drum(self, unpitched: Element, instrument: Element | None) -> int:
        if instrument is not None and instrument.get("id") in self.drums:
            return self.drums[instrument.get("id")]
        place = "".join((child.text or "").strip() for child in unpitched)
        return next(iter(self.drums.values()), KIT.get(place, SNARE_DRUM))


def read_instruments(root: Element) -> dict[str, Instrument]:
    """By the part's id."""
    return {part.get("id", ""): _instrument(part) for part in root.iterfind("part-list/score-part")}


def _instrument(part: Element) -> Instrument:
    name = one_line(part.findtext("part-name"))
    program = round(child_number(part, "midi-instrument/midi-program")) - 1
    drums = {
        midi.get("id"): key
        for midi in part.iterchildren("midi-instrument")
        if 0 <= (key := round(child_number(midi, "midi-unpitched")) - 1) <= 127
    }
    return Instrument(
        name,
        program if 0 <= program <= 127 else next(_named(PROGRAMS_BY_NAME, name), 0),
        child_number(part, "midi-instrument/midi-channel") == DRUM_CHANNEL + 1 and program <= 0,
        drums or dict(zip([None], _named(DRUMS_BY_NAME, name), strict=False)),
    )


def _named(table: dict[str, int], name: str) -> Iterator[int]:
    return (value for pattern, value in table.items() if re.search(pattern, name.lower()))


def assign_channels(programs: Sequence[int]) -> list[int]:
    """A channel for each part. Past MIDI's 15, parts share with the most similar program."""
    first_with = {program: i for i, program in reversed(list(enumerate(programs)))}
    by_need = sorted(range(len(programs)), key=lambda i: first_with[programs[i]] != i)
    own = dict(zip(sorted(by_need[: len(MELODIC_CHANNELS)]), MELODIC_CHANNELS, strict=False))
    return [
        own[i if i in own else min(own, key=lambda other: abs(programs[other] - program))]
        for i, program in enumerate(programs)
    ]

"""One part, read measure by measure."""

import math
import re
from dataclasses import dataclass, field

from ..events import KEY_SIGNATURE, LYRIC, META, text_event
from ..marks import Mark
from .directions import read_bar_line, read_chord_symbol, read_direction, read_sound, words_of
from .document import Element, child_number, mistake, number, one_line
from .dynamics import FORTE_VELOCITY
from .instruments import Instrument
from .notations import read_notations, read_tie
from .spelling import NOTE_VALUES_Q, Spelling, natural_pitch
from .syllables import Syllables
from .written import Bar, Kind, Measure, Note, Sign

GRACE = int(Mark.GRACE)
MOST_STAVES, LONGEST_ID = 16, 64


@dataclass
class Part:
    id: str
    instrument: Instrument
    measures: list[Measure] = field(default_factory=list)
    # In force where the reading has got to:
    divisions: float = 1.0
    transposition: dict[int, int] = field(default_factory=dict)  # by staff, or 0 for all staves
    spelling: Spelling = field(default_factory=Spelling)
    syllables: Syllables = field(default_factory=Syllables)
    voices: dict[str, int] = field(default_factory=dict)
    notes_read: int = 0

    def read_measure(self, music: Element, bar: Bar) -> None:
        measure = Measure([], [])
        self.measures.append(measure)
        self.spelling.in_bar.clear()
        now_q = stem_q = 0.0
        for element in music:
            match element.tag:
                case "note":
                    note = self._read_note(element, now_q, stem_q, measure)
                    if not note.in_chord:
                        stem_q, now_q = now_q, now_q + note.length_q
                case "backup":
                    now_q = max(now_q - child_number(element, "duration") / self.divisions, 0.0)
                case "forward":
                    now_q += max(child_number(element, "duration"), 0.0) / self.divisions
                case "direction":
                    at_q = self._place(element, now_q)
                    measure.signs.extend(read_direction(element, at_q, bar))
                    self.syllables.read(words_of(element), at_q, measure.signs)
                case "sound":
                    measure.signs.extend(Sign(now_q, *said) for said in read_sound(element, bar))
                case "harmony":
                    at_q, shift = self._place(element, now_q), self.transposition.get(0, 0)
                    measure.signs.append(read_chord_symbol(element, at_q, shift))
                case "attributes":
                    self._read_attributes(element, now_q, measure, bar)
                case "barline":
                    read_bar_line(element, bar)
            if now_q > bar.length_q:
                bar.length_q = now_q

    def _place(self, element: Element, now_q: float) -> float:
        return max(now_q + child_number(element, "offset") / self.divisions, 0.0)

    def _read_note(self, element: Element, now_q: float, stem_q: float, measure: Measure) -> Note:
        """A note or a rest. Only a note joins `measure`."""
        has = {child.tag: child for child in element}
        in_chord, staff, voice = "chord" in has, has.get("staff"), has.get("voice")
        note = Note(
            (element.get("id") or f"{self.id}.{self.notes_read + 1}")[-LONGEST_ID:],
            stem_q if in_chord else now_q,
            self._length_q(has),
            0,
            1 if staff is None else min(max(int(number(staff.text, staff)), 1), MOST_STAVES),
            self._voice("1" if voice is None else voice.text or "1"),
            in_chord,
        )
        if in_chord and voice is None and measure.notes:
            note.voice = measure.notes[-1].voice
        natural = 60
        if "pitch" in has:
            natural, alter = _read_pitch(has["pitch"])
            self.spelling.in_bar[natural] = alter
            shift = self.transposition.get(note.staff, self.transposition.get(0, 0))
            note.pitch, note.is_drum = natural + alter + shift, self.instrument.is_kit
            if not 0 <= note.pitch <= 127:
                raise mistake(has["pitch"], "is outside MIDI's range, C-1 to G9")
        elif "unpitched" in has:
            note.is_drum = True
            note.pitch = self.instrument.drum(has["unpitched"], has.get("instrument"))
        if "notations" in has:
            for notations in element.iterchildren("notations"):
                read_notations(notations, note, measure.signs, self.spelling, natural)
        if ("pitch" in has or "unpitched" in has) and (note.length_q > 0 or "grace" in has):
            self._read_details(element, has, note, measure)
            measure.notes.append(note)
            self.notes_read += 1
        return note

    def _length_q(self, has: dict[str, Element]) -> float:
        if "grace" in has:
            return 0.0
        if "duration" in has:
            return max(number(has["duration"].text, has["duration"]), 0.0) / self.divisions
        return _value_q(has)

    def _voice(self, name: str) -> int:
        if name not in self.voices:
            numbered = re.fullmatch(r"\s*\d{1,3}\s*", name)
            self.voices[name] = int(name) if numbered else 1000 + len(self.voices)
        return self.voices[name]

    def _read_details(
        self, element: Element, has: dict[str, Element], note: Note, measure: Measure
    ) -> None:
        note.is_cue, note.is_hidden = "cue" in has, element.get("print-object") == "no"
        if percent := element.get("dynamics"):
            note.velocity = max(round(number(percent, element) * FORTE_VELOCITY / 100), 0)
        if "tie" in has:
            for tie in element.iterchildren("tie"):
                read_tie(tie, note)
        if "grace" in has:
            note.flags |= GRACE
            if has["grace"].get("slash") != "yes" and not has["grace"].get("steal-time-previous"):
                note.leans_q = _value_q(has)
        if "lyric" in has:
            for verse, lyric in enumerate(element.iterchildren("lyric"), 1):
                sung = one_line(" ".join(text.text or "" for text in lyric.iterchildren("text")))
                gap = "" if lyric.findtext("syllabic") in ("begin", "middle") else " "
                if sung:
                    message = text_event(LYRIC, sung + gap)
                    measure.signs.append(Sign(note.at_q, Kind.LYRIC, verse, message))

    def _read_attributes(self, element: Element, now_q: float, measure: Measure, bar: Bar) -> None:
        self.divisions = child_number(element, "divisions", self.divisions)
        if self.divisions < 1e-6:
            raise mistake(element, "must have <divisions> above 0")
        for transpose in element.iterchildren("transpose"):
            staff = int(number(transpose.get("number"), transpose))
            octaves = child_number(transpose, "octave-change")
            self.transposition[staff] = round(child_number(transpose, "chromatic") + 12 * octaves)
        if element.find("key/fifths") is not None:
            self.spelling.fifths = round(child_number(element, "key/fifths"))
            sounding = self.spelling.fifths + (7 * self.transposition.get(0, 0) + 6) % 12 - 6
            sounding = sounding if abs(sounding) <= 7 else (sounding + 6) % 12 - 6
            is_minor = element.findtext("key/mode") == "minor"
            message = bytes((META, KEY_SIGNATURE, sounding % 256, is_minor))
            measure.signs.append(Sign(now_q, Kind.KEY, 0, message))
        time = element.find("time")
        if time is not None:
            bar.meter = bar.meter or _read_meter(time)


def _read_pitch(pitch: Element) -> tuple[int, int]:
    """The pitch of the letter, and its alteration to the nearest semitone."""
    natural, alter, octave = 0, 0, 4
    for child in pitch:
        if child.tag == "step":
            natural = natural_pitch(child)
        elif child.tag == "octave":
            octave = int(number(child.text, child, 4))
        elif child.tag == "alter":
            alter = round(number(child.text, child))
    return natural + 12 * (octave + 1), alter


def _value_q(has: dict[str, Element]) -> float:
    name = (has["type"].text or "").strip() if "type" in has else ""
    return NOTE_VALUES_Q.get(name, 0.0) * (1.5 if "dot" in has else 1.0)


def _read_meter(time: Element) -> tuple[int, int] | None:
    """Sums such as 3+2/8, or 3/8 + 2/4, become one fraction."""
    terms = [
        (sum(map(int, re.findall(r"\d{1,3}", beats.text or ""))), int(unit[0]))
        for beats, beat_type in zip(time.findall("beats"), time.findall("beat-type"), strict=False)
        if (unit := re.search(r"[1-9]\d{0,2}", beat_type.text or ""))
    ]
    lower = math.lcm(*(unit for _, unit in terms))
    upper = sum(beats * lower // unit for beats, unit in terms)
    return (upper, lower) if upper else None

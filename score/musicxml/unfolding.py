"""A part's notes and signs in playing order, with chords, slurs and ties resolved."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import groupby
from operator import attrgetter

from ..marks import Mark
from .bars import PlayedBar
from .written import TICKS_PER_QUARTER, Kind, Measure, Note, Sign

GRACE, SLURRED = int(Mark.GRACE), int(Mark.SLURRED)
SLUR_START, SLUR_END = int(Mark.SLUR_START), int(Mark.SLUR_END)
OF_THE_STEM = int(~(Mark.GRACE | Mark.ARPEGGIO))
AT_THE_RELEASE = int(Mark.FERMATA | Mark.BREATH | Mark.SLUR_END | Mark.SLUR_START)
TEMPOS = (Kind.TEMPO, Kind.TEMPO_WORD)
TOUCHING_Q = 0.04
LONGEST_TIE_GAP_Q = 4.0  # the notes of a broken chord may be tied over to the chord

_fields_of = attrgetter(*(field.name for field in fields(Note)))


def on_tick(position_q: float) -> float:
    return round(position_q * TICKS_PER_QUARTER) / TICKS_PER_QUARTER


def unfold_notes(measures: Sequence[Measure], bars: Sequence[PlayedBar], cues: bool) -> list[Note]:
    """In time order, grace notes before the note that they lead to."""
    notes = []
    for bar in bars:
        for written in measures[bar.written].notes if bar.written < len(measures) else ():
            if cues or not written.is_cue:
                note = Note(*_fields_of(written))
                note.id = f"{written.id}-{bar.time_played}"
                note.at_q = note.onset_q = on_tick(bar.at_q + written.at_q)
                note.end_q = on_tick(bar.at_q + written.at_q + written.length_q)
                note.length_q = note.end_q - note.at_q
                notes.append(note)
    notes.sort(key=lambda note: (note.at_q, not note.flags & GRACE))
    _mark_chords(notes)
    return _join_ties(notes)


def unfold_signs(measures: Sequence[Measure], bars: Sequence[PlayedBar]) -> list[Sign]:
    """In time order. Going back brings back the dynamic, tempo and key that were in force there."""
    signs: list[Sign] = []
    in_force: dict[Kind, Sign] = {}
    at_first: dict[int, dict[Kind, Sign]] = {}
    previous = -1
    for bar in bars:
        found = at_first.setdefault(bar.written, in_force)
        restored = [s for k, s in found.items() if bar.written <= previous and s != in_force[k]]
        own = measures[bar.written].signs if bar.written < len(measures) else []
        verses = max((sign.value for sign in own if sign.kind is Kind.LYRIC), default=0)
        verse = bar.time_played if bar.time_played <= verses else 1
        for sign in [*(s._replace(at_q=0.0) for s in restored), *sorted(own, key=lambda s: s[0])]:
            if sign.kind is not Kind.LYRIC or sign.value == verse:
                at_q = on_tick(bar.at_q + min(sign.at_q, bar.length_q))
                signs.append(Sign(at_q, *sign[1:]))
            if sign.kind in (Kind.DYNAMIC, Kind.KEY, *TEMPOS):
                in_force = in_force | {Kind.TEMPO if sign.kind in TEMPOS else sign.kind: sign}
        previous = bar.written
    return signs


def chords(notes: Sequence[Note]) -> Iterator[list[Note]]:
    """The notes of each stem."""
    chord: list[Note] = []
    for note in notes:
        if chord and not (note.in_chord and note.at_q == chord[0].at_q):
            yield chord
            chord = []
        chord.append(note)
    if chord:
        yield chord


def by_position(notes: Sequence[Note]) -> Iterator[list[Note]]:
    return (list(together) for _, together in groupby(notes, attrgetter("at_q")))


def _mark_chords(notes: Sequence[Note]) -> None:
    """An articulation, slur or tremolo is written on one note of a chord and meant for all."""
    open_slurs: dict[int, set[str]] = {}  # numbers, by voice
    for chord in chords(notes):
        flags, tremolo = 0, None
        own = open_slurs.setdefault(chord[0].voice, set())
        for note in chord:
            flags |= note.flags & OF_THE_STEM
            tremolo = note.ornament if note.ornament and note.ornament.strokes else tremolo
            for number, starts in sorted(note.slurs, key=lambda slur: slur[1]):
                flags |= SLUR_START if starts else SLUR_END
                if starts:
                    own.add(number)
                else:  # a slur may cross from another voice
                    holders = (slurs for slurs in (own, *open_slurs.values()) if number in slurs)
                    next(holders, own).discard(number)
        for note in chord:
            note.flags |= flags | (SLURRED if own else 0)
            note.ornament = tremolo or note.ornament


def _join_ties(notes: Sequence[Note]) -> list[Note]:
    struck: list[Note] = []
    held: dict[int, dict[int, Note]] = {}  # by pitch, then by voice
    for note in notes:
        waiting = held.get(note.pitch)
        first = _tied_from(waiting, note) if waiting else None
        if first is None:
            struck.append(note)
        else:
            first.end_q = max(note.end_q, first.end_q)
            first.length_q = 0.0 if first.flags & GRACE else first.end_q - first.at_q
            first.flags = first.flags & ~SLURRED | note.flags & (AT_THE_RELEASE | SLURRED)
        if note.tied:
            held.setdefault(note.pitch, {})[note.voice] = first or note
    return struck


def _tied_from(waiting: dict[int, Note], note: Note) -> Note | None:
    """Takes the note that `note` continues out of `waiting`, trying its own voice first."""
    for voice in sorted(waiting, key=lambda voice: voice != note.voice):
        gap_q = note.at_q - waiting[voice].end_q
        if note.ends_tie and -TOUCHING_Q < gap_q <= LONGEST_TIE_GAP_Q:
            return waiting.pop(voice)
        if voice == note.voice and abs(gap_q) < TOUCHING_Q and not note.flags & GRACE:
            return waiting.pop(voice)  # some programs write only a tie's start
        if gap_q > LONGEST_TIE_GAP_Q:
            del waiting[voice]
    return None

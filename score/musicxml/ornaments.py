"""Grace notes, arpeggios, trills, turns and tremolos, written out as notes."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from ..limits import check_size
from ..marks import Mark
from ..tempo import TempoMap
from .unfolding import GRACE, by_position, chords
from .written import Note, Ornament

GRACE_S, STROKE_S, FASTEST_TREMOLO_S, ROLL_S = 0.07, 0.075, 0.05, 0.035
ARPEGGIO, ORNAMENTED, STROKE = int(Mark.ARPEGGIO), int(Mark.ORNAMENTED), int(Mark.STROKE)
ON_EVERY_STROKE = int(Mark.SLURRED | Mark.FERMATA)
# Each stroke is the upper neighbour (1), the note (0) or the lower neighbour (-1).
FIGURES = {
    "mordent": (0, -1, 0),
    "inverted-mordent": (0, 1, 0),
    "turn": (1, 0, -1, 0),
    "vertical-turn": (1, 0, -1, 0),
    "inverted-turn": (-1, 0, 1, 0),
    "delayed-turn": (0, 1, 0, -1, 0),
    "delayed-inverted-turn": (0, -1, 0, 1, 0),
}


def write_out(notes: list[Note], tempo: TempoMap) -> list[Note]:
    """Moves the part's notes to where they are played, and adds the strokes of their ornaments."""
    for together in by_position([note for note in notes if note.flags & ARPEGGIO]):
        _roll([note for note in together if not note.flags & GRACE], tempo)
    hidden = [note for note in notes if note.is_hidden]
    played: list[Note] = []
    for _, same_voice in groupby(sorted(notes, key=attrgetter("voice")), attrgetter("voice")):
        voice = list(same_voice)
        if any(note.flags & GRACE for note in voice):
            _place_graces(voice, tempo)
        if any(note.ornament for note in voice):
            _pair_tremolos(voice)
        for note in voice:
            if note.ornament and not note.flags & GRACE and not _is_written_out(note, hidden):
                played += _strokes(note, note.ornament, float(tempo.quarter_s_at(note.at_q)))
                check_size(len(played))
            else:
                played.append(note)
    return played


def _roll(chord: list[Note], tempo: TempoMap) -> None:
    """From the beat, within the first half of the shortest note."""
    if chord:
        room_q = min(note.length_q for note in chord) / 2
        step_q = min(ROLL_S / float(tempo.quarter_s_at(chord[0].at_q)), room_q / len(chord))
        chord.sort(key=attrgetter("pitch"), reverse=any(note.rolls_down for note in chord))
        for i, note in enumerate(chord):
            note.onset_q += i * step_q


def _place_graces(voice: Sequence[Note], tempo: TempoMap) -> None:
    """Quickly before the beat; but a lone one with no slash leans on the beat."""
    before: list[Note] = []
    for together in by_position(voice):
        graces = list(chords([note for note in together if note.flags & GRACE]))
        main = [note for note in together if not note.flags & GRACE]
        if graces:
            at_q = together[0].at_q
            quick_q = len(graces) * GRACE_S / float(tempo.quarter_s_at(at_q))
            leans_q = graces[0][0].leans_q if len(graces) == 1 else 0.0
            room_q = (at_q - before[0].onset_q) / 2 if before else at_q
            if main and (leans_q or room_q <= 0):
                span_q = min(leans_q or quick_q, min(note.length_q for note in main) / 2)
                start_q = at_q
                for note in main:
                    note.onset_q += span_q
            else:
                span_q = min(quick_q, room_q) if room_q > 0 else quick_q
                start_q = max(at_q - span_q, 0.0)
                for note in before:
                    note.end_q = start_q if start_q < note.end_q <= at_q else note.end_q
            for i, chord in enumerate(graces):
                for note in chord:
                    tied_end_q = note.end_q if note.end_q > at_q else 0.0
                    note.onset_q = start_q + span_q * i / len(graces)
                    note.end_q = max(start_q + span_q * (i + 1) / len(graces), tied_end_q)
        before = main or before


def _pair_tremolos(voice: Sequence[Note]) -> None:
    """Two chords that alternate each last as long as both. One with no partner repeats itself."""
    first: list[Note] = []
    for together in by_position(voice):
        names = {note.ornament.name for note in together if note.ornament}
        if first and "tremolo-stop" in names:
            start_q, end_q = first[0].onset_q, together[0].end_q
            for note in first + together:
                note.onset_q, note.end_q = start_q, end_q
        first = together if "tremolo-start" in names else []


def _is_written_out(note: Note, hidden: Sequence[Note]) -> bool:
    """Whether the file plays this ornament itself, in notes that are not printed."""
    first = bisect_left(hidden, note.at_q, key=attrgetter("at_q"))
    during = (other for other in hidden[first : first + 8] if other.at_q < note.end_q)
    return any(0 < abs(other.pitch - note.pitch) <= 2 for other in during)


def _strokes(note: Note, ornament: Ornament, quarter_s: float) -> Iterator[Note]:
    length_q, stroke_q = note.end_q - note.onset_q, STROKE_S / quarter_s
    figure: Sequence[int | None]
    if ornament.strokes:
        count = max(min(ornament.strokes, int(length_q * quarter_s / FASTEST_TREMOLO_S)), 2)
        turns = {"tremolo-start": (0, None), "tremolo-stop": (None, 0)}.get(ornament.name, (0,))
        figure = [turns[i % len(turns)] for i in range(count)]
    elif ornament.name in FIGURES:
        figure = FIGURES[ornament.name]
    else:  # a trill starts and ends on its note
        figure = [0, 1] * max(round((length_q / stroke_q - 1) / 2), 1) + [0]
    even_q = length_q / len(figure)
    step_q = min(stroke_q, even_q) if ornament.name in FIGURES else even_q
    wait_q = length_q - step_q * len(figure) if ornament.name.startswith("delayed") else 0.0
    starts_q = [note.onset_q + i * step_q + (wait_q if i else 0.0) for i in range(len(figure))]
    flags = note.flags | ORNAMENTED
    for side, onset_q, end_q in zip(figure, starts_q, [*starts_q[1:], note.end_q], strict=True):
        if side is not None:
            pitch = min(max(note.pitch + (0, ornament.upper, ornament.lower)[side], 0), 127)
            yield replace(note, onset_q=onset_q, end_q=end_q, pitch=pitch, flags=flags)
            flags = note.flags & ON_EVERY_STROKE | STROKE

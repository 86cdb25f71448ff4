"""From a MusicXML file to a score."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..errors import Refusal
from ..events import CONTROL, PROGRAM, TRACK_NAME, Events, text_event
from ..limits import check_size
from ..notes import Notes
from ..parts import DRUM_CHANNEL
from ..score import Score
from .bars import PlayedBar, lay_out, signatures
from .document import Element, measures, one_line
from .instruments import Instrument, assign_channels, read_instruments
from .ornaments import write_out
from .pace import Pace
from .part import Part
from .pedalling import presses
from .playing import Columns, play
from .table import gather
from .unfolding import on_tick, unfold_notes, unfold_signs
from .written import TICKS_PER_QUARTER, Bar, Kind, Note, Sign

Row = tuple[float, int, bytes]  # an event: position, track and message
MOST_PARTS, MOST_SIGNS = 1000, 2_000_000


def read_musicxml(path: Path) -> Score:
    """Track 0 holds the signatures, and each staff has a track of its own after it."""
    title, parts, written_bars = _read(path)
    bars = lay_out(written_bars)
    _check_unfolded_size(parts, bars)
    end_q = on_tick(bars[-1].at_q + bars[-1].length_q)
    # Cue notes show another player's music; where there is none, they are merely small.
    is_solo = len(parts) == 1 or [part.instrument.program for part in parts] == [0, 0]
    notes = [unfold_notes(part.measures, bars, cues=is_solo) for part in parts]
    signs = [unfold_signs(part.measures, bars) for part in parts]
    all_signs = sorted((sign for own in signs for sign in own), key=lambda sign: sign.at_q)

    rows = [(on_tick(at_q), 0, message) for at_q, message in signatures(bars)]
    rows += [(s.at_q, 0, s.message) for s in signs[0] if s.kind is Kind.KEY]
    rows += dict.fromkeys((s.at_q, 0, s.message) for s in all_signs if s.kind is Kind.MARKER)
    rows += [(0.0, 0, text_event(TRACK_NAME, title))] if title else []
    meters = Score(Notes.of([], [], []), events=Events.of(rows)).meters
    onsets_q = np.unique([note.at_q for own in notes for note in own])
    pace = Pace.of(all_signs, meters, onsets_q, end_q)
    last_q = max((note.end_q for own in notes for note in own), default=0.0)
    check_size(0, float(pace.tempo.seconds(max(end_q, last_q))))

    played, part_rows = _play_parts(parts, notes, signs, pace, end_q)
    sounding, marks = gather(played, all_signs, bars, pace)
    return Score(sounding, pace.tempo, Events.of(rows + part_rows), marks, title, TICKS_PER_QUARTER)


def _play_parts(
    parts: list[Part], notes: list[list[Note]], signs: list[list[Sign]], pace: Pace, end_q: float
) -> tuple[list[Columns], list[Row]]:
    """Each part's notes on its own tracks and channel, with their names, lyrics and pedals."""
    rows: list[Row] = []
    pitched = [i for i, own in enumerate(notes) if not all(note.is_drum for note in own)]
    programs = [parts[i].instrument.program for i in pitched]
    channels = dict(zip(pitched, assign_channels(programs), strict=True))
    played: list[Columns] = []
    track, has_program = 1, {DRUM_CHANNEL}
    for i, part in enumerate(parts):
        channel, pedals = channels.get(i, DRUM_CHANNEL), list(presses(signs[i], end_q))
        own = play(write_out(notes[i], pace.tempo), signs[i], pedals, pace)
        own["track"] = track + own["staff"] - 1
        own["channel"] = np.where(own["is_drum"], DRUM_CHANNEL, channel)
        played.append(own)
        check_size(sum(len(columns["pitch"]) for columns in played))
        staves = int(own["staff"].max(initial=1))
        rows += _track_names(part.instrument.name, track, staves)
        rows += [(s.at_q, track, s.message) for s in signs[i] if s.kind is Kind.LYRIC]
        if channel not in has_program:
            has_program.add(channel)
            rows.append((0.0, track, bytes((PROGRAM | channel, part.instrument.program))))
        for press in pedals:
            for at_q, value in ((press.played_down_q(pace.tempo), 127), (press.up_q, 0)):
                rows.append((at_q, track, bytes((CONTROL | channel, press.controller, value))))
        track += staves
    return played, rows


def _read(path: Path) -> tuple[str, list[Part], list[Bar]]:
    title, bars = "", list[Bar]()
    parts: dict[str, Part] = {}
    instruments: dict[str, Instrument] = {}
    for root, part_id, music in measures(path):
        if not parts:
            title, instruments = _title(root), read_instruments(root)
        if part_id not in parts:
            if len(parts) == MOST_PARTS:
                raise Refusal(f"more than the limit of {MOST_PARTS:,} parts")
            parts[part_id] = Part(part_id or "P", instruments.get(part_id, Instrument()))
        part = parts[part_id]
        if len(part.measures) == len(bars):
            bars.append(Bar())
        part.read_measure(music, bars[len(part.measures)])
    if not parts:
        raise Refusal("a MusicXML score with no measures")
    return title, list(parts.values()), bars


def _title(root: Element) -> str:
    places = ("work/work-title", "movement-title", "credit[credit-type='title']/credit-words")
    work, movement, printed = (one_line(root.findtext(place)) for place in places)
    return ": ".join(dict.fromkeys(name for name in (work, movement) if name)) or printed


def _check_unfolded_size(parts: Sequence[Part], bars: Sequence[PlayedBar]) -> None:
    times = np.bincount([bar.written for bar in bars])
    played = [pair for part in parts for pair in zip(part.measures, times, strict=False)]
    check_size(sum(len(measure.notes) * n for measure, n in played))
    if sum(len(measure.signs) * n for measure, n in played) + len(parts) * len(bars) > MOST_SIGNS:
        raise Refusal(f"its repeats make more than the limit of {MOST_SIGNS:,} measures and signs")


def _track_names(name: str, track: int, staves: int) -> Iterator[Row]:
    for staff in range(staves):
        label = f"{name}, staff {staff + 1}".lstrip(", ") if staves > 1 else name
        if label:
            yield 0.0, track + staff, text_event(TRACK_NAME, label)

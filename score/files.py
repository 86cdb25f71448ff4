"""Loading scores and saving performances."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from .arrays import take_rows
from .errors import Refusal, naming
from .events import Events
from .limits import MAX_FILE_BYTES, read_limited
from .midi.reader import read_midi
from .midi.writer import write_midi
from .output import replacing
from .performance import Performance
from .score import Score
from .tempo import TempoMap
from .timeline import timeline

Timing = Literal["map", "notes", "grid"]
MOST_COPIES = 16  # of what we add to one channel; a file may have thousands of tracks


def load(path: str | Path) -> Score:
    """Read a MIDI or MusicXML file, going by its content. Without a title it takes its name."""
    path = Path(path)
    with naming(path):
        data = read_limited(path, MAX_FILE_BYTES)
        if not data:
            raise Refusal("empty file")
        if _is_musicxml(data):
            from .musicxml import read_musicxml  # its library takes long to import

            score = read_musicxml(path)
        else:
            score = read_midi(data)
    return score if score.title else replace(score, title=path.stem)


def _is_musicxml(data: bytes) -> bool:
    # Byte order marks, UTF-16's zero bytes and white space may stand before the first tag.
    return data.startswith(b"PK") or data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def save(performance: Performance, path: str | Path, timing: Timing = "map") -> None:
    """Write a MIDI file, with the rubato in the tempo map, baked into the notes or left out."""
    performance = replace(with_timing(performance, timing), added=_in_every_track(performance))
    messages, tempo = timeline(performance), performance.tempo
    if timing == "notes":
        score = performance.score
        first_q = score.notes.onset_q[0] if len(score.notes) else 0.0
        steady = TempoMap.steady(round(float(score.tempo.quarter_s_at(first_q)), 6))
        messages = replace(messages, at_q=steady.quarters(tempo.seconds(messages.at_q)))
        tempo = steady
    with replacing(path) as draft:
        draft.write_bytes(write_midi(messages, tempo, performance.score.ticks_per_quarter))


def _in_every_track(performance: Performance) -> Events:
    """Our pedal and swells for each track of their channel, as a DAW gives each its own sound."""
    added = performance.added
    notes, copies = performance.score.notes, []
    for channel in np.unique(added.channel):
        own = take_rows(added, added.channel == channel)
        tracks = np.flatnonzero(np.bincount(notes.track[notes.channel == channel]))
        copies += [replace(own, track=np.full(len(own), track)) for track in tracks[:MOST_COPIES]]
    return Events.of().merged(*copies)


def with_timing(performance: Performance, timing: Timing) -> Performance:
    """The performance that a file saved with this timing holds."""
    if timing not in get_args(Timing):
        raise Refusal(f"timing must be map, notes or grid, not {timing!r}")
    if timing != "grid":
        return performance
    return replace(performance, tempo=performance.plain_tempo or performance.score.tempo)

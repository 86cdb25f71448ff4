"""From timed messages to the bytes of a MIDI file."""

import struct

import numpy as np

from ..arrays import Floats, Ints, take_rows
from ..events import END_OF_TRACK, META, PRESSURE, PROGRAM, SYSEX, TEMPO, Events
from ..tempo import LONGEST_QUARTER_S, TempoMap

LONGEST_TICK_S = 0.001
MAX_DIVISION = 0x7FFF
MAX_DELTA = 0x0FFFFFFF


def write_midi(messages: Events, tempo: TempoMap, ticks_per_quarter: int) -> bytes:
    """`messages` are in playing order. The first track also gets the tempo map."""
    division = _fine_enough(ticks_per_quarter, np.concatenate((messages.at_q, tempo.at_q)), tempo)
    tempo_ticks, quarter_us = _tempo_changes(tempo, division)
    track_count = int(messages.track.max(initial=0)) + 1
    ticks = np.rint(messages.at_q * division).astype(np.int64)
    last_ticks = np.zeros(track_count, np.int64)
    np.maximum.at(last_ticks, messages.track, ticks)
    last_ticks[0] = max(last_ticks[0], tempo_ticks[-1])

    kept = ~messages.is_meta(END_OF_TRACK)
    messages = take_rows(messages, kept)
    tempo_digits = quarter_us[:, None] >> np.array([16, 8, 0]) & 0xFF
    parts = [
        _alike(np.hstack((np.tile([META, TEMPO, 3], (len(quarter_us), 1)), tempo_digits))),
        _encode(messages),
        _alike(np.tile([META, END_OF_TRACK, 0], (track_count, 1))),
    ]
    bodies, sizes = (np.concatenate(column) for column in zip(*parts, strict=True))
    ticks = np.concatenate((tempo_ticks, ticks[kept], last_ticks))
    track = np.concatenate((np.zeros_like(tempo_ticks), messages.track, np.arange(track_count)))

    header = struct.pack(">4sIHHH", b"MThd", 6, track_count > 1, track_count, division)
    tracks = _lay_out_tracks(track, ticks, bodies, sizes)
    return header + b"".join(struct.pack(">4sI", b"MTrk", len(t)) + t for t in tracks)


def _fine_enough(division: int, at_q: Floats, tempo: TempoMap) -> int:
    """Double the resolution, which keeps the grid, until times hold to a millisecond."""
    ticks = at_q * division
    if not np.allclose(ticks, np.rint(ticks), rtol=0, atol=1e-4):
        while tempo.quarter_s.max() / division > LONGEST_TICK_S and 2 * division <= MAX_DIVISION:
            division *= 2
    return int(min(division, MAX_DELTA // (at_q.max() + 1)))


def _tempo_changes(tempo: TempoMap, division: int) -> tuple[Ints, Ints]:
    """Each tempo on a tick, set so as to reach the next at its true time."""
    ticks = np.unique(np.rint(tempo.at_q * division).astype(np.int64))
    at_q = ticks / division
    quarter_s = np.r_[np.diff(tempo.seconds(at_q)) / np.diff(at_q), tempo.quarter_s[-1]]
    quarter_us = np.rint(np.clip(quarter_s, 1e-6, LONGEST_QUARTER_S) * 1e6).astype(np.int64)
    changed = np.diff(quarter_us, prepend=0) != 0
    return ticks[changed], quarter_us[changed]


def _alike(rows: Ints) -> tuple[Ints, Ints]:
    """Messages of one size: their bytes end to end, and their sizes."""
    return rows.astype(np.uint8).ravel(), np.full(len(rows), rows.shape[1])


def _encode(messages: Events) -> tuple[Ints, Ints]:
    """The messages' bytes end to end, and their sizes."""
    status = messages.status
    long = np.flatnonzero(status >= SYSEX)
    sizes = np.where(np.isin(status & 0xF0, (PROGRAM, PRESSURE)), 2, 3)
    sizes[long] = np.where(status[long] == META, 2, 1)
    heads = np.stack((status, messages.data1, messages.data2), axis=1).astype(np.uint8)
    heads = heads[np.arange(3) < sizes[:, None]]

    payload_sizes = np.array([len(p) for p in messages.payload[long]], int)
    lengths, length_sizes = _variable_length(payload_sizes)
    payloads = np.frombuffer(b"".join(messages.payload[long]), np.uint8)
    tails = _interleave(lengths, length_sizes, payloads, payload_sizes)
    tail_sizes = np.zeros_like(sizes)
    tail_sizes[long] = length_sizes + payload_sizes
    return _interleave(heads, sizes, tails, tail_sizes), sizes + tail_sizes


def _lay_out_tracks(track: Ints, ticks: Ints, bodies: Ints, sizes: Ints) -> list[bytes]:
    order = np.lexsort((ticks, track))
    starts = (np.cumsum(sizes) - sizes)[order]
    track, ticks, sizes = track[order], ticks[order], sizes[order]
    bodies = bodies[np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(len(bodies))]
    opens_track = np.diff(track, prepend=-1) > 0
    deltas, delta_sizes = _variable_length(np.where(opens_track, ticks, np.diff(ticks, prepend=0)))
    data = _interleave(deltas, delta_sizes, bodies, sizes)
    stops = np.cumsum(delta_sizes + sizes)[np.flatnonzero(opens_track)[1:] - 1]
    return [part.tobytes() for part in np.split(data, stops)]


def _variable_length(numbers: Ints) -> tuple[Ints, Ints]:
    """Seven bits a byte, the top bit set on all but the last."""
    shifted = numbers.astype(np.int32)[:, None] >> np.array([21, 14, 7, 0], np.int32)
    needed = shifted > 0
    needed[:, -1] = True
    digits = (shifted & 0x7F).astype(np.uint8) | np.array([0x80, 0x80, 0x80, 0], np.uint8)
    return digits[needed], needed.sum(axis=1)


def _interleave(first: Ints, first_sizes: Ints, second: Ints, second_sizes: Ints) -> Ints:
    """A run of bytes from `first`, then one from `second`, and so on."""
    runs = np.stack((first_sizes, second_sizes), axis=1).ravel()
    from_first = np.repeat(np.tile([True, False], len(first_sizes)), runs)
    data = np.empty(len(from_first), np.uint8)
    data[from_first], data[~from_first] = first, second
    return data

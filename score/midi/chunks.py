"""The bytes of a MIDI file, split into messages.

Libraries reject or mistime forms that ordinary programs write (see tests/data/midi-forms), so
this reader is our own.
"""

import struct
from typing import NamedTuple

import numpy as np

from ..arrays import Ints, kernel
from ..errors import Refusal
from ..events import END_OF_TRACK, META, NOTE_OFF, PRESSURE, PROGRAM, SYSEX, SYSEX_PACKET
from ..limits import MAX_MESSAGES

CUT_SHORT, NO_STATUS, TOO_MANY = -1, -2, -3
MAX_CHUNKS = 100_000  # a header can promise 65,535 tracks


class Messages(NamedTuple):
    """A row for each message, in file order."""

    file_format: int
    division: int  # ticks a quarter or, if negative, an SMPTE code
    track: Ints
    tick: Ints
    status: Ints
    data1: Ints
    data2: Ints
    payload_start: Ints  # a sysex's or meta event's data, as a slice of the file
    payload_stop: Ints


def split_messages(data: bytes) -> Messages:
    start = _find_header(data)
    if len(data) < start + 14:
        raise Refusal("truncated: the file ends inside its header")
    size, file_format, track_count, division = struct.unpack_from(">IHHh", data, start + 4)
    if division == 0 or (division < 0 and division & 0xFF == 0):
        raise Refusal("damaged: its header gives a resolution of zero")
    spans = _find_tracks(data, start + 8 + size, track_count)

    room = min(len(data) // 2, MAX_MESSAGES)
    ticks, rows = np.empty(room, np.int64), np.empty((room, 6), np.int32)
    raw, count = np.frombuffer(data, np.uint8), 0
    for track, (first, stop) in enumerate(spans):
        count = _split_track(raw, first, stop, track, ticks, rows, count)
        if count == TOO_MANY:
            raise Refusal(f"more than the limit of {MAX_MESSAGES:,} messages")
        if count == CUT_SHORT:
            raise Refusal(f"truncated: track {track + 1} ends inside a message")
        if count == NO_STATUS:
            raise Refusal(f"damaged: track {track + 1} holds bytes that are no MIDI message")
    tracks, status, data1, data2, first_byte, stop_byte = rows[:count].T
    return Messages(
        file_format, division, tracks, ticks[:count], status, data1, data2, first_byte, stop_byte
    )


def _find_header(data: bytes) -> int:
    if data.startswith(b"MThd"):
        return 0
    if data.startswith(b"RIFF") and data[8:12] == b"RMID":
        if (start := data.find(b"MThd")) < 0:
            raise Refusal("truncated: the RIFF wrapper holds no MIDI data")
        return start
    raise Refusal("not a MIDI file")


def _find_tracks(data: bytes, at: int, count: int) -> list[tuple[int, int]]:
    """Where each track's messages start and stop. Unknown chunks are passed over."""
    spans: list[tuple[int, int]] = []
    for _ in range(MAX_CHUNKS):
        if len(spans) == count:
            return spans
        stop = at + 8 + int.from_bytes(data[at + 4 : at + 8])
        if stop > len(data):
            raise Refusal(f"truncated: track {len(spans) + 1} of {count} is missing or cut off")
        if data[at : at + 4] == b"MTrk":
            spans.append((at + 8, stop))
        at = stop
    raise Refusal(f"more than the limit of {MAX_CHUNKS:,} chunks")


@kernel
def _read_number(data: Ints, at: int, stop: int) -> tuple[int, int]:
    """A variable-length number of up to four bytes, and where it ends: past `stop` if cut off."""
    number = 0
    for i in range(at, min(at + 4, stop)):
        number = number << 7 | data[i] & 0x7F
        if data[i] < 0x80 or i == at + 3:
            return number, i + 1
    return 0, stop + 1


@kernel
def _split_track(
    data: Ints, at: int, stop: int, track: int, ticks: Ints, rows: Ints, n: int
) -> int:
    """Fill the rows from `n` on; return how many are now filled, or a negative fault."""
    tick, running = 0, 0
    while at < stop:
        delta, at = _read_number(data, at, stop)
        if at >= stop:
            return CUT_SHORT
        tick += delta
        status, data1, data2, start = running, 0, 0, 0
        if data[at] >= NOTE_OFF:
            status = data[at]
            at += 1
        if status == 0:
            return NO_STATUS
        if status < SYSEX:
            running = status  # it outlives meta and sysex events, as some programs assume
            size = 1 if status & 0xF0 == PROGRAM or status & 0xF0 == PRESSURE else 2
            at += size
            if at <= stop:
                data1 = min(data[at - size], 127)
                data2 = min(data[at - 1], 127) if size == 2 else 0
        elif status in (SYSEX, SYSEX_PACKET, META):
            if status == META:
                data1 = data[min(at, stop - 1)]
                at += 1
            size, start = _read_number(data, at, stop)
            at = start + size
        else:
            # A recorder left in a clock or song position message, which a file has no use for.
            at += 2 if status == 0xF2 else 1 if status == 0xF1 or status == 0xF3 else 0
            continue
        is_end = status == META and data1 == END_OF_TRACK
        if at > stop and not is_end:
            return CUT_SHORT
        if n == len(ticks):
            return TOO_MANY
        ticks[n] = tick
        rows[n, 0], rows[n, 1], rows[n, 2], rows[n, 3] = track, status, data1, data2
        rows[n, 4], rows[n, 5] = start, start if is_end else at
        n += 1
        if is_end:
            break
    return n

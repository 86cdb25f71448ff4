"""All in a file that is neither a note nor a tempo: controllers, sysex, text and the rest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Bools, Floats, Ints, join_rows, take_rows

# Status bytes
NOTE_OFF, NOTE_ON, KEY_PRESSURE, CONTROL = 0x80, 0x90, 0xA0, 0xB0
PROGRAM, PRESSURE, BEND = 0xC0, 0xD0, 0xE0
SYSEX, SYSEX_PACKET, META = 0xF0, 0xF7, 0xFF
# Controllers
BANK, EXPRESSION, SUSTAIN, SOSTENUTO, SOFT = 0, 11, 64, 66, 67
PEDAL_DOWN = 64  # the least value that presses a pedal
# Kinds of meta event
TEXT, TRACK_NAME, LYRIC, MARKER, CUE = 0x01, 0x03, 0x05, 0x06, 0x07
END_OF_TRACK, TEMPO, TIME_SIGNATURE, KEY_SIGNATURE = 0x2F, 0x51, 0x58, 0x59

# Values of `order`. At one position, releases come first, then other events, then strikes.
BEFORE_ALL, BEFORE_THE_NOTES = -2, -1


@dataclass(frozen=True, eq=False)
class Events:
    """Columns, sorted by position and then by `order`."""

    at_q: Floats
    track: Ints
    order: Ints  # the place in the file, which settles ties with notes and other events
    status: Ints
    data1: Ints  # a meta event's kind
    data2: Ints
    payload: NDArray[np.object_]  # the bytes after a sysex's F0 or a meta event's length; or None

    def __len__(self) -> int:
        return len(self.at_q)

    @classmethod
    def of(cls, rows: Iterable[tuple[float, int, bytes | Sequence[int]]] = ()) -> Self:
        """From (position, track, message). A meta message is FF, its kind and then its data."""
        listed = [(at_q, track, bytes(message)) for at_q, track, message in rows]
        listed.sort(key=lambda row: row[0])
        messages = [row[2] for row in listed]
        heads = [
            (*m[: 1 if SYSEX <= m[0] < META else 2 if m[0] == META else 3], 0, 0) for m in messages
        ]
        status, data1, data2 = np.array([h[:3] for h in heads], np.int64).reshape(-1, 3).T
        payload = np.empty(len(listed), object)
        payload[:] = [m[1 + (m[0] == META) :] if m[0] >= SYSEX else None for m in messages]
        return cls(
            np.array([row[0] for row in listed], np.float64),
            np.array([row[1] for row in listed], np.int64),
            np.full(len(listed), BEFORE_THE_NOTES),
            status,
            data1,
            data2,
            payload,
        )

    @classmethod
    def channel_messages(
        cls, at_q: Floats, track: ArrayLike, status: ArrayLike, data1: ArrayLike, data2: ArrayLike
    ) -> Self:
        """From columns in time order; a single value stands for a whole column."""
        columns = (track, BEFORE_THE_NOTES, status, data1, data2)
        full = [np.broadcast_to(np.asarray(c, np.int64), at_q.shape) for c in columns]
        return cls(at_q, full[0], full[1], full[2], full[3], full[4], np.empty(len(at_q), object))

    def merged(self, *others: Self) -> Self:
        joined = join_rows(self, *others)
        return take_rows(joined, np.lexsort((joined.order, joined.at_q)))

    @property
    def kind(self) -> Ints:
        """The status without its channel."""
        return np.where(self.status < SYSEX, self.status & 0xF0, self.status)

    @property
    def channel(self) -> Ints:
        """From 0, or -1 for sysex and meta events."""
        return np.where(self.status < SYSEX, self.status & 0x0F, -1)

    def is_control(self, *controllers: int) -> Bools:
        found: Bools = (self.kind == CONTROL) & np.isin(self.data1, controllers)
        return found

    def is_meta(self, *kinds: int) -> Bools:
        found: Bools = (self.status == META) & np.isin(self.data1, kinds)
        return found

    def message(self, i: int) -> bytes:
        """The bytes that a port is sent for event `i`; none for a meta event."""
        status = int(self.status[i])
        if status < SYSEX:
            size = 2 if status & 0xF0 in (PROGRAM, PRESSURE) else 3
            return bytes((status, self.data1[i], self.data2[i])[:size])
        if status == META:
            return b""
        return bytes([SYSEX] if status == SYSEX else []) + bytes(self.payload[i])


def time_signature(numerator: int, denominator: int) -> bytes:
    return bytes((META, TIME_SIGNATURE, numerator, denominator.bit_length() - 1, 24, 8))


def text_event(kind: int, text: str) -> bytes:
    return bytes((META, kind)) + text.encode()

"""MIDI clock, by which other gear follows our rubato."""

import math

from .hands import Outbox

PULSE, START, CONTINUE, STOP, SONG_POSITION = b"\xf8", b"\xfa", b"\xfb", b"\xfc", 0xF2
PULSES_PER_QUARTER = 24
LAST_SIXTEENTH = 2**14 - 1  # that a song position can name


class Clock:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._pulse: int | None = None  # the next to send, counted from the start of the piece

    @property
    def next_q(self) -> float:
        return math.inf if self._pulse is None else self._pulse / PULSES_PER_QUARTER

    def start(self, position_q: float, now_s: float) -> None:
        """Followers can only be placed on a sixteenth, so the pulses begin at the next one."""
        sixteenth = math.ceil(4 * position_q - 1e-6)
        self._pulse = sixteenth * PULSES_PER_QUARTER // 4
        if sixteenth:
            high, low = divmod(min(sixteenth, LAST_SIXTEENTH), 128)
            self._outbox.append((now_s, bytes((SONG_POSITION, low, high))))
        self._outbox.append((now_s, CONTINUE if sixteenth else START))

    def tick(self, due_s: float) -> None:
        if self._pulse is not None:
            self._outbox.append((due_s, PULSE))
            self._pulse += 1

    def stop(self, now_s: float) -> None:
        if self._pulse is not None:
            self._outbox.append((now_s, STOP))
        self._pulse = None

"""What the speaker and the WAV writer ask of a synthesizer."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ...score.events import NOTE_OFF, PRESSURE, PROGRAM, SYSEX, SYSEX_PACKET

RATE = 48_000  # frames a second
SILENCE = 2.0**-15  # one step of a 16-bit file

Audio = NDArray[np.float32]  # [frame, 2], full scale at 1


class Synth(Protocol):
    """One thread at a time may use it."""

    name: str

    @property
    def has_voices(self) -> bool:
        """Whether any note is alive. The room may still ring when none is."""

    def handle(self, message: bytes) -> None:
        """Act on a MIDI message before the next frame."""

    def render(self, out: Audio) -> None:
        """Fill `out` with the next frames."""

    def close(self) -> None: ...


def play(synth: Synth, messages: Iterable[tuple[int, bytes]], frames: int) -> Audio:
    """The next frames, with each message acted on at its own. A late one is acted on at once."""
    out = np.empty((frames, 2), np.float32)
    done = 0
    for frame, message in messages:
        if frame > done:
            synth.render(out[done:frame])
            done = frame
        if _is_whole(message):
            synth.handle(message)
    synth.render(out[done:])
    return out


def _is_whole(message: bytes) -> bool:
    """A file's escape packets can hold any bytes at all."""
    if not message or message[0] < NOTE_OFF:
        return False
    if message[0] >= SYSEX:
        return message[0] == SYSEX and message[-1] == SYSEX_PACKET
    size = 2 if message[0] & 0xF0 in (PROGRAM, PRESSURE) else 3
    return len(message) == size and message[1:].isascii()


def peak(audio: Audio) -> float:
    return float(np.abs(audio).max(initial=0.0))

"""Timed messages in, buffers of sound out. It is told the time and touches no device."""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from .curves import is_strike
from .synth import RATE, SILENCE, Audio, Synth, peak, play

SENDER_LATENESS_S = 0.001  # a message sent this long after it was due still sounds on time
CLOCK_MEMORY_S = 1.0
STALL_S = 0.1  # a gap this long between buffers is no mere lateness
CEILING = 0.98
RECOVERY_S = 1.0  # how soon the level returns after the limiter has lowered it
RING_S = 0.25  # a room is silent for this long before we believe it


class FrameClock:
    """Maps times to frames, with the least constant delay at which no message comes too late.

    A device asks for its buffers late and in bursts, so the earliest recent request marks its
    clock. Forgetting older requests follows its drift.
    """

    def __init__(self) -> None:
        self._origins: deque[tuple[float, float]] = deque()  # (when seen, origin), origins rising

    def observe(self, now_s: float, frames_rendered: int, frames: int) -> None:
        origin_s, origins = now_s - frames_rendered / RATE, self._origins
        if origins and now_s - origins[-1][0] > STALL_S + 3 * frames / RATE:
            origins.clear()
        while origins and origins[-1][1] >= origin_s:
            origins.pop()
        origins.append((now_s, origin_s))
        while origins[0][0] < now_s - CLOCK_MEMORY_S:
            origins.popleft()

    def frame_at(self, time_s: float) -> int:
        return round((time_s + SENDER_LATENESS_S - self._origins[0][1]) * RATE)


class Limiter:
    """Turns a passage down that would clip. It looks ahead only within a buffer: no delay."""

    def __init__(self) -> None:
        self._gain = 1.0

    def apply(self, audio: Audio, loudest: float) -> None:
        recovered = min(1.0, self._gain * math.exp(len(audio) / RATE / RECOVERY_S))
        gain = min(recovered, CEILING / max(loudest, SILENCE))
        if gain == self._gain == 1.0:
            return
        reached = len(audio)
        if gain < self._gain:
            reached = int(np.argmax(np.abs(audio).max(axis=1) * self._gain >= CEILING))
        audio *= np.interp(np.arange(len(audio)), (-1, reached), (self._gain, gain))[:, None]
        self._gain = gain


class Stream:
    """One thread may `send` while another takes buffers; neither waits."""

    def __init__(self, synth: Synth) -> None:
        self._synth = synth
        self._waiting: deque[tuple[float, bytes]] = deque()
        self._clock, self._limiter = FrameClock(), Limiter()
        self._frame = self._awake_until = 0

    @property
    def is_silent(self) -> bool:
        return not self._waiting and self._frame >= self._awake_until

    def send(self, message: bytes, due_s: float) -> None:
        self._waiting.append((due_s, message))

    def next_buffer(self, frames: int, now_s: float) -> Audio:
        self._clock.observe(now_s, self._frame + frames, frames)
        if self.is_silent:  # an idle program should cost nothing
            self._frame += frames
            return np.zeros((frames, 2), np.float32)
        audio = play(self._synth, self._due(frames), frames)
        self._frame += frames
        loudest = peak(audio)
        if loudest > SILENCE or self._synth.has_voices:
            self._awake_until = self._frame + round(RING_S * RATE)
        self._limiter.apply(audio, loudest)
        return audio

    def _due(self, frames: int) -> Iterator[tuple[int, bytes]]:
        """In the order sent, whatever their times, so that no release overtakes its strike."""
        while self._waiting:
            frame = self._clock.frame_at(self._waiting[0][0]) - self._frame
            if frame >= frames:
                return
            message = self._waiting.popleft()[1]
            # The strikes that a stalled device has missed would all sound as one crash.
            if not is_strike(message) or frame > -2 * STALL_S * RATE:
                yield frame, message

"""A synthesizer on the system's audio output."""

import time
from collections.abc import Generator

import miniaudio
import numpy as np

from ...score.errors import Refusal
from ..quiet import quiet_libraries
from .choice import SoundChoice
from .curves import curved
from .instruments import open_synth
from .stream import Stream
from .synth import RATE, Audio

PERIODS = 3  # buffers that the device holds
GIVE_UP_S = 3.0  # a Bluetooth output can take two seconds to wake
FADE_S = 0.05
NO_DEVICE = (
    "no audio output was found: connect one or start the sound server, "
    "or else play to a MIDI port or export a .wav file"
)
DEVICE_LOST = "the audio output has stopped: check that it is connected, then choose it again"


class Device(miniaudio.PlaybackDevice):  # type: ignore[misc]
    def _stop_callback(self, device: object) -> None:
        """Windows stops and restarts a device when headphones go in, and PulseAudio suspends it.

        The base class would drop our buffers at such a stop, and be silent ever after.
        """


class Speaker:
    """Opening and closing block, and belong to one thread. `send` never waits."""

    def __init__(self, choice: SoundChoice) -> None:
        self._curve = choice.curve
        self._device = _open_device(choice.buffer_ms)
        try:
            self._synth, self.notice = open_synth(choice)
        except BaseException:
            self._device.close()
            raise
        self.name = self._synth.name
        self._stream = Stream(self._synth)
        self._volume, self._closing = 1.0, False
        self._asked_s = time.perf_counter()
        buffers = self._buffers()
        next(buffers)
        try:
            self._device.start(buffers)
        except miniaudio.MiniaudioError:
            self.close()
            raise Refusal(NO_DEVICE) from None

    def send(self, message: bytes, due_s: float) -> None:
        """Sound a message a constant delay after `due_s`, on the `perf_counter` clock."""
        self._stream.send(curved(message, self._curve), due_s)

    @property
    def failure(self) -> str | None:
        """A line for the user once the device is dead. Not all systems say so; all stop asking."""
        return DEVICE_LOST if time.perf_counter() - self._asked_s > GIVE_UP_S else None

    def close(self, ring_s: float = 0.0) -> None:
        """Let the last notes ring for up to `ring_s`, then fade out."""
        if self._closing:
            return
        self._wait_for_silence(ring_s)
        self._closing = True
        self._wait_for_silence(2 * FADE_S)
        with quiet_libraries():
            self._device.close()
        self._synth.close()

    def _wait_for_silence(self, longest_s: float) -> None:
        end_s = time.perf_counter() + longest_s
        while not self._stream.is_silent and not self.failure and time.perf_counter() < end_s:
            time.sleep(0.01)

    def _buffers(self) -> Generator[Audio | None, int, None]:
        """Runs in the device's thread, which sends the number of frames that it wants."""
        frames = yield None
        while True:
            self._asked_s = time.perf_counter()
            audio = self._stream.next_buffer(frames, self._asked_s)
            if self._closing:
                fade = np.maximum(self._volume - np.arange(frames) / (FADE_S * RATE), 0.0)
                audio *= fade[:, None]
                self._volume = fade[-1]
            frames = yield audio


def _open_device(buffer_ms: int) -> Device:
    """Left to itself, miniaudio stops at the first system installed, or else plays to nowhere."""
    real = miniaudio.get_enabled_backends() - {miniaudio.Backend.NULL, miniaudio.Backend.CUSTOM}
    for backend in sorted(real, key=lambda each: each.value):  # miniaudio's order of preference
        try:
            with quiet_libraries():
                return Device(
                    miniaudio.SampleFormat.FLOAT32,
                    sample_rate=RATE,
                    buffersize_msec=buffer_ms,
                    callback_periods=PERIODS,
                    backends=[backend],
                    app_name="Agogic",
                )
        except miniaudio.MiniaudioError:
            continue
    raise Refusal(NO_DEVICE)

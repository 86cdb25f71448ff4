"""The built-in piano: keys, dampers and pedals over the strings. It needs no samples."""

import numpy as np

from ...score.events import (
    BANK,
    CONTROL,
    EXPRESSION,
    NOTE_OFF,
    NOTE_ON,
    PEDAL_DOWN,
    SOFT,
    SOSTENUTO,
    SUSTAIN,
    SYSEX,
)
from ...score.parts import DRUM_CHANNEL, GM2_DRUM_BANK, XG_DRUM_BANKS, rhythm_switch
from . import strings
from .strings import DAMPING, GAIN, LEFT, POWER, RIGHT, RISE, TARGET
from .synth import RATE, Audio
from .voicing import Voicing

VOICES = 160
VOLUME, ALL_SOUND_OFF, RESET_CONTROLLERS, ALL_NOTES_OFF = 7, 120, 121, 123
USUAL_VOLUME = 100
DAMPERS_TOUCH = 32  # between this and PEDAL_DOWN, they only brush the strings
SOFT_PEDAL_SHARE = 0.2  # of the velocity: quieter and duller
CUT_PER_S = 150.0  # fast, yet no click
ROOM_S, ROOM_WET = 1.1, 0.09
YAMAHA = b"\x43"


class Piano:
    """A `Synth` that plays every program as a piano, and leaves drum channels silent."""

    name = "Built-in piano"

    def __init__(self, *, room: bool = True) -> None:
        self._voicing = Voicing.load()
        self._modes = np.zeros((VOICES, 4, self._voicing.turn.shape[-1]), np.float32)
        self._counts = np.zeros(VOICES, np.int64)
        self._envelopes = np.zeros((VOICES, POWER + 1))
        self._channel, self._pitch = np.zeros((2, VOICES), np.int64)
        self._key_down, self._sostenuto, self._cut = np.zeros((3, VOICES), np.bool_)
        self._controllers = np.zeros((16, 128))
        self._controllers[:, [VOLUME, EXPRESSION]] = USUAL_VOLUME, 127
        self._rhythm_parts: dict[int, bool] = {}
        self._drum_banks: tuple[int, ...] = (GM2_DRUM_BANK,)
        self._envelopes_stale = False

        self._wet = ROOM_WET if room else 0.0
        self._lines, self._dulled = np.zeros((strings.ROOM_FRAMES, 8)), np.zeros(8)
        self._keep = 1e-3 ** (strings.ROOM_DELAYS / (ROOM_S * RATE))
        self._frame = 0
        self.render(np.empty((0, 2), np.float32))  # compile now, and not under the first note

    @property
    def voices(self) -> int:
        return int(np.count_nonzero(self._counts))

    @property
    def has_voices(self) -> bool:
        return self.voices > 0

    def handle(self, message: bytes) -> None:
        kind, channel = message[0] & 0xF0, message[0] & 0x0F
        if kind == NOTE_ON and message[2]:
            if not self._is_drum(channel):
                self._strike(channel, message[1], message[2])
        elif kind in (NOTE_ON, NOTE_OFF):
            self._key_down[(self._channel == channel) & (self._pitch == message[1])] = False
        elif kind == CONTROL:
            self._control(channel, message[1], message[2])
        elif message[0] == SYSEX:
            if message[1:2] == YAMAHA:
                self._drum_banks = (GM2_DRUM_BANK, *XG_DRUM_BANKS)
            if switch := rhythm_switch(message[1:]):
                self._rhythm_parts[switch[0]] = switch[1]
        self._envelopes_stale = True

    def render(self, out: Audio) -> None:
        if self._envelopes_stale:
            self._set_envelopes()
        out.fill(0.0)
        strings.ring(self._modes, self._counts, self._envelopes, out)
        strings.reverberate(self._lines, self._dulled, self._keep, self._frame, self._wet, out)
        self._frame += len(out)

    def close(self) -> None:
        """There is nothing to free."""

    def _is_drum(self, channel: int) -> bool:
        usual = channel == DRUM_CHANNEL or self._controllers[channel, BANK] in self._drum_banks
        return self._rhythm_parts.get(channel, usual)

    def _strike(self, channel: int, pitch: int, velocity: int) -> None:
        voicing, envelopes = self._voicing, self._envelopes
        same_string = (self._channel == channel) & (self._pitch == pitch) & (self._counts > 0)
        was_held = (self._sostenuto & same_string).any()
        self._cut |= same_string
        # A free voice; failing that, the faintest, and first one that is already being cut.
        voice = np.argmin(
            envelopes[:, POWER] * np.where(self._cut, 1e-6, 1.0) - (self._counts == 0)
        )

        softness = SOFT_PEDAL_SHARE * self._controllers[channel, SOFT] / 127
        amplitudes = voicing.amplitudes(pitch, velocity * (1 - softness))
        self._modes[voice, :2] = voicing.phase[pitch] * amplitudes
        self._modes[voice, 2:] = voicing.turn[pitch]
        self._counts[voice] = len(amplitudes)
        envelopes[voice, GAIN], envelopes[voice, POWER] = 0.0, amplitudes @ amplitudes
        envelopes[voice, RISE] = 1 / (voicing.attack_s[pitch] * RATE)
        envelopes[voice, LEFT], envelopes[voice, RIGHT] = voicing.pan[pitch]
        self._channel[voice], self._pitch[voice] = channel, pitch
        self._key_down[voice], self._sostenuto[voice], self._cut[voice] = True, was_held, False

    def _control(self, channel: int, controller: int, value: int) -> None:
        own, controllers = self._channel == channel, self._controllers[channel]
        if controller == SOSTENUTO and (value >= PEDAL_DOWN) != (
            controllers[SOSTENUTO] >= PEDAL_DOWN
        ):
            self._sostenuto[own] = self._key_down[own] & (value >= PEDAL_DOWN)
        controllers[controller] = value
        if controller == ALL_SOUND_OFF:
            self._cut |= own
        elif controller == RESET_CONTROLLERS:
            controllers[[SUSTAIN, SOSTENUTO, SOFT, EXPRESSION]] = 0, 0, 0, 127
            self._sostenuto[own] = False
        elif controller >= ALL_NOTES_OFF:  # the mode messages above it imply it
            self._key_down[own] = False

    def _set_envelopes(self) -> None:
        """Damping follows the keys and pedals as they stand, so a late pedal catches a note."""
        volume, expression, sustain = self._controllers[:, [VOLUME, EXPRESSION, SUSTAIN]].T
        contact = np.interp(sustain, (DAMPERS_TOUCH, PEDAL_DOWN), (1.0, 0.0)) ** 2
        per_s = self._voicing.damper_per_s[self._pitch] * contact[self._channel]
        per_s[self._key_down | self._sostenuto] = 0.0
        per_s[self._cut] = CUT_PER_S
        self._envelopes[:, DAMPING] = np.exp(-per_s / RATE)
        gain = (volume / USUAL_VOLUME * expression / 127) ** 2  # General MIDI's law
        self._envelopes[:, TARGET] = gain[self._channel]
        self._envelopes_stale = False

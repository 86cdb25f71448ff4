"""FluidSynth, playing a SoundFont into our own buffers."""

import io
import os
import sys
from contextlib import redirect_stdout
from ctypes import POINTER, c_char_p, c_int, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from ...score.errors import Refusal
from ...score.events import (
    BANK,
    BEND,
    CONTROL,
    KEY_PRESSURE,
    NOTE_OFF,
    NOTE_ON,
    PRESSURE,
    PROGRAM,
    SYSEX,
)
from ...score.parts import GM2_DRUM_BANK
from ..quiet import quiet_libraries
from .synth import RATE, Audio
from .unpacking import quick_to_load

GAIN = 0.6
LOG_LEVELS = 5
GM2_BANKS = (GM2_DRUM_BANK, GM2_DRUM_BANK + 1)  # drums, and all the rest


@cache
def library() -> Any:
    """pyfluidsynth, with the calls that it leaves out; None where FluidSynth is not installed."""
    if sys.platform == "darwin":  # only a login shell sets this, and pyfluidsynth relies on it
        os.environ.setdefault("HOMEBREW_PREFIX", "/opt/homebrew")
    try:
        with redirect_stdout(io.StringIO()):  # it prints the library's path where CI is set
            import fluidsynth
    except (ImportError, OSError):
        return None

    def bind(name: str, *types: Any) -> None:
        arguments = [(f"argument{i}", kind, 1) for i, kind in enumerate(types)]
        setattr(fluidsynth, name, fluidsynth.cfunc(name, c_int, *arguments))

    bind("fluid_synth_write_float", c_void_p, c_int, *[c_void_p, c_int, c_int] * 2)
    bind("fluid_synth_sysex", c_void_p, c_char_p, c_int, c_void_p, c_void_p, c_void_p, c_int)
    bind("fluid_synth_channel_pressure", c_void_p, c_int, c_int)
    bind("fluid_synth_key_pressure", c_void_p, c_int, c_int, c_int)
    bind("fluid_synth_set_channel_type", c_void_p, c_int, c_int)
    bind("fluid_set_log_function", c_int, c_void_p, c_void_p)
    bind("fluid_audio_driver_register", POINTER(c_char_p))
    for level in range(LOG_LEVELS):  # it would write to the terminal from the audio thread
        fluidsynth.fluid_set_log_function(level, None, None)
    fluidsynth.fluid_audio_driver_register((c_char_p * 1)())  # none: so that it probes no device
    return fluidsynth


class Fluid:
    """A `Synth`. FluidSynth itself starts notes only at every 64th frame."""

    def __init__(self, font: Path, *, effects: bool = True) -> None:
        self.name = f"FluidSynth ({font.stem})"
        self._api = library()
        settings = {
            "synth.reverb.active": int(effects),
            "synth.chorus.active": int(effects),
            "synth.lock-memory": 0,
            "synth.device-id": 16,  # the one that GS and XG messages address
        }
        self._fluid = self._api.Synth(GAIN, RATE, channels=16, **settings)
        # It takes UTF-8 on Windows and the file system's bytes elsewhere, as fsencode gives.
        name = os.fsencode(quick_to_load(font))
        with quiet_libraries():  # its loaders complain of a bad file in their own words
            failed = self._api.fluid_synth_sfload(self._fluid.synth, name, 1) < 0
        if failed:
            self.close()
            raise Refusal(f"{font}: FluidSynth cannot load it as a SoundFont")

    @property
    def has_voices(self) -> bool:
        return bool(self._api.fluid_synth_get_active_voice_count(self._fluid.synth))

    def handle(self, message: bytes) -> None:
        api, synth = self._api, self._fluid.synth
        kind, channel, data = message[0] & 0xF0, message[0] & 0x0F, message[1:]
        if kind == NOTE_ON:
            api.fluid_synth_noteon(synth, channel, *data)
        elif kind == NOTE_OFF:
            api.fluid_synth_noteoff(synth, channel, data[0])
        elif kind == CONTROL:
            if data[0] == BANK and data[1] in GM2_BANKS:  # it follows only GS's and XG's way
                api.fluid_synth_set_channel_type(synth, channel, data[1] == GM2_DRUM_BANK)
            api.fluid_synth_cc(synth, channel, *data)
        elif kind == PROGRAM:
            api.fluid_synth_program_change(synth, channel, *data)
        elif kind == BEND:
            api.fluid_synth_pitch_bend(synth, channel, data[0] | data[1] << 7)
        elif kind == PRESSURE:
            api.fluid_synth_channel_pressure(synth, channel, *data)
        elif kind == KEY_PRESSURE:
            api.fluid_synth_key_pressure(synth, channel, *data)
        elif message[0] == SYSEX:
            api.fluid_synth_sysex(synth, data, len(data) - 1, None, None, None, 0)

    def render(self, out: Audio) -> None:
        address = out.ctypes.data
        self._api.fluid_synth_write_float(self._fluid.synth, len(out), address, 0, 2, address, 1, 2)

    def close(self) -> None:
        self._fluid.delete()

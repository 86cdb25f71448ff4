"""Opening the synthesizer that a choice asks for."""

import sys

from ...score.errors import Refusal
from . import fluid
from .choice import SoundChoice
from .fonts import best_font, own_folder
from .synth import Synth

HOW_TO_INSTALL = {
    "darwin": "brew install fluid-synth",
    "win32": "choco install fluidsynth",
}.get(sys.platform, "on Debian or Ubuntu: apt install libfluidsynth3")


def open_synth(choice: SoundChoice) -> tuple[Synth, str]:
    """The synthesizer, and a line for the user if they get less than they might expect."""
    if choice.instrument == "piano":
        return _piano(), ""
    font = choice.font or best_font()
    has_library = fluid.library() is not None
    if font and has_library:
        if not font.is_file():
            raise Refusal(f"{font}: no such SoundFont")
        return fluid.Fluid(font), ""

    steps = [] if has_library else [f"install FluidSynth ({HOW_TO_INSTALL})"]
    steps += [] if font else [f"put a General MIDI SoundFont in {own_folder()}"]
    advice = " and ".join(steps)
    if choice.instrument == "fluidsynth" or choice.font:
        raise Refusal(f"FluidSynth cannot play: {advice}")
    return _piano(), f"The built-in piano is playing. For drums and other instruments, {advice}."


def _piano() -> Synth:
    from .piano import Piano  # only the piano needs numba

    return Piano()

"""The options of commands that make sound."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...engine.sound.choice import INSTRUMENTS, SoundChoice
from ...engine.sound.curves import CURVES


def add_sound(parser: ArgumentParser) -> None:
    default = SoundChoice()
    group = parser.add_argument_group("sound")
    group.add_argument(
        "--sound",
        choices=INSTRUMENTS,
        default=default.instrument,
        help="the synthesizer (default: FluidSynth where it is installed, else the built-in piano)",
    )
    group.add_argument("--font", type=Path, metavar="FILE", help="a SoundFont for FluidSynth")
    group.add_argument(
        "--curve", choices=CURVES, default=default.curve, help="the output's velocity curve"
    )
    group.add_argument(
        "--buffer",
        type=int,
        default=default.buffer_ms,
        metavar="MS",
        help="the audio buffer; raise it if the sound crackles (default: %(default)s)",
    )


def sound_choice(args: Namespace) -> SoundChoice:
    return SoundChoice(args.sound, args.font, args.curve, args.buffer)

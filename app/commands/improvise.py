"""Improvise on a theme, in its key and metre."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from ...score.errors import naming
from .batch import check_output
from .options import add_performing, setup_for
from .report import report
from .sound_options import add_sound, sound_choice


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("theme", metavar="THEME", help="a MIDI or MusicXML file")
    add("--bars", type=int, metavar="N", help="default: whole rounds of the theme, 16 bars or more")
    add(
        "--entropy",
        type=float,
        default=0.5,
        metavar="X",
        help="from 0 (the theme itself) to 1 (the freest); default %(default)s",
    )
    add("--solo", action="store_true", help="leave out the theme's accompaniment")
    add("-o", "--output", metavar="OUT", help="a .mid or .wav file; without it, play")
    add_performing(parser)
    add_sound(parser)


def run(args: Namespace) -> int:
    from ...engine.export import export
    from ...engine.improvising import improvise
    from ...engine.pipeline import prepare
    from ...score.files import load

    setup, sound = setup_for(args.theme, args), sound_choice(args)
    if args.output:
        check_output(args.output, [args.theme, setup.file])
    theme = replace(load(setup.file), drum_switches=setup.drum_switches)
    with naming(setup.file):
        score = improvise(theme, args.bars, args.entropy, setup.seed or 0, solo=args.solo)
    plan = prepare(
        score, setup.style, seed=setup.seed, listener=setup.listener, only_for=setup.controls
    )
    report(export(plan, setup.controls, args.output, sound=sound))
    return 0

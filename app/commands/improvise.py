"""Improvise on a theme, in its key and metre."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from ...score.errors import Refusal, naming
from .batch import check_output
from .engine_options import add_output
from .options import add_performing, setup_for
from .play import play
from .report import report
from .sound_options import sound_choice

if TYPE_CHECKING:
    from ...engine.controls import Controls
    from ...engine.plan import Plan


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
    add_output(parser)
    add_performing(parser)


def run(args: Namespace) -> int:
    if not args.output:
        return play(lambda: _prepared(args), args)
    from ...engine.exporting import export

    if args.out:
        raise Refusal("give -o to save or --out to play, not both")
    read = [args.theme, setup_for(args.theme, args).file, *([args.style] if args.style else [])]
    check_output(args.output, read)
    report(export(*_prepared(args), args.output, sound=sound_choice(args)))
    return 0


def _prepared(args: Namespace) -> tuple[Plan, Controls]:
    from ...engine.improvising import improvise
    from ...engine.pipeline import prepare
    from ...score.files import load

    setup = setup_for(args.theme, args)
    theme = replace(load(setup.file), drum_switches=setup.drum_switches)
    with naming(setup.file):
        score = improvise(theme, args.bars, args.entropy, setup.seed or 0, solo=args.solo)
    plan = prepare(
        score, setup.style, seed=setup.seed, listener=setup.listener, only_for=setup.controls
    )
    return plan, setup.controls

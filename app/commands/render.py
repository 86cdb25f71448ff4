"""Perform pieces into MIDI or WAV files."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...score.errors import Refusal
from .batch import for_each_input
from .options import add_performing, setup_for
from .sound_options import add_sound, sound_choice


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="MIDI, MusicXML or a saved set-up")
    add("-o", "--output", required=True, metavar="OUT", help="a .mid or .wav file, or a folder")
    add("--notes", action="store_true", help="also write a table of the notes, as STEM.csv")
    add(
        "--timing",
        choices=("map", "notes", "grid"),
        default="map",
        help="put the rubato in the tempo map (default), bake it into the notes, or leave it out",
    )
    add("--live", action="store_true", help="hear the file as a keyboard, with no look-ahead")
    add_performing(parser)
    add_sound(parser)


def run(args: Namespace) -> int:
    from ...engine.explain import note_table, played_columns
    from ...engine.exporting import MIDI_SUFFIXES, export_performance
    from ...engine.mixer import mix
    from ...engine.pipeline import prepare_setup
    from ...engine.styles import load_style
    from ...score.files import load, with_timing
    from ...score.table import write_table

    # A mistake in the options is said once, not for each file.
    load_style(setup_for("", args).style)
    sound = sound_choice(args)
    also_read = [Path(args.style)] if args.style else []
    for name in args.files:
        with suppress(Refusal):  # it is reported in its turn
            also_read.append(setup_for(name, args).file)

    def render(source: Path, target: Path) -> str:
        setup = setup_for(source, args)
        if args.live:
            from ...engine.live.offline import perform_live

            score = replace(load(setup.file), drum_switches=setup.drum_switches)
            plan, performance = None, perform_live(score, load_style(setup.style), setup.controls)
        else:
            plan = prepare_setup(setup)
            performance = mix(plan, setup.controls)
        notice = export_performance(performance, target, args.timing, sound)
        if args.notes:
            saved = with_timing(performance, args.timing)
            table = note_table(plan, setup.controls, saved) if plan else played_columns(saved)
            write_table(target.with_suffix(".csv"), table)
        return notice

    beside = [".csv"] if args.notes else []
    suffixes = (*MIDI_SUFFIXES, ".wav")
    return for_each_input(
        args.files, args.output, suffixes, render, beside=beside, also_read=also_read
    )

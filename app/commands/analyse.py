"""Write a table of what is heard at each note: key, degree, chord, voice, phrase and surprise."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from ...score.errors import Refusal
from .batch import for_each_input


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="MIDI, MusicXML or a saved set-up")
    add("-o", "--output", required=True, metavar="OUT", help="a .csv file, or a folder")
    add("--live", action="store_true", help="hear the file as a keyboard, with no look-ahead")
    add("--listener", metavar="NAME", help="what hears the key: default, profile, griffith, musact")
    add("--key", help='lock the key, such as "Eb major" or "f# minor"')


def run(args: Namespace) -> int:
    from dataclasses import replace

    from ...engine.analysis_table import analysis_table
    from ...engine.setups import open_setup
    from ...models.listening.listener import check_listener
    from ...models.listening.names import parse_key
    from ...score.files import load
    from ...score.table import write_table

    # A mistake in the options is said once, not for each file.
    check_listener(args.listener or "default")
    lock = {} if args.key is None else {"key_lock": parse_key(args.key)}
    also_read = []
    for name in args.files:
        with suppress(Refusal):  # it is reported in its turn
            also_read.append(open_setup(name).file)

    def analyse(source: Path, target: Path) -> None:
        setup = open_setup(source)
        score = replace(load(setup.file), drum_switches=setup.drum_switches)
        corrections = replace(setup.corrections, **lock)  # type: ignore[arg-type]
        table = analysis_table(score, args.listener or setup.listener, corrections, live=args.live)
        write_table(target, table)

    return for_each_input(args.files, args.output, (".csv",), analyse, also_read=also_read)

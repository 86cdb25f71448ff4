"""Add the missing voice to three, as the last track."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...score.errors import naming
from .batch import for_each_input


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="three voices, as tracks or in one track")
    add("--voice", required=True, choices=("soprano", "alto", "tenor", "bass"), help="to add")
    add("-o", "--output", required=True, metavar="OUT", help="a .mid file, or a folder")


def run(args: Namespace) -> int:
    from ...engine.exporting import MIDI_SUFFIXES
    from ...engine.harmonising import harmonise
    from ...score.files import load, save
    from ...score.performance import Performance

    def add_voice(source: Path, target: Path) -> None:
        score = load(source)
        with naming(source):
            harmonised = harmonise(score, args.voice)
        save(Performance.as_written(harmonised.score), target)

    return for_each_input(args.files, args.output, MIDI_SUFFIXES, add_voice)

"""Make a style from scores and someone's recordings of them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...score.errors import Refusal
from .batch import check_output
from .report import printable

MUSIC_SUFFIXES = (".mid", ".midi", ".xml", ".musicxml", ".mxl", ".wav")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="SCORE TAKE.mid", help="a score, then a recording of it")
    add("-o", "--output", required=True, metavar="STYLE", help="the style file, for --style")
    add(
        "--model",
        default="corrections",
        help="corrections to the pianist style (default), or a net of the 1992 paper: "
        "phrase or ecological",
    )
    add("--per-repeat", action="store_true", help="a net for each time through a repeat")


def run(args: Namespace) -> int:
    from ...engine.learning import learn
    from ...engine.styles import save_style

    output = Path(args.output)
    if len(args.files) % 2:
        raise Refusal(f"{args.files[-1]}: each score needs a recording after it")
    check_output(output, args.files)
    if output.suffix.lower() in MUSIC_SUFFIXES:
        raise Refusal(f"{output}: a style is a text file; give it a name that ends in .toml")
    pairs = list(zip(args.files[::2], args.files[1::2], strict=True))
    style, report = learn(pairs, name=output.stem, model=args.model, per_repeat=args.per_repeat)
    save_style(style, output)
    for line in report.splitlines():
        print(printable(line))
    return 0

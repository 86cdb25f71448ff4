"""List the styles."""

from argparse import ArgumentParser, Namespace

from ...score.errors import Refusal
from .report import printable, report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="print this style's file, to copy and edit")


def run(args: Namespace) -> int:
    from ...engine.documents import check_names
    from ...engine.styles import load_style, style_files

    files = style_files()
    if args.name:
        check_names("style", [args.name], files)
        load_style(args.name)
        print(files[args.name].read_text(encoding="utf-8-sig"), end="")
        return 0
    status = 0
    for name in files:
        try:
            print(printable(f"{name:{max(map(len, files))}}  {load_style(name).about}"))
        except Refusal as refusal:
            report(str(refusal))
            status = 1
    return status

"""List the styles, or suggest one for a piece."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...score.errors import Refusal
from .report import printable, report


def add_arguments(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("name", nargs="?", help="print this style's file, to copy and edit")
    either.add_argument(
        "--for", dest="piece", type=Path, metavar="FILE", help="suggest a style for this piece"
    )
    either.add_argument("--rules", action="store_true", help="list the rules that styles can use")


def run(args: Namespace) -> int:
    from ...engine.documents import check_names
    from ...engine.styles import load_style, style_files

    if args.piece:
        return _suggest(args.piece)
    if args.rules:
        return _list_rules()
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


def _list_rules() -> int:
    from ...rules.catalogue import RULES

    for name, rule in RULES.items():
        print(f"{name:{max(map(len, RULES))}}  {rule.about}")
    return 0


def _suggest(path: Path) -> int:
    from ...engine.analyser import analyse
    from ...engine.suggestion import suggest_style
    from ...score import load

    score = load(path)
    suggestion = suggest_style(score, analyse(score))
    print(*suggestion or ("pianist", "No type of music stands out; this is the default."), sep="  ")
    return 0

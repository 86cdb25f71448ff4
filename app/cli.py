"""The `agogic` command."""

import argparse
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ..score.errors import Refusal
from .commands.report import report

COMMANDS = (
    "gui",
    "play",
    "render",
    "live",
    "analyse",
    "learn",
    "improvise",
    "harmonise",
    "ports",
    "styles",
)
REFUSED, MISUSED, INTERRUPTED = 1, 2, 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        report(f"{message} (see {self.prog} --help)")
        sys.exit(MISUSED)


def build_parser(names: Sequence[str] = COMMANDS) -> Parser:
    parser = Parser(
        prog="agogic",
        description="Play flat music as a musician would. With no command, open the window.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        module = import_module(f".commands.{name}", __package__)
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments) or ["gui"]
    args = build_parser(words[:1] if words[0] in COMMANDS else COMMANDS).parse_args(words)
    # Ending as Ctrl-C does leaves no note down and no file half written.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return int(args.run(args))
    except Refusal as refusal:
        report(str(refusal))
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, before)

"""Open the window."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...score.errors import Refusal

SCREENS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="MIDI, MusicXML or a set-up"
    )


def run(args: Namespace) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, SCREENS)):  # Qt would abort
        raise Refusal("there is no screen for the window; `agogic play` and `render` need none")
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise Refusal(f"Qt needs the system libraries that the README lists: {error}") from error
    from ..window.launch import launch

    return launch(args.file)

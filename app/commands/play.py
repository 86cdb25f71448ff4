"""Play a piece, through the synthesizer or a MIDI port."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...engine.realtime.commands import Load, Play, SetInput
from .engine_options import Notices, add_input, add_output, open_output
from .options import add_performing, setup_for

if TYPE_CHECKING:
    from ...engine.controls import Controls
    from ...engine.plan import Plan

RING_S = 3.0


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="MIDI, MusicXML or a saved set-up")
    add_output(parser)
    add_input(parser, "a MIDI input whose learned knobs steer the piece")
    add_performing(parser)


def run(args: Namespace) -> int:
    def prepared() -> tuple[Plan, Controls]:
        from ...engine.pipeline import prepare_setup

        setup = setup_for(args.file, args)
        return prepare_setup(setup, steerable=bool(args.input)), setup.controls

    return play(prepared, args)


def play(prepared: Callable[[], tuple[Plan, Controls]], args: Namespace) -> int:
    """Play to the end. The engine starts, and loads its sound, while `prepared` is at work."""
    from ...engine.realtime.client import Engine

    with Engine() as engine:
        notices = Notices(engine)
        open_output(engine, args)
        if port := getattr(args, "input", None):
            engine.send(SetInput(port))
        engine.send(Load(*prepared()))
        notices.settled()
        engine.send(Play())
        for snapshot in notices.snapshots(refusing=True):
            if snapshot.ready and not snapshot.playing and not snapshot.position_q:
                break
        engine.close(RING_S)
    return 0

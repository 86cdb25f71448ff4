"""What the commands that play share: the choice of ports, and the engine's notices."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...engine.realtime.commands import VIRTUAL, Port, SendClock, SetOutput
from ...score.errors import Refusal
from .report import report
from .sound_options import add_sound, sound_choice

if TYPE_CHECKING:
    from ...engine.realtime.client import Engine
    from ...engine.realtime.snapshot import Snapshot


def add_output(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("output (default: the synthesizer)")
    add = group.add_mutually_exclusive_group().add_argument
    add("--out", type=_port, metavar="PORT", help="any part of a MIDI output's name")
    add(
        "--virtual-out",
        dest="out",
        action="store_const",
        const=VIRTUAL,
        help='make a port, "Agogic Out", for other programs to listen to',
    )
    group.add_argument(
        "--clock", action="store_true", help="send MIDI clock, with the rubato in it"
    )
    add_sound(parser)


def add_input(parser: ArgumentParser, about: str) -> None:
    add = parser.add_argument_group("input").add_mutually_exclusive_group().add_argument
    add("--in", dest="input", type=_port, metavar="PORT", help=about)
    add(
        "--virtual-in",
        dest="input",
        action="store_const",
        const=VIRTUAL,
        help='make a port, "Agogic In", for other programs to play into',
    )


def _port(name: str) -> Port:
    if not name:
        raise ValueError(name)
    return Port(name)


def open_output(engine: Engine, args: Namespace) -> None:
    engine.send(SetOutput(args.out or sound_choice(args), args.curve))
    engine.send(SendClock(args.clock))


class Notices:
    """Prints each of the engine's notices once."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._seen = engine, 0

    def settled(self) -> Snapshot:
        """Wait for the commands so far, and refuse if the engine did."""
        return self._read(self._engine.wait(), refusing=True)

    def snapshots(self, refusing: bool) -> Iterator[Snapshot]:
        snapshot = self._engine.snapshot
        while True:
            yield self._read(snapshot, refusing)
            snapshot = self._engine.next_snapshot(snapshot, 0.5)  # Windows sees Ctrl-C only then

    def _read(self, snapshot: Snapshot, refusing: bool) -> Snapshot:
        for notice in snapshot.notices:
            if notice.number > self._seen:
                self._seen = notice.number
                if notice.is_refusal and refusing:
                    raise Refusal(notice.text)
                report(notice.text)
        return snapshot

"""List the MIDI inputs and outputs."""

from argparse import ArgumentParser, Namespace

from .report import printable


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace) -> int:
    from ...engine.realtime.ports import Ports

    for heading, ports in ("Inputs", Ports("input")), ("Outputs", Ports("output")):
        print(f"{heading}:")
        for name in ports.names or ["(none)"]:
            print(f"  {printable(name)}")
    return 0

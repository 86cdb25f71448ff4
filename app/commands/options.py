"""The options that every performing command takes."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...engine.setups import Setup

AMOUNTS = {
    "tempo": "speed as a factor, from 0.25 to 4",
    "dynamics": "amount of dynamics, from 0 to 2",
    "rubato": "amount of rubato and note timing, from 0 to 2",
    "articulation": "amount of articulation, from 0 to 2",
    "pedal": "amount of sustain pedal, from 0 to 2",
    "balance": "from the rules alone (0) to the style's net (1)",
    "activity": "mood, from calm (-1) to active (1)",
    "valence": "mood, from negative (-1) to positive (1)",
}
CONTROL_NAMES = {"rubato": "timing"}  # `--timing` says where a rendered file holds the rubato


def add_performing(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("performance").add_argument
    add("--k", type=float, help="expression, from 0 (as written) to 9 (romantic); default 5")
    add("--style", metavar="NAME|FILE", help="default pianist; `agogic styles` lists them")
    add("--seed", type=int, metavar="N", help="play another take than the central one")
    add("--listener", metavar="NAME", help="what hears the key: default, profile, griffith, musact")
    for name, meaning in AMOUNTS.items():
        add(f"--{name}", type=float, metavar="X", help=meaning)


def setup_for(path: str | Path, args: Namespace) -> "Setup":
    """The set-up for a piece or in a set-up file, with the options that were given laid over it."""
    from ...engine.setups import open_setup

    setup = open_setup(path)
    given = {name: value for name, value in vars(args).items() if value is not None}
    moved = {
        CONTROL_NAMES.get(name, name): given[name] for name in ("k", *AMOUNTS) if name in given
    }
    chosen = {name: given[name] for name in ("style", "seed", "listener") if name in given}
    return replace(setup, controls=replace(setup.controls, **moved), **chosen)

"""What can be asked of the engine. Each command is a plain value for `Engine.send`."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from ..sound.choice import SoundChoice

if TYPE_CHECKING:
    from ..controls import Controls
    from ..plan import Plan
    from ..styles import Style

MAX_DELAY_S = 4.0


class Mode(StrEnum):
    """What the keyboard does."""

    OFF = "off"  # it only steers
    THROUGH = "through"
    CONDUCT_BEATS = "beat"
    CONDUCT_CHORDS = "chord"
    ECHO = "echo"

    @property
    def conducts(self) -> bool:
        return self in (Mode.CONDUCT_BEATS, Mode.CONDUCT_CHORDS)


@dataclass(frozen=True)
class Port:
    name: str  # as listed, or any part of that in any letter case


VIRTUAL = Port("")  # a port of our own, for other programs to connect to


class Command:
    pass


class Setting(Command):
    """A command that stays in force. The client repeats it to an engine that had to restart."""


@dataclass(frozen=True)
class SetOutput(Setting):
    to: Port | SoundChoice = field(default_factory=SoundChoice)
    curve: str = "linear"  # a port's velocity curve; a `SoundChoice` carries its own


@dataclass(frozen=True)
class SetInput(Setting):
    port: Port | None


@dataclass(frozen=True)
class Load(Setting):
    """A piece, stopped at its start. With `keep_place`, a new plan of the same notes plays on."""

    plan: Plan
    controls: Controls
    keep_place: bool = False


@dataclass(frozen=True)
class SetControls(Setting):
    """For the piece and the keyboard alike. Send as many as you like: the latest wins."""

    controls: Controls


@dataclass(frozen=True)
class SetLoop(Setting):
    span_q: tuple[float, float] | None


@dataclass(frozen=True)
class SetMode(Setting):
    mode: Mode


@dataclass(frozen=True)
class SetLive(Setting):
    """How the keyboard is heard and performed. Until this is sent, its notes pass unchanged."""

    style: Style
    listener: str = "default"
    key_lock: int | None = None
    delay_s: float = 0.0  # buys look-ahead in play-through; up to MAX_DELAY_S
    missing_voice: str | None = None  # soprano, alto, tenor or bass: added to the three played
    seed: int | None = None


@dataclass(frozen=True)
class SendClock(Setting):
    on: bool


@dataclass(frozen=True)
class SetKnobs(Setting):
    knobs: dict[str, str]  # by knob, the target that it moves


@dataclass(frozen=True)
class RecordTo(Setting):
    """Write what is heard to this MIDI file too, as it happens. An existing one is added to."""

    path: Path


@dataclass(frozen=True)
class Play(Command):
    pass


@dataclass(frozen=True)
class Pause(Command):
    pass


@dataclass(frozen=True)
class Stop(Command):
    """Pause, and go back to the start of the loop or the piece."""


@dataclass(frozen=True)
class Seek(Command):
    position_q: float


@dataclass(frozen=True)
class Panic(Command):
    """Pause, and silence every channel, whoever played on it."""


@dataclass(frozen=True)
class Receive(Command):
    """A message from the computer keyboard or the on-screen piano."""

    message: bytes


@dataclass(frozen=True)
class Tap(Command):
    """Conduct without a key, so with no say in the loudness."""


@dataclass(frozen=True)
class Learn(Command):
    """Give this target to the next knob, wheel or pedal that moves. None stops waiting."""

    target: str | None


@dataclass(frozen=True)
class Forget(Command):
    target: str

"""What the engine asks its client, as answering takes the whole pipeline."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ..realtime.commands import Command
from ..realtime.snapshot import LiveNote

if TYPE_CHECKING:
    from ...score.performance import Performance


@dataclass(frozen=True)
class Question:
    """How would the style play these notes?"""

    notes: tuple[LiveNote, ...]
    now_s: float
    is_whole: bool  # a finished phrase to echo, and not the latest stretch of a delayed stream
    pedals: tuple[tuple[float, bytes], ...] = ()


@dataclass(frozen=True)
class Echoed(Command):
    last_note: int  # the number of the phrase's last note
    performance: Performance


class Shading(NamedTuple):
    velocity: int
    offset_s: float = 0.0
    length: float = 1.0  # as a factor


@dataclass(frozen=True)
class Advice(Command):
    notes: Mapping[int, Shading]  # by number

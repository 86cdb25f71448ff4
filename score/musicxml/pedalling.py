"""Pedal marks as the times at which each pedal is down."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..tempo import TempoMap
from .unfolding import on_tick
from .written import Kind, Sign

DAMPING_S = 0.06  # in a change of pedal, the dampers need this long on the strings


class Press(NamedTuple):
    controller: int
    down_q: float  # as written
    up_q: float
    is_change: bool  # it follows straight on the last

    def played_down_q(self, tempo: TempoMap) -> float:
        wait_q = DAMPING_S / float(tempo.quarter_s_at(self.down_q)) if self.is_change else 0.0
        return on_tick(self.down_q + min(wait_q, (self.up_q - self.down_q) / 2))


def presses(signs: Sequence[Sign], end_q: float) -> Iterator[Press]:
    """A second "Ped." changes the pedal, and every pedal is lifted at the end."""
    marks = sorted((sign.at_q, int(sign.value)) for sign in signs if sign.kind is Kind.PEDAL)
    for controller in sorted({value for _, value in marks if value > 0}):
        own = {
            at_q: value > 0 for at_q, value in marks if abs(value) == controller and at_q < end_q
        }
        was_down = False
        for (at_q, is_down), next_q in zip(own.items(), [*list(own)[1:], end_q], strict=False):
            if is_down:
                yield Press(controller, at_q, next_q, was_down)
            was_down = is_down

"""The bars in playing order, laid end to end, and the time signatures that keep them bars."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..events import time_signature
from .repeats import playing_order
from .written import TICK_Q, Bar

ROUNDED_TUPLETS_Q = 0.04  # a bar this close to its signature is full
BEAT_UNITS = (1, 2, 4, 8, 16, 32, 64)  # that a MIDI signature can have


class PlayedBar(NamedTuple):
    written: int  # its index on the page
    at_q: float
    length_q: float
    meter: tuple[int, int] | None
    time_played: int  # from 1
    closes_section: bool


def lay_out(bars: Sequence[Bar]) -> list[PlayedBar]:
    meters, lengths_q, meter = [], [], None
    for bar in bars:
        meter = bar.meter or meter
        full_q = _full_q(meter or (4, 4))
        is_full = bar.length_q == 0 or abs(bar.length_q - full_q) < ROUNDED_TUPLETS_Q
        meters.append(meter)
        lengths_q.append(full_q if is_full else bar.length_q)
    played, times, at_q = [], [0] * len(bars), 0.0
    order = playing_order(bars)
    for i, following in zip(order, [*order[1:], 0], strict=False):
        times[i] += 1
        closes = bars[i].closes_section or bars[i].times > 0 or following <= i
        closes = closes or bars[following].starts_repeat
        played.append(PlayedBar(i, at_q, lengths_q[i], meters[i], times[i], closes))
        at_q += lengths_q[i]
    return played


def signatures(bars: Sequence[PlayedBar]) -> Iterator[tuple[float, bytes]]:
    """An upbeat or an irregular bar gets a signature of its own, as MIDI has no other way."""
    in_force, completes_last = None, False
    for bar, following in zip(bars, [*bars[1:], None], strict=False):
        if completes_last or bar.meter is None:
            completes_last = False
            continue
        missing_q = _full_q(bar.meter) - bar.length_q
        # One bar may be written as two, on either side of a repeat sign.
        completes_last = following is not None and abs(following.length_q - missing_q) < TICK_Q
        is_full = completes_last or following is None or abs(missing_q) < TICK_Q
        fitting = _fitting(_full_q(bar.meter) if is_full else bar.length_q, bar.meter[1])
        meter = fitting or in_force
        if meter and meter != in_force:
            yield bar.at_q, time_signature(*meter)
        in_force = fitting  # after a bar that fits none, the next signature starts the count afresh


def _full_q(meter: tuple[int, int]) -> float:
    return 4 * meter[0] / meter[1]


def _fitting(length_q: float, written_unit: int) -> tuple[int, int] | None:
    for unit in BEAT_UNITS:
        beats = round(length_q * unit / 4)
        fits = 0 < beats < 256 and abs(_full_q((beats, unit)) - length_q) < TICK_Q
        if fits and unit >= min(written_unit, BEAT_UNITS[-1]):
            return beats, unit
    return None

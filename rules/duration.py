"""Rules that sharpen or soften the contrast between long and short notes."""

import numpy as np

from ..score.arrays import Bools, Floats, kernel
from .line import Change, Line
from .rule import Scope, line_rule


def shortness(line: Line) -> Floats:
    """Most negative for notes of 200 ms, and 0 for rests and for notes over 600 ms."""
    return line.is_note * np.interp(line.ioi_ms, (30, 200, 400, 600), (0, -11, -7, 0))


def is_short_of_two_to_one(line: Line) -> Bools:
    """The short note of a long-short pair in the ratio 2:1, with a longer note to follow."""
    written = line.written_ms
    between_notes = ~np.isnan(line.approach + line.interval)
    half = np.round(2 * written) == np.round(line.before(written))
    found: Bools = between_notes & half & (line.after(written) > written) & (line.ioi_ms < 1000)
    return found


def in_two_to_one(line: Line) -> Bools:
    short = is_short_of_two_to_one(line)
    return short | line.next_is(short)


@line_rule(Scope.BOTH, future="2 events")
def duration_contrast(line: Line, k: float) -> Change:
    """Short notes are shorter and softer still."""
    amount = k * shortness(line) * ~in_two_to_one(line)
    return Change(ioi_ms=1.5 * amount, level_db=0.075 * amount)


@line_rule(Scope.TUTTI, future="2 events")
def double_duration(line: Line, k: float) -> Change:
    """Long-short pairs in the ratio 2:1 are evened out a little."""
    return line.taken_from_previous(0.12 * k * line.written_ms * is_short_of_two_to_one(line))


@line_rule(Scope.TUTTI, future="2 events")
def social_duration_care(line: Line, k: float) -> Change:
    """A very short note among longer ones borrows time, so that it can be heard."""
    ioi_ms = line.ioi_ms.copy()
    _lend_to_short_notes(ioi_ms, ~np.isnan(line.interval) & ~line.is_first, 10.0 * k)
    return Change(ioi_ms=ioi_ms - line.ioi_ms)


@kernel
def _lend_to_short_notes(ioi_ms: np.ndarray, may_borrow: Bools, loan_ms: float) -> None:
    for i in range(len(ioi_ms)):
        if may_borrow[i] and ioi_ms[i] < min(100.0, ioi_ms[i - 1], ioi_ms[i + 1]):
            ioi_ms[i] += loan_ms
            ioi_ms[i - 1] -= loan_ms

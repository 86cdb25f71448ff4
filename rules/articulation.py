"""Rules for the silence, or the overlap, between one note and the next."""

import numpy as np

from ..score.arrays import Bools, Floats
from .duration import shortness
from .line import Change, Line, is_leap
from .rule import Scope, line_rule


def _set(line: Line, where: Bools, off_ms: Floats | float) -> Change:
    return Change(off_ms=np.where(where, np.round(off_ms) - line.off_ms, 0))


@line_rule(Scope.VOICES, future="the note's own length")
def overall_articulation(line: Line, k: float) -> Change:
    """All but the shortest notes are detached."""
    return Change(
        off_ms=0.25 * k * line.ioi_ms * (line.is_note & (line.ioi_ms > 100) & ~line.is_last)
    )


@line_rule(Scope.VOICES, future="1 event")
def repetition_articulation(line: Line, k: float) -> Change:
    """A short silence parts repeated notes."""
    return _set(line, line.interval == 0, 35 * k)


@line_rule(Scope.VOICES, future="1 event")
def leap_articulation(line: Line, k: float) -> Change:
    """A short silence parts the notes of a leap, longer for a wider one."""
    off_ms = 8 * k * np.minimum(np.abs(line.interval), 9) * (0.25 + line.ioi_ms / 2000)
    return _set(line, is_leap(line.interval) & (line.ioi_ms > 100) & (line.off_ms == 0), off_ms)


@line_rule(Scope.VOICES, future="1 event")
def duration_contrast_articulation(line: Line, k: float) -> Change:
    """Short notes are detached, unless they are slurred or repeated."""
    repeated = np.where(np.isnan(line.interval), line.approach, line.interval) == 0
    return Change(off_ms=-4.5 * k * shortness(line) * ~(line.slurred | line.staccato | repeated))


@line_rule(Scope.VOICES, future="the note's own length", needs=("marks",), piano=True)
def score_staccato(line: Line, k: float) -> Change:
    """Notes marked staccato are as short as pianists play them."""
    amount = 0.3111 + 0.6889 * k if k <= 1 else 0.9675 + 0.0325 * k
    return Change(off_ms=0.665 * amount * line.ioi_ms * line.staccato)


@line_rule(Scope.VOICES, future="1 event", needs=("marks",), piano=True)
def score_legato(line: Line, k: float) -> Change:
    """Slurred notes overlap, as under a pianist's fingers."""
    if k <= 1:
        percent = 11.315 + 5.8533 * k - (0.0066 + 0.0043 * k) * line.ioi_ms
    else:
        percent = 16.063 + 1.105 * k - (0.011 - 0.00005 * k) * line.ioi_ms
    joined = line.slurred & (np.abs(line.interval) > 0)
    return Change(off_ms=-line.ioi_ms * percent / 100 * joined)

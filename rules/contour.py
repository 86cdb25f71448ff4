"""Rules that follow the rise and fall of a melody."""

from typing import TypeVar

import numpy as np

from ..score.arrays import Floats
from .line import Change, Line, is_leap
from .rule import Scope, line_rule

Amount = TypeVar("Amount", float, Floats)  # of one live note, or of all the notes of a score


def high_loud_db(over_mean: Amount) -> Amount:
    return over_mean / 4  # 3 dB an octave


@line_rule(Scope.VOICES, future="the whole voice, for its mean pitch", live=True)
def high_loud(line: Line, k: float) -> Change:
    """Higher notes are louder, as a singer's are."""
    over_mean = line.pitch - line.voice_mean(line.pitch, line.is_note)
    return Change(level_db=k * high_loud_db(np.where(line.is_note, over_mean, 0)))


@line_rule(Scope.TUTTI, future="2 events")
def faster_uphill(line: Line, k: float) -> Change:
    """Rising runs press on a little."""
    rises = line.interval > 0
    return Change(ioi_ms=-2.0 * k * (rises & (line.next_is(rises) | line.previous_is(rises))))


def leap_that_counts(line: Line) -> Floats:
    """The leap that reaches each note, or 0: none into a phrase, to the end or within a zigzag."""
    came, goes, then = line.approach, line.interval, line.after(line.interval)
    zigzag = is_leap(goes) & is_leap(then) & (came * goes < 0) & (goes * then < 0)
    counts = is_leap(came) & ~zigzag & ~line.is_last & ~line.phrase_starts.any(axis=1)
    return np.where(counts, came, 0)


@line_rule(Scope.TUTTI, future="3 events")
def leap_tone_duration(line: Line, k: float) -> Change:
    """The upper note of a leap takes time from the lower."""
    leap = leap_that_counts(line)
    size = k * np.sqrt(np.abs(leap))
    start_ms = size * np.where(leap > 0, -4.2, 2.4)
    return Change(ioi_ms=4.2 * size * np.sign(leap) + line.after(start_ms, fill=0))

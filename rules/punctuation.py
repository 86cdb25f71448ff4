"""Commas after the small units of a melody. A weight of NaN means that a note holds none."""

import numpy as np

from ..score.analysis import MAJOR
from ..score.arrays import Bools, Floats
from .line import Change, Line, is_leap, is_step
from .rule import Scope, line_rule

# Appoggiaturas and their resolutions, in semitones above the chord's root
RISING = ((11, 0), (6, 7), (3, 4), (2, 4), (2, 3))
RISING_IN_MAJOR = ((9, 10),)
FALLING = ((1, 0), (2, 0), (7, 0), (9, 7), (8, 7), (5, 3), (5, 4))


@line_rule(Scope.BOTH, future="4 events, and two means over the whole voice")
def punctuation(line: Line, k: float) -> Change:
    """A comma follows each small unit of the melody."""
    pause_ms = k * np.interp(line.ioi_ms, (160, 640), (20, 60)) * commas(line)
    return Change(ioi_ms=0.45 * pause_ms, off_ms=pause_ms)


def commas(line: Line) -> Bools:
    resolves, long_note = _resolutions(line), _long_notes(line)
    passing = is_step(line.approach) & is_step(line.interval)
    weight = _added(
        np.where(line.is_note & line.next_is(~line.is_note), 10, np.nan),
        np.where(resolves & ~passing, 2, np.nan),
        _leaps(line),
        long_note,
    )
    before_an_end = line.next_is(line.is_note & ~line.next_is(line.is_note))
    short = line.ioi_ms < 0.6 * line.voice_mean(line.ioi_ms, np.ones(len(line), np.bool_))
    weight[before_an_end | short] = np.nan

    follows = _shorter_note_follows(line)
    weight = _added(weight, follows - np.minimum(follows, np.fmax(long_note, 0)))
    weight = np.where(line.next_is(resolves), np.where(weight < 4, np.nan, weight - 4), weight)
    weight[_weaker_repetitions(line, weight)] = np.nan
    strong = weight >= line.voice_mean(weight, ~np.isnan(weight)) / 2
    return strong & (weight > 0) & line.next_is(line.is_note)


def _added(*weights: Floats) -> Floats:
    total = weights[0]
    for more in weights[1:]:
        total = np.where(np.isnan(total + more), np.fmax(total, more), total + more)
    return total


def _resolutions(line: Line) -> Bools:
    move = 12 * np.roll(line.over_root, 1) + line.over_root

    def among(moves: tuple[tuple[int, int], ...]) -> Bools:
        table = np.zeros(144, np.bool_)
        table[[12 * start + end for start, end in moves]] = True
        return table.take(move)

    rising = among(RISING) | among(RISING_IN_MAJOR) & (line.chord_quality == MAJOR)
    found: Bools = ~line.new_chord & (
        (line.approach > 0) & rising | (line.approach < 0) & among(FALLING)
    )
    return found


def _leaps(line: Line) -> Floats:
    """A leap parts two units most clearly where the melody moves against it on both sides."""
    size, direction = np.abs(line.interval), np.sign(line.interval)
    a, b = direction * line.approach, direction * line.after(line.interval)
    a_back, b_back = (a >= -2) & (a <= 0), (b >= -2) & (b <= 0)
    b_step_on = (b == 1) | (b == 2)
    bases = (
        (10, (a < 0) & (size > np.round(-1.5 * a)) & (b < 0) & (size > np.round(-1.5 * b))),
        (9, a_back & (a < 0) & b_step_on | (a <= 0) & b_back),
        (5, a_back & (b <= 0) | (a < 0) & b_step_on),
        (4, (a > 0) & b_back),
        (3, (a >= 0) & (a <= 2) & (b >= 0) & ((b <= 2) | (2 * b < size))),
    )
    base = np.select([where for _, where in bases], [value for value, _ in bases], np.nan)
    d = line.ioi_ms
    around_ms = line.before(d, 2) + d + 2 * line.after(d) + line.after(d, 2)
    weight = np.round(1.2 * base * (0.175 * size - 0.4) * (4000 - around_ms) / 3000)
    return np.where(is_leap(line.interval), weight, np.nan)


def _long_notes(line: Line) -> Floats:
    n = line.written_ms
    before, after = line.before(n), line.after(n)
    longest = (n >= before) & (n >= line.before(n, 2)) & (n > after) & (n > line.after(n, 2))
    share = n / (before + n + after)
    inner = 13.65 * (0.78 + (share - 0.5) * (1.23 - 0.78) / (0.67 - 0.5))
    opening = line.is_note & ~line.previous_is(line.is_note) & (n > after)
    between_notes = ~np.isnan(line.approach + line.interval)
    return np.where(longest & between_notes, inner, np.where(opening, 5, np.nan))


def _shorter_note_follows(line: Line) -> Floats:
    n, after, then = line.written_ms, line.after(line.written_ms), line.after(line.written_ms, 2)
    applies = ~np.isnan(line.interval + line.after(line.interval)) & (after < n) & (after <= then)
    even = 2.25 * np.interp(line.ioi_ms / line.after(line.ioi_ms), (1, 4), (0, 2))
    return np.where(applies, np.where(after < then, 6, even), np.nan)


def _weaker_repetitions(line: Line, weight: Floats) -> Bools:
    """Pairs are judged from left to right, and a note that has lost meets no further rival."""
    repeated, next_weight = line.interval == 0, line.after(weight)
    stronger = repeated & (weight > next_weight)
    lost_to_earlier = line.previous_is(stronger & ((line.index - line.latest(~stronger)) % 2 == 1))
    weaker: Bools = lost_to_earlier | repeated & (weight <= next_weight)
    return weaker

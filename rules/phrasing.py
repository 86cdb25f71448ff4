"""Rules that shape phrases and the end of the piece."""

from collections.abc import Callable

import numpy as np

from ..score.analysis import MOTIF, PHRASE, SECTION, SUBPHRASE
from ..score.arrays import Floats, Ints
from .line import Change, Line
from .rule import Scope, line_rule

# From a line and each event's phrase, as its first and last events, to the time of the turn
Turn = Callable[[Line, Ints, Ints], Floats]

arch_rule = line_rule(Scope.TUTTI, future="to the phrase's end", needs=("phrases",), drums=True)


def turn_at(fraction: float) -> Turn:
    return lambda line, first, last: fraction * (line.onset_ms[last] - line.onset_ms[first])


def turn_on_third_event(line: Line, first: Ints, last: Ints) -> Floats:
    return line.onset_ms[np.minimum(first + 2, last)] - line.onset_ms[first]


def turn_near_end(line: Line, first: Ints, last: Ints) -> Floats:
    return np.maximum(line.onset_ms[last] - line.onset_ms[first] - 2500, 0)


def arch(
    line: Line,
    k: float,
    level: int,
    turn: Turn,
    *,
    power: float = 2,
    start: float = 1,
    ends_above: tuple[float, float] = (1, 1),
    last_note: float = 1,
) -> Change:
    """Slow and soft at a phrase's edges, quick and loud at its turn.

    `ends_above` deepens an end that also closes the level above, or the one above that. A doubtful
    phrase gets a shallower arch, since a wrong one is worse than none.
    """
    first, last = line.latest(line.starts(level)), line.soonest(line.ends(level) > 0)
    inside = (first >= line.first) & (last <= line.last) & (last[first] == last)
    first, last = np.where(inside, first, line.index), np.where(inside, last, line.index)
    t, end = line.onset_ms - line.onset_ms[first], line.onset_ms[last] - line.onset_ms[first]
    turn_ms = turn(line, first, last)

    closes_one, closes_two = line.ends(level - 1)[last] > 0, line.ends(level - 2)[last] > 0
    depth = np.where(closes_two, ends_above[1], np.where(closes_one, ends_above[0], 1))
    rising = t < turn_ms
    from_turn = np.abs(t - turn_ms) / np.maximum(np.where(rising, turn_ms, end - turn_ms), 1e-9)
    y = np.where(rising, 0.5 * start, depth) * from_turn**power * line.ends(level)[last]
    slowing = 0.2 * k * y * np.where(line.index == last, last_note, 1)
    return Change(ioi_ms=line.ioi_ms * slowing, level_db=-2 * k * y)


def ritardando(line: Line, k: float, level: int) -> Change:
    return arch(line, k, level, turn_near_end, power=3.5, start=0, ends_above=(1.5, 2))


@arch_rule
def phrase_arch_4(line: Line, k: float) -> Change:
    """Each section gathers speed and strength, then gives them back."""
    return arch(line, k, SECTION, turn_at(0.7), ends_above=(1.3, 1))


@arch_rule
def phrase_arch_5(line: Line, k: float) -> Change:
    """Each phrase gathers speed and strength, then gives them back."""
    return arch(line, k, PHRASE, turn_at(0.3), ends_above=(1.3, 1))


@arch_rule
def phrase_arch_6(line: Line, k: float) -> Change:
    """Each half-phrase gets under way at once and eases towards its end."""
    return arch(line, k, SUBPHRASE, turn_on_third_event, last_note=0.2)


@arch_rule
def phrase_arch_7(line: Line, k: float) -> Change:
    """Each motif has a small arch of its own."""
    return arch(line, k, MOTIF, turn_at(0.5), last_note=0.2)


@arch_rule
def phrase_ritardando_4(line: Line, k: float) -> Change:
    """Slow down and soften in the last seconds of a section."""
    return ritardando(line, k, SECTION)


@arch_rule
def phrase_ritardando_5(line: Line, k: float) -> Change:
    """Slow down and soften in the last seconds of a phrase."""
    return ritardando(line, k, PHRASE)


@arch_rule
def phrase_ritardando_6(line: Line, k: float) -> Change:
    """Slow down and soften at the end of a half-phrase."""
    return ritardando(line, k, SUBPHRASE)


@line_rule(Scope.TUTTI, future="none", needs=("phrases",))
def phrase_articulation(line: Line, k: float) -> Change:
    """A short silence after each phrase and half-phrase."""
    inner = ~line.is_first & ~line.is_last
    phrase, either = line.ends(PHRASE), np.maximum(line.ends(PHRASE), line.ends(SUBPHRASE))
    return Change(
        ioi_ms=k * (80 * line.is_last + 40 * phrase * inner),
        off_ms=np.round(80 * k) * either * inner,
    )


@line_rule(Scope.TUTTI, future="1.3 s, and the last onset", normalised=False, drums=True)
def final_ritard(line: Line, k: float) -> Change:
    """Come to rest at the end, as a runner does."""
    to_last_ms = line.onset_ms[line.last] - line.onset_ms
    slowing = ~line.is_last & (np.round(to_last_ms - line.written_ms, 3) < 1300 * abs(k))
    span_ms = np.maximum(line.voice_sum(line.written_ms * slowing), 1e-9)
    c = (1 + 3 * abs(k)) ** -3 - 1  # the tempo is (1 + c x) ** (1/3), for x from 0 to 1

    def elapsed_ms(left_ms: Floats) -> Floats:
        x = np.clip(1 - left_ms / span_ms, 0, 1)
        return span_ms * 1.5 * ((1 + c * x) ** (2 / 3) - 1) / c

    taken_ms = elapsed_ms(to_last_ms - line.written_ms) - elapsed_ms(to_last_ms)
    stretch = np.where(slowing & (taken_ms > 0), taken_ms / line.written_ms, 1)
    if k > 0:
        ioi_ms = line.ioi_ms * stretch
        previous_ms = line.before(ioi_ms)
        last_ms = np.where(1.25 * ioi_ms < previous_ms, 1.25 * previous_ms, ioi_ms)
    else:
        ioi_ms = np.where(slowing, np.maximum(line.ioi_ms / stretch, 5), line.ioi_ms)
        last_ms = ioi_ms * line.before(ioi_ms / line.written_ms, fill=1)
    return Change(ioi_ms=np.where(line.is_last, last_ms, ioi_ms) - line.ioi_ms)

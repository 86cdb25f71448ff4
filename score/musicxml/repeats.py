"""The order in which the bars are played: repeats, endings, da capo and dal segno."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from ..errors import Refusal
from ..limits import MAX_NOTES
from .written import Bar


def playing_order(bars: Sequence[Bar]) -> list[int]:
    """After a da capo or dal segno, what has been repeated once is played straight through."""
    endings = _endings(bars)
    start_of, times = _repeated_sections(bars, endings)
    time_through = dict.fromkeys(times, 1)
    leaps = _leaps(bars)
    order: list[int] = []
    i, has_returned, looping = 0, False, False
    for _ in range(MAX_NOTES):
        if i >= len(bars):
            return order
        bar, start = bars[i], start_of.get(i, -1)
        if endings[i] and not looping and time_through[start] not in endings[i]:
            i += 1
            continue
        order.append(i)
        looping = bar.times > 0 and time_through[start] < times[start]
        if looping:
            time_through[start] += 1
            time_through.update({inner: 1 for inner in range(start + 1, i + 1) if inner in times})
            i = start
        elif i in leaps and (leaps[i] <= i or has_returned):
            if endings[i]:  # a da capo in a first ending leads to the second
                time_through[start] = min(time_through[start] + 1, times[start])
            i, has_returned = leaps.pop(i), True
        else:
            i += 1
    raise Refusal(f"its repeats make more than the limit of {MAX_NOTES:,} bars")


def _endings(bars: Sequence[Bar]) -> list[frozenset[int]]:
    """For each bar, the times through on which it is played; empty outside endings."""
    endings: list[frozenset[int]] = [frozenset()] * len(bars)
    starts = [i for i, bar in enumerate(bars) if bar.ending]
    for first, following in pairwise([*starts, len(bars)]):
        span = range(first, following)
        repeat = next((i for i in span if bars[i].times), None)
        bracket = next((i for i in span if bars[i].closes_ending), first)
        # A bracket is often drawn shorter than its ending, which runs on to the repeat sign.
        runs_on = repeat is not None and not any(b.starts_repeat for b in bars[first : repeat + 1])
        leads_on = following < len(bars) and repeat == following - 1
        is_first = 1 in bars[first].ending
        if (
            repeat is not None
            and runs_on
            and (is_first or (leads_on and _is_later(bars[following])))
        ):
            bracket = repeat
        endings[first : bracket + 1] = [bars[first].ending] * (bracket + 1 - first)
    for run in [list(same) for _, same in groupby(range(len(bars)), lambda i: bool(endings[i]))]:
        leads_back = (bars[i].times or bars[i].jumps.keys() & {"dacapo", "dalsegno"} for i in run)
        if 1 not in endings[run[0]] or not any(leads_back):  # or some would never be played
            endings[run[0] : run[-1] + 1] = [frozenset()] * len(run)
    return endings


def _is_later(bar: Bar) -> bool:
    return 1 not in bar.ending


def _repeated_sections(
    bars: Sequence[Bar], endings: list[frozenset[int]]
) -> tuple[dict[int, int], dict[int, int]]:
    """Where the section of each repeat sign or ending starts, and how often each is played."""
    start_of: dict[int, int] = {}
    times: dict[int, int] = {}
    opened: list[int] = []
    after_last = start = 0  # a repeat with no opening sign goes back to the end of the one before
    for i, bar in enumerate(bars):
        if bar.starts_repeat:
            opened.append(i)
        if not (bar.times or endings[i]):
            continue
        goes_on = i > 0 and endings[i] and endings[i - 1] and _is_later(bar)
        if not goes_on:
            start = opened.pop() if opened else after_last
        start_of[i], after_last = start, i + 1
        needed = max(endings[i], default=0) + (bar.times > 0)
        times[start] = max(times.get(start, 1), bar.times, needed)
    return start_of, times


def _leaps(bars: Sequence[Bar]) -> dict[int, int]:
    """Where to go from the end of a bar. A leap forwards is taken only after one backwards."""
    marked: dict[str, list[int]] = {}
    labelled: dict[tuple[str, str], int] = {}
    for i, bar in enumerate(bars):
        for name, label in bar.jumps.items():
            marked.setdefault(name, []).append(i)
            labelled[name, label] = i
    codas = marked.get("coda", [])
    leaps = dict.fromkeys(marked.get("fine", []), len(bars))
    if "tocoda" not in marked and len(codas) == 2:  # the sign alone, at both ends of the leap
        leaps[codas[0]] = codas[1]
    for i in marked.get("tocoda", []) if codas else []:
        label = bars[i].jumps["tocoda"]
        coda = labelled.get(("coda", label), codas[-1]) if label else codas[-1]
        if coda > i:
            leaps[i] = coda
    for i in marked.get("dalsegno", []):
        segno = labelled.get(("segno", bars[i].jumps["dalsegno"]), marked.get("segno", [0])[0])
        leaps[i] = min(segno, i)
    return leaps | dict.fromkeys(marked.get("dacapo", []), 0)

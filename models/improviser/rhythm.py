"""New rhythms for a theme's bars, made from its own."""

from itertools import pairwise

import numpy as np

from ...score.arrays import Floats
from .entropy import choose

NEIGHBOURS = 8  # bars on each side that may lend their rhythm
OWN_ODDS, BORROWED_ODDS, CHANGED_ODDS = 1.0, 0.3, 0.2
SHORTEST_DIVIDED_Q = 0.9  # eighths stay whole, so that no tempo becomes too quick
SAME_Q = 0.02
CAUTION = 0.7  # the rhythm is what makes a variation known, so it gets less of the entropy


def vary_rhythm(
    onset_q: Floats,
    duration_q: Floats,
    bar_lines_q: Floats,
    entropy: float,
    dice: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Onsets and durations. Empty bars and the last bar stay as they are."""
    notes = np.c_[onset_q, duration_q]
    first = np.searchsorted(onset_q, bar_lines_q - SAME_Q)
    bars = [notes[a:b] for a, b in pairwise(first)]
    bar_q = np.diff(bar_lines_q)
    played = [i for i, bar in enumerate(bars) if len(bar)]
    varied = [bars[i] for i in played]
    for nth, i in enumerate(played[:-1]):
        near = played[max(nth - NEIGHBOURS, 0) : nth + NEIGHBOURS + 1]
        lenders = [j for j in near if j not in (i, played[-1]) and bar_q[j] == bar_q[i]]
        choices = [(bars[i], OWN_ODDS)]
        choices += [(bar, CHANGED_ODDS) for bar in _changed(bars[i], bar_lines_q[i + 1])]
        choices += [
            (bars[j] + (bar_lines_q[i] - bar_lines_q[j], 0), BORROWED_ODDS) for j in lenders
        ]
        # A bar may not come in sooner than the theme does: what is before is a rest, or a tie.
        distinct = {
            np.rint(bar[:, 0] / SAME_Q).tobytes(): (bar, odds)
            for bar, odds in reversed(choices)
            if bar[0, 0] > bars[i][0, 0] - SAME_Q
        }
        rhythms, odds = zip(*distinct.values(), strict=True)
        varied[nth] = rhythms[choose(np.array(odds), CAUTION * entropy, dice)]

    new_onset_q, new_duration_q = np.concatenate(varied).T
    if entropy > 0:
        room_q = np.diff(new_onset_q, append=np.inf)
        new_duration_q = np.minimum(new_duration_q, room_q)
    return new_onset_q, new_duration_q


def _changed(bar: Floats, end_q: float) -> list[Floats]:
    """The bar with its longest note divided, and with its shortest tied to the one before."""
    changed = []
    gaps_q = np.r_[np.diff(bar[:, 0]), min(np.rint(2 * bar[-1, 1]) / 2, end_q - bar[-1, 0])]
    longest = int(gaps_q.argmax())
    eighths = round(2 * gaps_q[longest])
    if gaps_q[longest] > SHORTEST_DIVIDED_Q:
        # A dotted note divides two to one, which keeps to the beat in simple and compound time.
        head_q = eighths / 3 if eighths % 3 == 0 else eighths // 2 / 2
        at_q, length_q = bar[longest]
        halves = [(at_q, min(head_q, length_q)), (at_q + head_q, gaps_q[longest] - head_q)]
        changed.append(np.r_[bar[:longest], halves, bar[longest + 1 :]])
    if len(bar) > 1:
        weakest = 1 + int(gaps_q[1:].argmin())
        tied = np.delete(bar, weakest, axis=0)
        tied[weakest - 1, 1] = bar[weakest].sum() - bar[weakest - 1, 0]
        changed.append(tied)
    return changed

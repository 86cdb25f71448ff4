"""The foot, and how long the fingers must stay down for the lines to hold together."""

from typing import NamedTuple

import numpy as np

from ...score.analysis import Analysis
from ...score.arrays import Bools, Floats, kernel
from ...score.marks import Mark
from .answers import Answers, chance
from .columns import Spans, following, previous, running_totals
from .outline import Outline

STEADY_S = 0.2  # the wish is averaged over this long either way, so that the foot does not flutter
QUICKEST_CHANGE_S = 0.25
DUE = 0.6  # the chances of a change add up from onset to onset, and one is due at this sum
CAUGHT_S = 0.09  # a key that is held this long after a change is caught by the pedal
JOINED_RANGE = (0.45, 0.7)  # the chances between which a note goes from detached to legato


class Pedalling(NamedTuple):
    wish: Floats
    changes: Bools


def plan_pedal(answers: Answers, outline: Outline, analysis: Analysis) -> Pedalling:
    score, onsets = outline.score, outline.score.onsets
    near = Spans(onsets.at_s, STEADY_S)
    wish = near.around(running_totals(chance(answers["pedal"]))) / (near.last - near.first)
    likely = chance(answers["pedal change"])
    root = analysis.harmony.chord_root[outline.rows[outline.top]]
    bass = np.logical_or.reduceat(analysis.voices.is_bass[outline.rows], onsets.first_note)
    needed = (root != previous(root)) & bass
    if score.marks is not None:
        wish[score.marks.has(Mark.PEDAL)[outline.bottom]] = 1.0
        needed |= np.logical_or.reduceat(score.marks.has(Mark.PEDAL_START), onsets.first_note)
    likely[needed] = 1.0
    changes = np.zeros(len(onsets), np.bool_)
    _choose_changes(likely, following(likely), onsets.at_s, changes)
    return Pedalling(wish, changes)


@kernel
def _choose_changes(likely: Floats, next_likely: Floats, at_s: Floats, changes: Bools) -> None:
    total, last_s = 0.0, -np.inf
    for i in range(len(likely)):
        total += likely[i]
        is_best = likely[i] >= next_likely[i] or likely[i] >= DUE
        if likely[i] == 1 or (total >= DUE and is_best and at_s[i] - last_s >= QUICKEST_CHANGE_S):
            changes[i], total, last_s = True, 0.0, at_s[i]


def key_lengths(
    length: Floats, answers: Answers, outline: Outline, pedal: Pedalling
) -> tuple[Floats, Floats]:
    """Log lengths with our pedal and without it. A legato note sounds to its end in both."""
    onsets = outline.score.onsets
    legato = np.interp(chance(answers["joined"]), JOINED_RANGE, (0.0, 1.0))
    is_last = outline.release == len(onsets)
    legato[is_last] = 1.0
    dry = np.minimum(length, 0.0) * (1 - legato)

    # The key may rise once the pedal that lasts to the note's end has gone down.
    down = pedal.wish > 0.5
    pressed = down & (pedal.changes | ~np.r_[False, down[:-1]])
    pressed_s = np.maximum.accumulate(np.where(pressed, onsets.at_s, -np.inf))
    wait_s = pressed_s[outline.release - 1] + CAUGHT_S - outline.score.onset_s
    needed = np.log(np.clip(wait_s / outline.duration_s, 1e-3, 1.0))
    needed[~down[outline.release - 1] | is_last] = 0.0
    return length + legato * np.maximum(needed - length, 0.0), dry

"""From a net's wish for the sustain pedal to the movements of the foot."""

import numpy as np

from ..score.arrays import Bools, Floats, Ints
from ..score.events import CONTROL, PEDAL_DOWN, SUSTAIN, Events
from ..score.score import Score
from .plan import Plan
from .weighting import Weight, Weighting

CATCH_S = 0.06  # the foot goes down this long after the strike, once the old notes are damped
BEFORE_A_MARK_Q = 0.01  # our foot is off this long before a written pedal mark
# The foot goes as deep as the wish is strong. A weak wish lets the dampers brush the strings, and a
# granted one lifts them clear, so an instrument that knows only down and up hears just that.
LIGHT_WISHES, LIGHT_DEPTHS = (0.1, 0.5), (0, 48)
FIRM_WISHES, FIRM_DEPTHS = (0.5, 0.85), (80, 127)
DEPTH_STEP = 16  # smaller moves would only clutter a DAW's lane


def sustain_pedal(
    plan: Plan, weighting: Weighting, onset_q: Floats, quarter_s: Floats
) -> tuple[Events, Bools]:
    """The pedal's events, and the notes that may be released early because they can rely on it."""
    score, onsets = plan.score, plan.score.onsets
    may_pedal = plan.restraints.may_pedal & (weighting.part_amount > 0) & weighting.audible
    wishes = [(s.deviations, w) for s, w in weighting.shares if s.deviations.pedal is not None]
    if not wishes or not may_pedal.any():
        return Events.of(), np.zeros_like(may_pedal)
    deviations, weight = wishes[0]
    assert deviations.pedal is not None
    habit = plan.style.learned.get("pedal", 1.0)
    amount = np.maximum(weight * weighting.values["pedal"] * habit, 0.0)
    marked = _under_pedal_marks(score)
    down = (deviations.pedal > 0.5**amount) & ~marked
    depth = _depth(deviations.pedal, amount, down) * ~marked
    clears = marked if deviations.pedal_change is None else marked | (deviations.pedal_change > 0.5)
    as_struck = np.minimum(np.r_[0, depth[:-1]], depth) * ~clears

    # Up with the first note of the new chord, so that nothing of the old one sounds under it.
    first_q = np.minimum.reduceat(onset_q, onsets.first_note)
    last_q = np.maximum(np.maximum.reduceat(onset_q, onsets.first_note), onsets.at_q)
    lift_q = np.where(marked, np.minimum(first_q, onsets.at_q - BEFORE_A_MARK_Q), first_q)
    end_q = max(score.end_q, last_q[-1] + BEFORE_A_MARK_Q)
    room_q = np.r_[lift_q[1:], end_q] - last_q
    press_q = last_q + np.minimum(CATCH_S / quarter_s[onsets.first_note], 0.6 * room_q)
    values = np.append(np.c_[as_struck, depth], 0)
    moves = np.diff(values, prepend=0) != 0
    at_q = np.maximum.accumulate(np.append(np.c_[lift_q, press_q], end_q)[moves])

    channels, first = np.unique(score.notes.channel[may_pedal], return_index=True)
    events = [
        Events.channel_messages(at_q, track, CONTROL | channel, SUSTAIN, values[moves])
        for channel, track in zip(channels, score.notes.track[may_pedal][first], strict=True)
    ]
    # The net chose its key lengths for the pedal that it wished for.
    withheld = (deviations.pedal > 0.5) & ~down & ~marked | (amount <= 0)
    return events[0].merged(*events[1:]), may_pedal & ~_sounds_during(score, withheld)


def _depth(wish: Floats, amount: Weight, down: Bools) -> Ints:
    """The controller's value after each onset."""
    strength = np.where(amount > 0, wish ** (1 / np.maximum(amount, 1e-3)), 0.0)
    light = np.interp(strength, LIGHT_WISHES, LIGHT_DEPTHS)
    firm = np.interp(strength, FIRM_WISHES, FIRM_DEPTHS)
    steps = np.rint(np.where(down, firm, light) / DEPTH_STEP).astype(np.int64)
    return np.minimum(steps * DEPTH_STEP, 127)


def _under_pedal_marks(score: Score) -> Bools:
    """The onsets after which a score's own pedal is down or moves."""
    at_q, written = score.onsets.at_q + 1e-6, score.events.is_control(SUSTAIN)
    if score.marks is None or not written.any():
        return np.zeros(len(at_q), np.bool_)
    moves_q = score.events.at_q[written]
    passed = np.searchsorted(moves_q, at_q)
    is_down = np.r_[False, score.events.data2[written] >= PEDAL_DOWN][passed]
    marked: Bools = is_down | (np.searchsorted(moves_q, np.r_[at_q[1:] - 2e-6, np.inf]) > passed)
    return marked


def _sounds_during(score: Score, chosen: Bools) -> Bools:
    """The notes that are written to sound at any of the chosen onsets."""
    onsets = score.onsets
    if not chosen.any():
        return np.zeros(len(score.notes), np.bool_)
    so_far = np.r_[0, np.cumsum(chosen)]
    ended = np.maximum(np.searchsorted(onsets.at_q, score.notes.end_q - 1e-6), onsets.of_note + 1)
    during: Bools = so_far[ended] > so_far[onsets.of_note]
    return during

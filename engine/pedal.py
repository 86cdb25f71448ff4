"""From a net's wish for the sustain pedal to the movements of the foot."""

import numpy as np

from ..score.arrays import Bools, Floats
from ..score.events import CONTROL, SUSTAIN, Events
from .plan import Plan
from .weighting import Weighting

CATCH_S = 0.06  # the foot goes down this long after the strike, once the old notes are damped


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
    amount = np.maximum(weight * weighting.values["pedal"], 0.0)
    down = deviations.pedal > 0.5**amount
    was_down = np.r_[False, down[:-1]]
    clears = False if deviations.pedal_change is None else deviations.pedal_change > 0.5
    lifts, presses = was_down & (clears | ~down), down & (clears | ~was_down)

    struck_q = np.maximum.reduceat(onset_q, onsets.first_note)
    room_q = np.diff(struck_q, append=max(score.end_q, struck_q[-1]))
    press_q = struck_q + np.minimum(CATCH_S / quarter_s[onsets.first_note], room_q / 2)
    last_q = [max(score.end_q, press_q[-1])] if down[-1] else []
    at_q = np.r_[struck_q[lifts], press_q[presses], last_q]
    values = np.repeat([0, 127, 0], [lifts.sum(), presses.sum(), len(last_q)])
    order = np.argsort(at_q, kind="stable")

    channels, first = np.unique(score.notes.channel[may_pedal], return_index=True)
    events = [
        Events.channel_messages(at_q[order], track, CONTROL | channel, SUSTAIN, values[order])
        for channel, track in zip(channels, score.notes.track[may_pedal][first], strict=True)
    ]
    relies = (down | (deviations.pedal <= 0.5)) & (amount > 0)
    return events[0].merged(*events[1:]), may_pedal & relies[onsets.of_note]

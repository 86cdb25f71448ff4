"""Held notes of winds, strings and voices, swelling and fading on controller 11."""

from collections.abc import Iterator

import numpy as np

from ..score.arrays import Bools, Floats, last_at_or_before
from ..score.events import CONTROL, EXPRESSION, Events
from .plan import Plan
from .weighting import Weighting

# How much of the swell's depth the level lies below its peak, along the note.
SHAPE = ((0.0, 0.2, 0.4, 0.7, 1.0), (0.5, 0.12, 0.0, 0.3, 1.0))
STEP_S = 0.04
MOST_STEPS = 32
DEEPEST_DB = 18.0
DB_PER_DECADE = 40.0  # General MIDI's law for volume and expression
RESTORED_AFTER_S = 1.0  # when the last note's sound has died


def swell_events(
    plan: Plan, weighting: Weighting, onset_q: Floats, release_q: Floats, quarter_s: Floats
) -> Iterator[Events]:
    """One curve for each channel that may swell."""
    if not plan.restraints.may_swell.any():
        return
    depth_db = np.clip(weighting.total("swell_db"), 0.0, DEEPEST_DB)
    swells = plan.restraints.may_swell & weighting.audible
    for channel in np.unique(plan.score.notes.channel[swells & (depth_db > 0)]):
        own = swells & (plan.score.notes.channel == channel)
        yield _curve(plan, own, depth_db[own], onset_q[own], release_q[own], quarter_s[own])


def _curve(
    plan: Plan, own: Bools, depth_db: Floats, onset_q: Floats, release_q: Floats, quarter_s: Floats
) -> Events:
    """The channel has one controller, so it swells from each of its chords to the next."""
    score, first_note = plan.score, own.argmax()
    chords = np.flatnonzero(np.diff(score.onsets.of_note[own], prepend=-1))
    start_q = np.minimum.reduceat(onset_q, chords)
    held_until_q = np.maximum.accumulate(np.maximum.reduceat(release_q, chords))
    span_q = np.minimum(held_until_q, np.r_[start_q[1:], np.inf]) - start_q
    depth_db = np.minimum.reduceat(depth_db, chords)

    steps = np.clip(span_q * quarter_s[chords] / STEP_S, 1, MOST_STEPS).astype(np.int64)
    chord = np.repeat(np.arange(len(chords)), steps)
    along = (np.arange(len(chord)) - (np.cumsum(steps) - steps)[chord]) / steps[chord]
    at_q = start_q[chord] + along * span_q[chord]
    at_q = np.r_[at_q, held_until_q[-1] + RESTORED_AFTER_S / quarter_s[-1]]
    level_db = np.r_[-depth_db[chord] * np.interp(along, *SHAPE), 0.0]

    # A level that the file sets is the peak.
    channel, events = score.notes.channel[first_note], score.events
    stated = events.is_control(EXPRESSION) & (events.channel == channel)
    peak = np.r_[127, events.data2[stated]][
        last_at_or_before(np.r_[0.0, events.at_q[stated]], at_q)
    ]
    values = np.rint(peak * 10 ** (level_db / DB_PER_DECADE)).astype(np.int64)
    moves = np.diff(values, prepend=-1) != 0
    track = score.notes.track[first_note]
    return Events.channel_messages(at_q[moves], track, CONTROL | channel, EXPRESSION, values[moves])

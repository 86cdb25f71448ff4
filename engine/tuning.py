"""Intonation as pitch bend."""

from collections.abc import Iterator

import numpy as np

from ..score.arrays import Floats
from ..score.events import BEND, Events
from .plan import Plan
from .weighting import Weighting

CENTRE = 8192
DATA_ENTRY, PARAMETER_CONTROLLERS = 6, (98, 99, 100, 101)
BEND_RANGE_PARAMETER = {100: 0, 101: 0}
DEFAULT_RANGE_SEMITONES = 2


def tuning_events(
    plan: Plan, weighting: Weighting, onset_q: Floats, release_q: Floats
) -> Iterator[Events]:
    """For each channel that may bend: a bend just before each strike, and the centre at the end.

    A note that glides gets a further bend for each cent.
    """
    if not plan.restraints.may_bend.any():
        return
    notes, cents = plan.score.notes, weighting.total("cents")
    bends = plan.restraints.may_bend & weighting.audible
    glide = weighting.total("glide_cents")
    for channel in np.unique(notes.channel[bends & ((cents != 0) | (glide != 0))]):
        own = np.flatnonzero(bends & (notes.channel == channel))
        own = own[np.argsort(onset_q[own], kind="stable")]
        steps = 1 + np.abs(glide[own]).astype(np.int64)
        note = np.repeat(own, steps)
        along = (np.arange(len(note)) - np.repeat(np.cumsum(steps) - steps, steps)) / np.repeat(
            steps, steps
        )
        until_q = np.minimum(release_q[own], np.r_[onset_q[own[1:]], np.inf])
        at_q = onset_q[note] + along * np.repeat(until_q - onset_q[own], steps)
        share = np.r_[cents[note] + along * glide[note], 0.0] / (
            100 * _range_semitones(plan.score.events, channel)
        )
        values = np.clip(np.rint(CENTRE * (1 + share)), 0, 2 * CENTRE - 1).astype(np.int64)
        moves = np.diff(values, prepend=-1) != 0
        at_q, values = np.r_[at_q, release_q[own].max()][moves], values[moves]
        track = notes.track[own[0]]
        yield Events.channel_messages(at_q, track, BEND | channel, values & 0x7F, values >> 7)


def _range_semitones(events: Events, channel: int) -> int:
    semitones, selected = DEFAULT_RANGE_SEMITONES, dict[int, int]()
    rows = events.is_control(DATA_ENTRY, *PARAMETER_CONTROLLERS) & (events.channel == channel)
    for controller, value in zip(
        events.data1[rows].tolist(), events.data2[rows].tolist(), strict=True
    ):
        if controller in BEND_RANGE_PARAMETER:
            selected[controller] = value
        elif controller != DATA_ENTRY:
            selected.clear()
        elif selected == BEND_RANGE_PARAMETER:
            semitones = max(value, 1)
    return semitones

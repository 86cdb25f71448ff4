"""What each instrument and channel allows, whatever the controls say."""

import numpy as np

from ..score.arrays import Bools, Floats, Ints
from ..score.deviations import Restraints
from ..score.events import BEND, EXPRESSION, SUSTAIN
from ..score.score import Score
from .instruments import FIXED_PITCH, SUSTAINING
from .reading import Reading

FREE_S = 0.15  # no note strays further from its place
WITH_DRUMS_S = 0.028
BREATH_CONTROLLER = 2
SAME_MOMENT_Q = 1e-6
LEGATO_OVERLAP_Q = 0.13  # sample libraries join notes that overlap a little; it is still one voice


def find_restraints(reading: Reading, steady: bool, played: bool) -> Restraints:
    score, instruments = reading.score, reading.instruments
    events, channel = score.events, score.notes.channel

    def whole_channel(fit: Bools, own_events: Bools) -> Bools:
        """A channel message reaches every note of its channel."""
        unfit = np.zeros(16, np.bool_)
        unfit[channel[~fit & ~instruments.is_keyswitch]] = True
        unfit[events.channel[own_events]] = True
        return ~unfit[channel] & reading.pitched

    # One message that only sets a channel up is no curve. The mix swells below that level.
    shaping = events.is_control(EXPRESSION, BREATH_CONTROLLER)
    shaping &= _varies(score, shaping)
    # A score's pedal marks cover only some bars, and the mix pedals the others.
    pedalling = events.is_control(SUSTAIN) & (events.data2 > 0) & (score.marks is None)
    bending = (events.kind == BEND) & ((events.data1 != 0) | (events.data2 != 64))
    early_s, late_s = _room_s(reading, WITH_DRUMS_S if steady else FREE_S)
    tunable = ~instruments.among(*FIXED_PITCH)
    return Restraints(
        max_early_s=early_s,
        max_late_s=late_s,
        ends_by=_successors(reading, ~reading.is_piano & reading.pitched),
        may_pedal=whole_channel(reading.is_piano, pedalling) & (not played),
        may_bend=whole_channel(tunable & ~_overlapped(reading, tunable), bending),
        may_swell=whole_channel(instruments.among(*SUSTAINING), shaping),
    )


def _varies(score: Score, chosen: Bools) -> Bools:
    """For each event: the chosen controllers of its channel take more than one value."""
    events = score.events
    settings = np.unique((128 * (128 * events.channel + events.data1) + events.data2)[chosen])
    controllers, values = np.unique(settings // 128, return_counts=True)
    return np.isin(events.channel, controllers[values > 1] // 128)


def _by_channel(score: Score, chosen: Bools) -> tuple[Ints, Floats]:
    """The chosen notes by channel, and for every note a start that sets the channels apart."""
    notes = np.flatnonzero(chosen)
    by_channel = notes[np.argsort(score.notes.channel[notes], kind="stable")]
    return by_channel, score.notes.channel * (score.end_q + 1)


def _first_from(score: Score, chosen: Bools, position_q: Floats) -> Ints:
    """For each note, the first chosen note of its channel from a position on; or -1."""
    notes, apart_q = _by_channel(score, chosen)
    place = np.searchsorted(
        (score.notes.onset_q + apart_q)[notes], position_q + apart_q - SAME_MOMENT_Q
    )
    found = np.append(notes, -1)[place]
    return np.where(score.notes.channel[found] == score.notes.channel, found, -1)


def _successors(reading: Reading, chosen: Bools) -> Ints:
    """No overlap is added. One that is written stays, as it may be what makes a sampler slur."""
    notes = reading.score.notes
    if not chosen.any():
        return np.full(len(notes), -1)
    after_q = np.maximum(notes.end_q, notes.onset_q + 2 * SAME_MOMENT_Q)
    return np.where(chosen, _first_from(reading.score, chosen, after_q), -1)


def _overlapped(reading: Reading, chosen: Bools) -> Bools:
    """Chosen notes under which another starts on the same channel."""
    score = reading.score
    notes, apart_q = _by_channel(score, chosen & reading.pitched)
    start_q, length_q = (score.notes.onset_q + apart_q)[notes], score.notes.duration_q[notes]
    overlapped = np.zeros(len(score.notes), np.bool_)
    overlapped[notes[:-1]] = (
        np.diff(start_q) < np.maximum(length_q - LEGATO_OVERLAP_Q, length_q / 2)[:-1]
    )
    return overlapped


def _room_s(reading: Reading, most_s: float) -> tuple[Floats, Floats]:
    """A keyswitch stays where it is, and no note of its channel crosses it."""
    score, is_switch = reading.score, reading.instruments.is_keyswitch
    if not is_switch.any():
        return (np.full(len(is_switch), most_s),) * 2
    switches, apart_q = _by_channel(score, is_switch)
    place_q = score.notes.onset_q + apart_q
    following = np.searchsorted(place_q[switches], place_q + SAME_MOMENT_Q)

    def room_s(switch: Ints) -> Floats:
        own = (switch >= 0) & (score.notes.channel[switch] == score.notes.channel)
        # Half, since the tempo may be quicker than written.
        apart_s = np.where(own, np.abs(score.onset_s - score.onset_s[switch]) / 2, np.inf)
        return np.where(is_switch, 0, np.minimum(apart_s, most_s))

    padded = np.append(switches, -1)
    return room_s(padded[following - 1]), room_s(padded[following])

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

    # Messages that only set a channel up are no curve. The mix swells below that level.
    shaping = _moves_often(score, EXPRESSION, 0.0) | _moves_often(score, BREATH_CONTROLLER, 0.5)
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
        may_swell=whole_channel(~reading.is_piano, shaping)
        & np.isin(channel, channel[instruments.among(*SUSTAINING)]),
        instrument=np.where(reading.is_piano | score.is_drum, -1, score.part),
    )


def _moves_often(score: Score, controller: int, times_a_note: float) -> Bools:
    """The controller's events on channels where it moves more often than this during the music.

    MuseScore sends the breath controller at each written dynamic, which leaves the notes flat.
    """
    events, notes = score.events, score.notes
    chosen = events.is_control(controller)
    for channel in np.unique(events.channel[chosen]):
        rows, own = chosen & (events.channel == channel), notes.channel == channel
        at_q = events.at_q[rows][np.diff(events.data2[rows], prepend=127) != 0]
        first_q, last_q = notes.onset_q[own].min(initial=np.inf), notes.end_q[own].max(initial=0)
        chosen[rows] = np.sum((first_q < at_q) & (at_q < last_q)) > times_a_note * own.sum()
    return chosen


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

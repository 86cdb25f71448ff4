"""How far each note may move without changing its place among the notes and events around it."""

from dataclasses import dataclass

import numpy as np

from ..score.analysis import Voices
from ..score.arrays import Bools, Floats, Ints
from ..score.events import (
    BEND,
    CUE,
    LYRIC,
    MARKER,
    PEDAL_DOWN,
    PROGRAM,
    SOSTENUTO,
    SUSTAIN,
    SYSEX,
    SYSEX_PACKET,
    TEXT,
    Events,
)
from ..score.score import Score

SHARE_OF_GAP = 0.45  # two onsets that move towards each other still do not meet
SHARE_OF_WAY = 0.95  # nor does a note quite reach an event
LEGATO_SHARE = 0.87  # of the time to the next note; notation programs write 0.9 to 0.95
ALL_SOUND_OFF, ALL_NOTES_OFF = 120, 123


@dataclass(frozen=True, eq=False)
class Leeway:
    """A row for each note."""

    early_q: Floats
    late_q: Floats
    first_release_q: Floats
    last_release_q: Floats
    released_with: Ints  # the note whose offset its release shares: in legato the next, else itself


def find_leeway(score: Score, voices: Voices) -> Leeway:
    notes, events, onsets = score.notes, score.events, score.onsets
    last_q = notes.onset_q[onsets.first_note + onsets.size - 1]
    gaps_q = SHARE_OF_GAP * (np.r_[onsets.at_q, np.inf] - np.r_[0.0, last_q])
    early_q, late_q = gaps_q[onsets.of_note], gaps_q[onsets.of_note + 1]

    # Two strikes of one key within one spread chord keep their order by not moving at all.
    following = score.strikes.following
    crowded = (following >= 0) & (onsets.of_note[following] == onsets.of_note)
    crowded[following[crowded]] = True
    early_q[crowded] = late_q[crowded] = 0.0

    first_release_q, last_release_q = np.zeros(len(notes)), np.full(len(notes), np.inf)
    for_all = events.is_meta(TEXT, LYRIC, MARKER, CUE) | np.isin(
        events.status, (SYSEX, SYSEX_PACKET)
    )
    retunes = np.isin(events.kind, (PROGRAM, BEND)) | events.is_control(
        ALL_SOUND_OFF, ALL_NOTES_OFF
    )
    for channel in np.unique(notes.channel):
        own, on_channel = notes.channel == channel, events.channel == channel
        strikes = notes.onset_q[own], notes.on_order[own]
        before_q, after_q = _neighbours(events, for_all | on_channel, *strikes)
        early_q[own] = np.minimum(early_q[own], SHARE_OF_WAY * (strikes[0] - before_q))
        late_q[own] = np.minimum(late_q[own], SHARE_OF_WAY * (after_q - strikes[0]))

        # The file's own pedal must catch the same notes as it did, and no others.
        pedalling = _pedal_moves(events, on_channel)
        releases = notes.end_q[own], notes.off_order[own]
        first_release_q[own] = _neighbours(events, pedalling, *releases)[0]
        last_release_q[own] = _neighbours(events, pedalling | retunes & on_channel, *releases)[1]

    to_next_q = notes.onset_q[voices.next_note] - notes.onset_q
    is_legato = (voices.next_note >= 0) & (notes.duration_q >= LEGATO_SHARE * to_next_q)
    released_with = np.where(is_legato, voices.next_note, np.arange(len(notes)))
    return Leeway(early_q, late_q, first_release_q, last_release_q, released_with)


def _pedal_moves(events: Events, on_channel: Bools) -> Bools:
    moves = np.zeros(len(events), np.bool_)
    for pedal in SUSTAIN, SOSTENUTO:
        rows = np.flatnonzero(on_channel & events.is_control(pedal))
        moves[rows] = np.diff(events.data2[rows] >= PEDAL_DOWN, prepend=False)
    return moves


def _neighbours(events: Events, chosen: Bools, at_q: Floats, order: Ints) -> tuple[Floats, Floats]:
    """The positions of the chosen events next before and next after each message."""
    # Complex numbers sort by their real part and then by their imaginary one.
    marks = events.at_q[chosen].round(7) + 1j * events.order[chosen]
    after = np.searchsorted(marks, at_q.round(7) + 1j * order)
    padded_q = np.r_[0.0, events.at_q[chosen], np.inf]
    return np.minimum(padded_q[after], at_q), np.maximum(padded_q[after + 1], at_q)

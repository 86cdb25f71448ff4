"""Adding the missing voice to a score of three, or to three that are played."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..models.harmoniser import follower
from ..models.harmoniser.line import write_line
from ..models.harmoniser.net import shipped_weights
from ..models.harmoniser.sixteenths import Sixteenths
from ..models.harmoniser.voices import RANGES, REST, VOICES
from ..models.listening.pitched import Pitched
from ..rules.instruments import Family, Instruments
from ..score.arrays import Floats, Ints, join_rows, last_at_or_before, take_rows
from ..score.errors import Refusal
from ..score.events import CONTROL, PROGRAM, TRACK_NAME, Events, text_event
from ..score.marks import Mark, Marks
from ..score.notes import Notes
from ..score.parts import DRUM_CHANNEL
from ..score.score import Score


class Harmonised(NamedTuple):
    score: Score  # with the new voice as its last track
    probabilities: Floats  # [step, pitch]: the heat map
    step_q: Floats  # where each step starts: the sixteenths, as written or as played
    lowest_pitch: int  # of the heat map


class Follower(follower.Follower):
    def __init__(self, voice: str) -> None:
        super().__init__(_index_of(voice))


def harmonise(
    score: Score, voice: str, progress: Callable[[float], None] | None = None
) -> Harmonised:
    """Write the soprano, alto, tenor or bass. Raise in `progress` to cancel."""
    index = _index_of(voice)
    if score.is_drum.all():
        raise Refusal("there are no notes to harmonise")
    sung = Pitched(score, ~score.is_drum).score
    steps = Sixteenths.of(sung)
    others = steps.three_voices(sung.notes, sung.part)
    line, likely = write_line(shipped_weights(), others, index, progress or (lambda done: None))
    whole = _with_voice(score, _notes_of(line, steps, sung.notes), voice)
    return Harmonised(whole, likely, steps.edges_q[:-1], RANGES[index][0])


def _index_of(voice: str) -> int:
    if voice not in VOICES:
        raise Refusal(f"the voice must be {', '.join(VOICES)}, not {voice!r}")
    return VOICES.index(voice)


def _notes_of(line: Ints, steps: Sixteenths, others: Notes) -> Notes:
    # Where all the others strike, there is a new syllable: a held pitch is sung again.
    together = np.bincount(steps.first, minlength=len(line)) >= 3
    starts = np.flatnonzero((np.diff(line, prepend=REST) != 0) | together)
    onset_q, end_q = steps.edges_q[starts], steps.edges_q[np.r_[starts[1:], len(line)]]
    velocity = others.velocity[last_at_or_before(others.onset_q, onset_q)]
    notes = Notes.of(onset_q, end_q - onset_q, line[starts], velocity)
    return take_rows(notes, notes.pitch != REST)


def _with_voice(score: Score, added: Notes, name: str) -> Score:
    """On a track of its own, and a channel too where one is free, so that unisons sound."""
    notes, events = score.notes, score.events
    track = int(max(notes.track.max(), events.track.max(initial=0))) + 1
    channel = _nearest_channel(score, added)
    own = Events.of([(0.0, track, text_event(TRACK_NAME, name.capitalize()))])
    if free := set(range(16)) - {*notes.channel.tolist(), *events.channel.tolist(), DRUM_CHANNEL}:
        sound, channel = _sound_of(score, channel), min(free)
        own = own.merged(replace(sound, status=sound.kind | channel))
    # After all else at the same moment, such as a reset.
    last = max(notes.on_order.max(), events.order.max(initial=0)) + 1
    own = replace(own, track=np.full(len(own), track), order=np.full(len(own), last))
    each = np.ones(len(added), np.int64)
    added = replace(added, track=track * each, channel=channel * each, on_order=(last + 1) * each)
    joined = join_rows(notes, added)
    order = np.lexsort((joined.pitch, joined.onset_q))
    return replace(
        score,
        notes=take_rows(joined, order),
        events=events.merged(own),
        marks=score.marks and take_rows(_marks_for(score.marks, notes, added, name), order),
    )


def _nearest_channel(score: Score, added: Notes) -> int:
    """That of the notes nearest in height, whose instrument suits the new voice best."""
    sung = take_rows(score.notes, ~score.is_drum)
    height = added.pitch.mean() if len(added) else 0
    channels = np.unique(sung.channel).tolist()
    return int(min(channels, key=lambda c: abs(sung.pitch[sung.channel == c].mean() - height)))


def _sound_of(score: Score, channel: int) -> Events:
    """A channel's programs, volume, pedal and other controllers, each at its own place."""
    events = score.events
    sound = take_rows(
        events, (events.channel == channel) & np.isin(events.kind, (PROGRAM, CONTROL))
    )
    is_piano = Instruments.of(score).among(Family.PIANO)[score.notes.channel == channel].all()
    if is_piano and not (sound.kind == PROGRAM).any():  # or its name would make it a singer
        return Events.of([(0.0, 0, (PROGRAM, 0))]).merged(sound)
    return sound


def _marks_for(marks: Marks, notes: Notes, added: Notes, name: str) -> Marks:
    """The new voice shares the dynamics, pauses and chord symbols of the note beside it."""
    beside = take_rows(marks, last_at_or_before(notes.onset_q, added.onset_q))
    own = replace(
        beside,
        id=np.array([f"{name}{i + 1}-1" for i in range(len(added))]),
        flags=beside.flags & int(Mark.FERMATA | Mark.PEDAL | Mark.SECTION_END),
        written_onset_q=added.onset_q,
        written_duration_q=added.duration_q,
        staff=np.full(len(added), marks.staff.max() + 1),
    )
    return join_rows(marks, own)

"""Adding the missing voice to a score of three, or to three that are played."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..models.harmoniser import follower
from ..models.harmoniser.line import write_line
from ..models.harmoniser.net import shipped_weights
from ..models.harmoniser.voices import RANGES, REST, STEPS_PER_QUARTER, VOICES, share_out
from ..score.arrays import Floats, Ints, last_at_or_before, take_rows
from ..score.errors import Refusal
from ..score.events import PROGRAM, TRACK_NAME, Events, text_event
from ..score.marks import Mark, Marks
from ..score.notes import Notes
from ..score.parts import DRUM_CHANNEL
from ..score.score import Score
from .splicing import join_rows

LONGEST_Q = 8000
THICK_SHARE = 0.25  # of the time, more than three voices may sound: overlaps, a full last chord


class Harmonised(NamedTuple):
    score: Score  # with the new voice as its last track
    probabilities: Floats  # [step, pitch]: the heat map
    step_q: Floats  # where each step starts; it lasts a sixteenth
    lowest_pitch: int  # of the heat map


class Follower(follower.Follower):
    def __init__(self, voice: str) -> None:
        super().__init__(_index_of(voice))


def harmonise(
    score: Score, voice: str, progress: Callable[[float], None] | None = None
) -> Harmonised:
    """Write the soprano, alto, tenor or bass. Raise in `progress` to cancel."""
    index = _index_of(voice)
    sung = take_rows(score.notes, ~score.is_drum)
    if not len(sung):
        raise Refusal("there are no notes to harmonise")
    if score.end_q > LONGEST_Q:
        raise Refusal(f"too long to harmonise: the limit is {LONGEST_Q:,} quarters")
    others = three_voices(sung, score.part[~score.is_drum])
    # The net counts beats from its first step, so a short upbeat is filled out with rests.
    rests = int(-_steps(score.meters.at_q[:2])[-1] % STEPS_PER_QUARTER)
    others = np.pad(others, ((rests, 0), (0, 0)))
    line, likely = write_line(shipped_weights(), others, index, progress or (lambda done: None))
    line, likely = line[rests:], likely[rests:]
    step_q = np.arange(len(line)) / STEPS_PER_QUARTER
    return Harmonised(_with_voice(score, sung, line, voice), likely, step_q, RANGES[index][0])


def three_voices(notes: Notes, part: Ints) -> Ints:
    """[sixteenth, voice from the top]. Three parts may cross; otherwise height tells the voices."""
    first, last = _steps(notes.onset_q), _steps(notes.end_q)
    last = np.maximum(last, first + 1)
    down = np.zeros((last.max() + 1, 128), np.int32)
    np.add.at(down, (first, notes.pitch), 1)
    np.add.at(down, (last, notes.pitch), -1)
    down = down.cumsum(0)[:-1]
    thickness = np.count_nonzero(down[down.any(1)], axis=1)
    if np.mean(thickness > 3) > THICK_SHARE or thickness.max() < 3:
        usual = round(float(np.median(thickness)))
        raise Refusal(f"harmonising needs three voices, and this has {usual}")

    roll = np.zeros((len(down), 3), np.int64)
    parts = sorted(np.unique(part), key=lambda each: -notes.pitch[part == each].mean())
    starts = np.c_[part, first]
    if len(parts) == 3 and len(np.unique(starts, axis=0)) > (1 - THICK_SHARE) * len(notes):
        for i in range(len(notes)):
            roll[first[i] : last[i], parts.index(part[i])] = notes.pitch[i]
    else:
        for step, keys in enumerate(down):
            roll[step] = share_out(np.flatnonzero(keys).tolist(), roll[step - 1].tolist())
    return roll


def _index_of(voice: str) -> int:
    if voice not in VOICES:
        raise Refusal(f"the voice must be {', '.join(VOICES)}, not {voice!r}")
    return VOICES.index(voice)


def _steps(position_q: Floats) -> Ints:
    return np.rint(position_q * STEPS_PER_QUARTER).astype(np.int64)


def _with_voice(score: Score, sung: Notes, line: Ints, name: str) -> Score:
    struck = _steps(sung.onset_q)
    # Where all the others strike, there is a new syllable: a held pitch is sung again.
    together = np.bincount(struck, minlength=len(line))[: len(line)] >= 3
    starts = np.flatnonzero((np.diff(line, prepend=REST) != 0) | together)
    edges_q = np.arange(len(line) + 1) / STEPS_PER_QUARTER
    edges_q[struck[::-1]] = sung.onset_q[::-1]  # with the others, in triplets or free time too
    onset_q, end_q = edges_q[starts], edges_q[np.r_[starts[1:], len(line)]]

    notes, events = score.notes, score.events
    track = int(max(notes.track.max(), events.track.max(initial=0))) + 1
    taken = {*notes.channel.tolist(), *events.channel.tolist(), DRUM_CHANNEL}
    free = [channel for channel in range(16) if channel not in taken]
    channel = free[0] if free else int(sung.channel[0])
    heads = [text_event(TRACK_NAME, name.capitalize())]
    heads += [bytes((PROGRAM | channel, score.program[~score.is_drum][0]))] if free else []

    velocity = sung.velocity[last_at_or_before(sung.onset_q, onset_q)]
    added = Notes.of(onset_q, end_q - onset_q, line[starts], velocity, channel, track)
    added = take_rows(added, added.pitch != REST)
    joined = join_rows(notes, added)
    order = np.lexsort((joined.pitch, joined.onset_q))
    return replace(
        score,
        notes=take_rows(joined, order),
        events=events.merged(Events.of((0.0, track, head) for head in heads)),
        marks=score.marks and take_rows(_marks_for(score.marks, notes, added, name), order),
    )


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

"""Grace notes and the strokes of trills and turns, which follow the note that they decorate."""

from typing import NamedTuple

import numpy as np

from ...score.arrays import Floats, Ints, last_at_or_before
from ...score.marks import Mark, Marks
from ...score.score import Score
from .outline import Outline

LIGHTER_VELOCITY = 4.0  # pianists' median for grace notes, under the main note
SWELL_VELOCITY = 3.0  # a trill starts lighter still, and grows towards its middle
LEAN_S = 0.018  # its first stroke is this much longer, and the others make up the time


class Ornaments(NamedTuple):
    rows: Ints  # in the whole score
    principal: Ints  # in the outline
    velocity_change: Floats  # besides the principal note's
    offset_s: Floats


def shape_ornaments(whole: Score, marks: Marks, outline: Outline) -> Ornaments:
    rows = np.flatnonzero(marks.has(Mark.GRACE | Mark.STROKE) & ~whole.is_drum)
    onsets, written_q = outline.score.onsets, marks.written_onset_q[rows]
    keys = (onsets.of_note * 256 + outline.score.notes.pitch)[outline.by_pitch]
    wanted = last_at_or_before(onsets.at_q, written_q + 1e-6) * 256 + whole.notes.pitch[rows]
    nearest = np.searchsorted((keys[:-1] + keys[1:]) / 2, wanted)

    is_stroke = marks.has(Mark.STROKE)[rows]
    length_q = np.maximum(marks.written_duration_q[rows], 1e-6)
    through = np.clip((whole.notes.onset_q[rows] - written_q) / length_q, 0.0, 1.0)
    swell = SWELL_VELOCITY * (np.sin(np.pi * through) - 1)
    return Ornaments(
        rows,
        outline.by_pitch[nearest],
        is_stroke * swell - LIGHTER_VELOCITY,
        is_stroke * LEAN_S * (1 - through),
    )

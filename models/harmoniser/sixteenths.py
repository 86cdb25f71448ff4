"""Laying three voices out on a grid of sixteenths."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...score.arrays import Floats, Ints
from ...score.errors import Refusal
from ...score.notes import Notes
from ...score.score import Score
from ..free_time import find_beat
from ..listening.grid import is_on_grid
from .voices import STEPS_PER_QUARTER, share_out

HYMN_BEAT_S = 0.8
LONGEST_Q = 8000
THICK_SHARE = 0.25  # of the time, more than three voices may sound: overlaps, a full last chord


@dataclass(frozen=True, eq=False)
class Sixteenths:
    """Every fourth step, from the first, is on a beat."""

    edges_q: Floats  # where each step starts in the file, and then the end
    first: Ints  # for each note, the step at which it is struck
    end: Ints  # and the first at which it no longer sounds

    @classmethod
    def of(cls, score: Score) -> Self:
        notes = score.notes
        if is_on_grid(score):
            played_q = np.array([0.0, score.end_q + 1])
            counted_q = played_q + -score.meters.at_q[:2][-1] % 1  # fill out a short upbeat
            onset_q = np.interp(notes.onset_q, played_q, counted_q)
        else:
            beat = find_beat(score, HYMN_BEAT_S)
            played_q, counted_q = beat.played_q, beat.counted_q
            onset_q = counted_q[beat.chord]
        end_q = np.interp(notes.end_q, played_q, counted_q)
        if end_q.max() > LONGEST_Q:
            raise Refusal(f"too long to harmonise: the limit is {LONGEST_Q:,} quarters")
        first = np.rint(onset_q * STEPS_PER_QUARTER).astype(np.int64)
        end = np.maximum(np.rint(end_q * STEPS_PER_QUARTER).astype(np.int64), first + 1)
        edges_q = np.interp(np.arange(end.max() + 1) / STEPS_PER_QUARTER, counted_q, played_q)
        edges_q[first[::-1]] = notes.onset_q[::-1]  # with the notes, in triplets too
        return cls(edges_q, first, end)

    def three_voices(self, notes: Notes, part: Ints) -> Ints:
        """[step, voice from the top]. Three parts may cross; otherwise height tells the voices."""
        down = np.zeros((len(self.edges_q), 128), np.int32)
        np.add.at(down, (self.first, notes.pitch), 1)
        np.add.at(down, (self.end, notes.pitch), -1)
        down = down.cumsum(0)[:-1]
        thickness = np.count_nonzero(down[down.any(1)], axis=1)
        if np.mean(thickness > 3) > THICK_SHARE or thickness.max() < 3:
            usual = round(float(np.median(thickness)))
            count = usual if usual != 3 else "more"
            raise Refusal(f"harmonising needs three voices, and this has {count}")

        roll = np.zeros((len(down), 3), np.int64)
        parts = sorted(np.unique(part), key=lambda each: -notes.pitch[part == each].mean())
        single_notes = len(np.unique(np.c_[part, self.first], axis=0))
        if len(parts) == 3 and single_notes > (1 - THICK_SHARE) * len(notes):
            for i in range(len(notes)):
                roll[self.first[i] : self.end[i], parts.index(part[i])] = notes.pitch[i]
        else:
            for step, keys in enumerate(down):
                roll[step] = share_out(np.flatnonzero(keys).tolist(), roll[step - 1].tolist())
        return roll

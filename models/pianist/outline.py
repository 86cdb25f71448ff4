"""The notes that a pianist reads: no drums or ornament strokes, and lengths as they were meant."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...score.arrays import Floats, Ints, take_rows
from ...score.marks import Mark, Marks
from ...score.notes import Notes
from ...score.score import Score

SHORTEST_S = 0.005
SHORTEST_GATE = 0.6  # a file whose notes are all shorter than this part of their slots means it
SECTION_STRIDE, SECTION_SAMPLES = 4, 21  # a section's tempo is the median over 84 onsets
SNAP = 0.08  # a note that ends within this part of its length from an onset ends there


@dataclass(frozen=True, eq=False)
class Outline:
    score: Score  # of the principal notes alone
    rows: Ints  # where each of them stands in the whole score

    @classmethod
    def of(cls, whole: Score) -> Self:
        notes, marks = whole.notes, whole.marks
        principal = ~whole.is_drum
        if marks is not None:
            principal &= ~marks.has(Mark.GRACE | Mark.STROKE)
            written_q = marks.written_onset_q
            notes = replace(notes, onset_q=written_q, duration_q=marks.written_duration_q)
        rows = np.flatnonzero(principal)
        if marks is not None:
            rows = rows[np.lexsort((notes.pitch[rows], notes.onset_q[rows]))]
        notes = take_rows(notes, rows)
        if marks is None and len(notes):
            notes = replace(notes, duration_q=meant_durations_q(notes))
        kept: Marks | None = None if marks is None else take_rows(marks, rows)
        return cls(Score(notes, whole.tempo, whole.events, kept), rows)

    @cached_property
    def gap_s(self) -> Floats:
        """From each onset to the next, or to the end."""
        end_s = self.score.tempo.seconds(self.score.end_q)
        return np.maximum(np.diff(self.score.onsets.at_s, append=end_s), SHORTEST_S)

    @cached_property
    def gap_q(self) -> Floats:
        return np.maximum(np.diff(self.score.onsets.at_q, append=self.score.end_q), 1e-3)

    @cached_property
    def log_period(self) -> Floats:
        """The log of a quarter's written length after each onset."""
        period: Floats = np.log(self.gap_s / self.gap_q)
        return period

    @cached_property
    def written_rubato(self) -> Floats:
        """`log_period` less the tempo of the section: the ritardandos and pauses already there."""
        if len(self.score.tempo.at_q) == 1:
            return np.zeros(len(self.gap_s))
        some = np.pad(self.log_period[::SECTION_STRIDE], SECTION_SAMPLES // 2, mode="reflect")
        section = np.median(sliding_window_view(some, SECTION_SAMPLES), axis=1)
        # Beside a change of section, take whichever side the onset's own tempo belongs to.
        earlier = np.arange(len(self.gap_s)) // SECTION_STRIDE
        a, b = (self.log_period - section.take(i, mode="clip") for i in (earlier, earlier + 1))
        return np.clip(np.where(np.abs(a) < np.abs(b), a, b), -1.0, 1.0)

    @cached_property
    def duration_s(self) -> Floats:
        return np.maximum(self.score.duration_s, SHORTEST_S)

    @cached_property
    def release(self) -> Ints:
        """The first later onset at which each note no longer sounds; it may be past the last."""
        onsets = self.score.onsets
        after = np.searchsorted(onsets.at_s, self.score.onset_s + 0.97 * self.duration_s)
        return np.maximum(after, onsets.of_note + 1)

    @cached_property
    def by_pitch(self) -> Ints:
        """The notes by onset and then by pitch, which a spread chord is not."""
        return np.argsort(self.score.onsets.of_note * 128 + self.score.notes.pitch, kind="stable")

    @cached_property
    def bottom(self) -> Ints:
        """Each onset's lowest note."""
        return self.by_pitch[self.score.onsets.first_note]

    @cached_property
    def top(self) -> Ints:
        onsets = self.score.onsets
        return self.by_pitch[onsets.first_note + onsets.size - 1]


def meant_durations_q(notes: Notes) -> Floats:
    """Undo the gap that notation programs and sequencers leave after every note."""
    slots_q = np.r_[np.unique(notes.onset_q), np.inf]
    following = np.searchsorted(slots_q, notes.end_q - 1e-6)
    slot_q = np.maximum(slots_q[following] - notes.onset_q, 1e-6)
    filled = (notes.duration_q / slot_q)[np.isfinite(slot_q)]
    gate = float(np.median(filled)) if len(filled) else 1.0
    meant_q = notes.duration_q / (gate if gate >= SHORTEST_GATE - 0.01 else 1.0)
    nearest = np.searchsorted((slots_q[:-1] + slots_q[1:]) / 2, notes.onset_q + meant_q)
    snapped_q = slots_q[nearest] - notes.onset_q
    return np.where(np.abs(snapped_q - meant_q) <= SNAP * meant_q, snapped_q, meant_q)

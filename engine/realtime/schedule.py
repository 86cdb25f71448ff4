"""A performance made ready for the thread that plays, which then only looks things up."""

from dataclasses import replace

import numpy as np

from ...score.events import NOTE_ON
from ...score.performance import Performance
from ...score.score import Score
from ...score.timeline import timeline
from .chase import Chase

SAME_PLACE_Q = 1e-6


class Piece:
    """What all performances of one score share."""

    def __init__(self, score: Score) -> None:
        self.score = score
        self.chase = Chase(score.events)
        self.chords_q = score.onsets.at_q
        if score.marks is not None:  # an ornament or an arpeggio is one chord to a conductor
            written_q = score.marks.written_onset_q[score.onsets.first_note]
            self.chords_q = self.chords_q[np.sort(np.unique(written_q, return_index=True)[1])]
        beats_q = score.meters.beats_q(score.notes.onset_q.max(initial=0.0) + 1e-3)
        opening_q = score.notes.onset_q[0] if len(score.notes) else 0.0
        self.beats_q = beats_q[max(np.searchsorted(beats_q, opening_q + SAME_PLACE_Q) - 1, 0) :]

    def first_note_from(self, position_q: float) -> int:
        return int(self.score.notes.onset_q.searchsorted(position_q - SAME_PLACE_Q))


class Schedule:
    """Muted notes have rows too, so that every schedule of a piece has the same notes."""

    def __init__(self, performance: Performance, piece: Piece | None = None) -> None:
        self.piece = piece or Piece(performance.score)
        self.tempo, self.audible = performance.tempo, performance.audible
        self.plain_tempo = performance.plain_tempo or performance.score.tempo
        self.added = Chase(performance.added)
        count = len(self.audible)
        self.rows = rows = timeline(replace(performance, audible=np.ones(count, bool))).for_ports()
        self.end_q = float(rows.at_q[-1]) if len(rows) else 0.0
        self.strikes = (rows.note >= 0) & (rows.status & 0xF0 == NOTE_ON) & (rows.data2 > 0)
        self.strike_row, self.release_row = np.zeros((2, count), np.int64)
        self.strike_row[rows.note[self.strikes]] = np.flatnonzero(self.strikes)
        releases = (rows.note >= 0) & ~self.strikes
        self.release_row[rows.note[releases]] = np.flatnonzero(releases)
        # For each note, the first row that strikes it or any later note. This never falls.
        self.earliest_row = np.minimum.accumulate(self.strike_row[::-1])[::-1].copy()

    def seconds(self, position_q: float) -> float:
        return float(self.tempo.seconds(position_q))

    def start_of(self, position_q: float) -> float:
        """Where the music of a written place begins, as its first note may come early."""
        note = self.piece.first_note_from(position_q)
        first_q = self.rows.at_q[self.earliest_row[note]] if note < len(self.audible) else np.inf
        return min(position_q, float(first_q))

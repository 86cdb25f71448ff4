"""A performance made ready for the thread that plays, which then only looks things up."""

from dataclasses import replace

import numpy as np

from ...score.arrays import Ints
from ...score.events import NOTE_ON
from ...score.performance import Performance
from ...score.score import Score
from ...score.timeline import timeline
from ..live.taps import Taps
from .chase import Chase

SAME_PLACE_Q = 1e-6


class Piece:
    """What all performances of one score share."""

    def __init__(self, score: Score, repeated: Ints | None = None) -> None:
        """`repeated` is `Repeats.source`, which helps to follow a conductor."""
        self.score = score
        self.chase = Chase(score.events)
        repeated = np.full(len(score.notes), -1) if repeated is None else repeated
        self.beats, self.chords = Taps.on_beats(score, repeated), Taps.on_chords(score, repeated)

    def first_note_from(self, position_q: float) -> int:
        return int(self.score.notes.onset_q.searchsorted(position_q - SAME_PLACE_Q))


class Schedule:
    """Muted notes have rows too, so that every schedule of a piece has the same notes."""

    def __init__(self, performance: Performance, piece: Piece | None = None) -> None:
        self.piece = piece or Piece(performance.score)
        self.tempo, self.audible = performance.tempo, performance.audible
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

"""What pianists did with a piece, laid out on the rows that the net answers for."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...models.pianist.outline import Outline
from ...score import load
from ...score.arrays import Floats, Ints
from ...score.score import Score
from ..pianists_corpus import Piece, mean_of_known
from ..pianists_measures import ASPECTS, ONSET, curves
from ..pianists_sound import Foot, clock, is_joined


@dataclass(frozen=True, eq=False)
class Playing:
    """The takes of a piece, averaged, on the rows of its sheet. NaN is unknown."""

    consensus: dict[str, Floats]
    size: dict[str, float]
    joined: Floats
    pedal: Floats  # for each position: how many hold the pedal until the next
    pedal_change: Floats  # and how many of those who came with it down lift it here

    @classmethod
    def of(cls, piece: Piece) -> Self:
        consensus = {aspect: piece.consensus(aspect) for aspect in ASPECTS}
        for aspect in ("articulation", "pedal"):
            consensus[aspect] += np.mean([np.nanmean(take[aspect]) for take in piece.curves])
        pedalling = [_pedalling(piece, name) for name in piece.takes]
        means = (mean_of_known(list(each)) for each in zip(*pedalling, strict=True))
        return cls(consensus, {aspect: piece.usual_size(aspect) for aspect in ASPECTS}, *means)


def _pedalling(piece: Piece, take: str) -> tuple[Floats, Floats, Floats]:
    played, foot = piece.takes[take], Foot.of(load(piece.recording(take)))
    at_s = clock(piece.sheet, played, np.unique(piece.sheet.onset))
    gap_s = np.diff(at_s, append=at_s[-1] + 1)
    pedal = np.mean([foot.is_down(at_s + part * gap_s) for part in (0.3, 0.5, 0.7, 0.9)], axis=0)
    edges_s = np.r_[0, at_s + 0.6 * gap_s]
    lifted = np.diff(np.searchsorted(foot.lifts_s, edges_s)) > 0
    change = np.where(foot.is_down(edges_s[:-1]), lifted, np.nan)
    return is_joined(piece.sheet, played, foot), pedal, change


class Stretches(NamedTuple):
    """Spans of the piece whose length a tempo curve is made from."""

    start: Floats  # in onsets, with fractions
    end: Floats
    written: Floats  # the curve of the piece played as written
    wanted: Floats


@dataclass(frozen=True, eq=False)
class Targets:
    notes: Floats  # a column for each of `NOTE_ANSWERS`
    onsets: Floats  # [onset, (pedal, pedal change)]
    gap_s: Floats
    beats: Stretches  # for rubato
    surroundings: Stretches  # for timing: one around each gap
    size: dict[str, float]

    @classmethod
    def of(cls, piece: Piece, playing: Playing, original: Score, outline: Outline) -> Self:
        """For the outline of a variant of `original`, the piece's plain or marked score."""
        sheet, consensus, onsets = piece.sheet, playing.consensus, outline.score.onsets
        rows = piece.rows_of(original)[outline.rows]
        positions, chord = np.unique(sheet.onset, return_inverse=True)
        position = np.maximum.reduceat(_pick(chord, rows, -1), onsets.first_note).astype(np.int64)
        written_q = original.marks.written_onset_q if original.marks else original.notes.onset_q
        at_q = written_q[outline.rows][onsets.first_note]
        at_q = np.r_[at_q, at_q[-1] + 1]
        index = np.arange(len(at_q))

        def spans(start_q: Floats, end_q: Floats, written: Floats, wanted: Floats) -> Stretches:
            start, end = (np.interp(q, at_q[:-1], index[:-1]) for q in (start_q, end_q))
            return Stretches(start, end, np.nan_to_num(written), wanted)

        # The score may take repeats that the pianists skip, so each place is found by its notes.
        known = np.flatnonzero(position >= 0)
        found, first = np.unique(position[known], return_index=True)
        shift_q = at_q[known[first]] - positions[found]
        beats = np.arange(np.ceil(positions[0]), np.floor(positions[-1]) + 0.5)
        shifts_q = shift_q[np.maximum(np.searchsorted(positions[found], beats, "right") - 1, 0)]
        unbroken = np.abs(np.diff(shifts_q)) < 0.02
        beats_q = beats + shifts_q

        gap_q = np.diff(at_q)
        next_in_both = np.r_[np.diff(position) == 1, False] & (position >= 0)
        gap = np.where(next_in_both, position, -1)
        gap[np.abs(_pick(np.diff(positions), gap) - gap_q) > 0.02] = -1
        middle_q, reach_q = at_q[:-1] + gap_q / 2, np.maximum(gap_q, 1.0)

        as_written = np.ones((len(sheet.ids), 4))
        quarter_s = (outline.gap_s / gap_q)[known[first]]
        quarter_s[-1] = quarter_s[-2]
        clock_s = np.r_[0, np.cumsum(np.diff(positions[found]) * quarter_s[:-1])]
        as_written[:, ONSET] = np.interp(sheet.onset, positions[found], clock_s)
        written = curves(sheet, as_written)
        of_notes = (
            *(consensus[a] for a in ("dynamics", "articulation", "asynchrony")),
            playing.joined,
            consensus["pedal"],
        )
        return cls(
            np.stack([_pick(curve, rows) for curve in of_notes], axis=1).astype(np.float32),
            np.c_[_pick(playing.pedal, position), _pick(playing.pedal_change, position)],
            outline.gap_s,
            spans(
                beats_q[:-1],
                beats_q[1:],
                written["rubato"],
                np.where(unbroken, consensus["rubato"], np.nan),
            ),
            spans(
                middle_q - reach_q,
                middle_q + reach_q,
                _pick(written["timing"], gap),
                _pick(consensus["timing"], gap),
            ),
            playing.size,
        )


def _pick(values: Floats | Ints, rows: Ints, missing: float = np.nan) -> Floats:
    return np.where(rows >= 0, values[rows], missing)

"""What the score and the user say, in place of what was heard."""

from dataclasses import replace

import numpy as np

from ...score.analysis import PHRASE, SECTION, SUBPHRASE, Harmony
from ...score.arrays import Bools, Floats, Ints
from ...score.corrections import Corrections
from ...score.marks import Mark
from ...score.meter import ROUNDING_Q
from ...score.score import Score
from .listener import KEYS
from .nesting import LEVELS, Ends

SLUR_END_CONFIDENCE = 0.8
SHORTEST_PHRASING_SLUR_S = 1.5  # shorter slurs are bowing and articulation
NEAR_A_MARK_S = 1.5  # a heard end this close to a written one is the same end, misplaced


def overrule_harmony(harmony: Harmony, score: Score, corrections: Corrections) -> Harmony:
    if (marks := score.marks) is not None:
        written = marks.chord_root >= 0
        harmony = replace(
            harmony,
            chord_root=np.where(written, marks.chord_root, harmony.chord_root),
            chord_quality=np.where(written, marks.chord_quality, harmony.chord_quality),
        )
    changes = sorted(corrections.key_changes, key=lambda change: change[0])
    if corrections.key_lock is not None:
        changes = [(-np.inf, corrections.key_lock)]
    if not changes:
        return harmony
    at_q, keys = zip(*changes, strict=True)
    key = np.r_[-1, keys][np.searchsorted(at_q, score.notes.onset_q + ROUNDING_Q, side="right")]
    told = key >= 0
    certain = np.eye(KEYS, dtype=np.float32)[key]
    return replace(
        harmony,
        key=np.where(told, key, harmony.key),
        confidence=np.where(told, 1.0, harmony.confidence),
        key_probabilities=np.where(told[:, None], certain, harmony.key_probabilities),
    )


def overrule_ends(ends: Ends, score: Score, is_melody: Bools, corrections: Corrections) -> Ends:
    if not len(score.notes):
        return ends
    table = np.array([ends[level] for level in LEVELS])
    written = _written_ends(score, is_melody)
    at_s = score.onsets.at_s
    closing_s = np.sort(
        at_s[[i for level, onsets, _ in written if level <= PHRASE for i in onsets]]
    )
    if len(closing_s):
        near = np.abs(at_s - closing_s[_nearest(closing_s, at_s)]) < NEAR_A_MARK_S
        table[: LEVELS.index(PHRASE) + 1, near] = 0.0
    for level, onsets, confidence in written:
        np.maximum.at(table[LEVELS.index(level)], onsets, confidence)
    at_q = score.onsets.at_q
    table[:, _nearest(at_q, np.array(corrections.phrase_ends_removed))] = 0.0
    for position_q, level in corrections.phrase_ends_added:
        table[LEVELS.index(level), _nearest(at_q, np.array(position_q))] = 1.0
    return dict(zip(LEVELS, table, strict=True))


def _written_ends(score: Score, is_melody: Bools) -> list[tuple[int, Ints, float]]:
    if (marks := score.marks) is None:
        return []
    melody = np.flatnonzero(is_melody)
    started_s = np.where(marks.has(Mark.SLUR_START), score.onset_s, 0.0)[melody]
    started_s = np.maximum.accumulate(np.r_[0.0, started_s])[:-1]
    is_long = (score.onset_s + score.duration_s)[melody] - started_s >= SHORTEST_PHRASING_SLUR_S
    slur_ends = melody[is_long & marks.has(Mark.SLUR_END)[melody]]
    onset = score.onsets.of_note
    return [
        (SUBPHRASE, onset[slur_ends], SLUR_END_CONFIDENCE),
        (SUBPHRASE, onset[marks.has(Mark.BREATH)], 1.0),
        (PHRASE, onset[marks.has(Mark.FERMATA)], 1.0),
        (SECTION, onset[marks.has(Mark.SECTION_END)], 1.0),
    ]


def _nearest(marks: Floats, positions: Floats) -> Ints:
    return np.searchsorted((marks[1:] + marks[:-1]) / 2, positions)

"""Inputs from what a score marks."""

import numpy as np

from ...score.arrays import Bools, Floats, Ints
from ...score.marks import Mark
from ...score.score import Score
from .columns import Columns, following, previous
from .lines import Lines
from .outline import Outline

NOTE_MARKS = (
    Mark.STACCATO | Mark.STACCATISSIMO,
    Mark.TENUTO,
    Mark.ACCENT,
    Mark.SFORZANDO,
    Mark.SLUR_START,
    Mark.SLURRED,
    Mark.SLUR_END,
    Mark.ORNAMENTED,
    Mark.ARPEGGIO,
)
ONSET_MARKS = (
    Mark.FERMATA,
    Mark.BREATH,
    Mark.PEDAL,
    Mark.PEDAL_START,
    Mark.DYNAMIC_CHANGE,
    Mark.TEMPO_CHANGE,
    Mark.SECTION_END,
    Mark.ACCENT | Mark.SFORZANDO,
    Mark.STACCATO | Mark.STACCATISSIMO,
    Mark.SLUR_END,
    Mark.ARPEGGIO,
)


def describe_markings(whole: Score, outline: Outline, lines: Lines) -> tuple[Columns, Columns]:
    if whole.marks is None or (marks := outline.score.marks) is None:
        return {}, {}
    onsets, top = outline.score.onsets, outline.top
    flags = np.bitwise_or.reduceat(marks.flags, onsets.first_note)
    dynamic = marks.dynamic[top]
    velocity = outline.score.notes.velocity
    step = dynamic - previous(dynamic)
    grace_q = np.sort(whole.marks.written_onset_q[whole.marks.has(Mark.GRACE)])
    graces = np.diff(np.searchsorted(grace_q, onsets.at_q + 1e-6), prepend=0)
    since_s, until_s, last, coming = _distances_s(flags & Mark.DYNAMIC_CHANGE != 0, onsets.at_s)
    after_word_s, to_word_s, _, _ = _distances_s(flags & Mark.TEMPO_CHANGE != 0, onsets.at_s)
    _, to_end_s, _, _ = _distances_s(flags & (Mark.SECTION_END | Mark.FERMATA) != 0, onsets.at_s)
    notes: Columns = {
        "marks": 2.0 * (marks.flags[:, None] & np.array(NOTE_MARKS) != 0),
        "dynamic": (marks.dynamic - marks.dynamic.mean()) / 1.5,
        "literal velocity": (velocity - velocity.mean()) / 16,
        "same voice before": 2.0 * (marks.voice[lines.before] == marks.voice) - 1,
        "same voice after": 2.0 * (marks.voice[lines.after] == marks.voice) - 1,
        "voice of the top note": marks.voice == marks.voice[top][onsets.of_note],
    }
    columns: Columns = {
        "has markings": 1.0,
        "marks here": 2.0 * (flags[:, None] & np.array(ONSET_MARKS) != 0),
        "marks next": 2.0 * (following(flags)[:, None] & np.array(ONSET_MARKS[:6]) != 0),
        "dynamic level": dynamic / 2,
        "dynamics in the piece": float(dynamic.std()) - 1,
        "last dynamic step": step[last] / 2 * np.exp(-since_s / 4),
        "next dynamic step": step[coming] / 2 * np.exp(-until_s / 4),
        "age of the dynamic": 2 * np.exp(-since_s[:, None] / (2.0, 15.0)),
        "hairpin": np.c_[np.sign(marks.hairpin[top]), marks.hairpin[top]] * 2,
        "tempo word": np.c_[np.sign(marks.tempo_word[top]), marks.tempo_word[top]] * 3,
        "new tempo": 2 * np.exp(-np.c_[after_word_s, to_word_s] / 2),
        "stop ahead": 2 * np.exp(-to_end_s / 2),
        "graces": np.log1p(np.c_[graces, following(graces)]) * 2,
        "slurs in the piece": 2 * float(marks.has(Mark.SLURRED).mean()),
        "staccato in the piece": 4 * float(marks.has(Mark.STACCATO).mean()),
    }
    return notes, columns


def _distances_s(marked: Bools, at_s: Floats) -> tuple[Floats, Floats, Ints, Ints]:
    """The time since the last marked onset and until the next, and which onsets those are."""
    index = np.arange(len(at_s))
    last = np.maximum.accumulate(np.where(marked, index, 0))
    coming = np.minimum.accumulate(np.where(marked, index, index[-1])[::-1])[::-1]
    return at_s - at_s[last], at_s[coming] - at_s, last, coming

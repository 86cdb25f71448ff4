"""A pianist's performance of a score, as deviations at K = 5."""

from collections.abc import Mapping

import numpy as np

from ...score.analysis import Analysis
from ...score.arrays import Floats, last_at_or_before
from ...score.deviations import VELOCITY_PER_DB, Deviations
from ...score.marks import Mark
from ...score.score import Score
from .answers import Answers, Ensemble, trained
from .inputs import InputsByPassage, describe
from .ornaments import shape_ornaments
from .outline import Outline
from .pedalling import key_lengths, plan_pedal
from .sizing import lateness_s, log_length, log_stretch, velocity_change
from .takes import another_take

READS_RULES = (
    "melodic_charge",
    "harmonic_charge",
    "duration_contrast",
    "punctuation",
    "phrase_arch_5",
    "phrase_arch_6",
    "final_ritard",
)


def play(
    score: Score,
    analysis: Analysis,
    rule_outputs: Mapping[str, Deviations],
    seed: int | None,
    nets: Ensemble | None = None,
) -> Deviations:
    """With no seed, the central take. `nets` stand in for those that ship."""
    outline = Outline.of(score)
    if not len(outline.rows):
        return Deviations()
    nets = nets or trained()
    names = nets.note_names, nets.onset_names
    answers = nets.answer(
        InputsByPassage.of(outline, describe(score, outline, analysis, rule_outputs), *names)
    )
    if seed is not None:
        answers = another_take(answers, outline, seed)
    return interpret(answers, score, outline, analysis)


def interpret(answers: Answers, score: Score, outline: Outline, analysis: Analysis) -> Deviations:
    """From answers about the outline to deviations of every note and onset of the score."""
    rows, onsets = outline.rows, outline.score.onsets
    touch = log_length(answers)
    pedal = plan_pedal(touch, answers, outline, analysis)
    lengths = key_lengths(touch, answers, outline, pedal)

    velocity, length, dry_length, offset_s = np.zeros((4, len(score.notes)))
    velocity[rows], offset_s[rows] = velocity_change(answers, outline), lateness_s(answers, outline)
    # The net's lengths are of the notes as they were meant, not as the file has shortened them.
    restored = _log_ratio(outline.score.notes.duration_q, score.notes.duration_q[rows])
    length[rows], dry_length[rows] = lengths + restored
    if score.marks is not None:
        marks = score.marks
        is_short = marks.has(Mark.STACCATO | Mark.STACCATISSIMO | Mark.BREATH)
        dry_length[is_short] = np.minimum(dry_length[is_short], 0.0)
        length[marks.has(Mark.ORNAMENTED)] = dry_length[marks.has(Mark.ORNAMENTED)] = 0.0
        offset_s[marks.has(Mark.ARPEGGIO)] = 0.0
        ornaments = shape_ornaments(score, marks, outline)
        velocity[ornaments.rows] = velocity[rows[ornaments.principal]] + ornaments.velocity_change
        offset_s[ornaments.rows] = ornaments.offset_s

    onset = last_at_or_before(onsets.at_q, score.onsets.at_q + 1e-6)
    struck_on = last_at_or_before(score.onsets.at_q, onsets.at_q + 1e-6)
    changes = np.zeros(len(score.onsets))
    changes[struck_on[pedal.changes]] = 1.0
    return Deviations(
        stretch=np.expm1(log_stretch(answers, outline))[onset],
        pedal=pedal.wish[onset],
        pedal_change=changes,
        level_db=velocity / VELOCITY_PER_DB,
        length=length,
        dry_length=dry_length,
        offset_s=offset_s,
    )


def _log_ratio(a: Floats, b: Floats) -> Floats:
    ratio: Floats = np.log((a + 1e-6) / (b + 1e-6))
    return ratio

"""Fit how much players' habits vary with each musical quantity: the priors of `agogic learn`.

    python -m agogic.training.habits PIANISTS/train

The variances maximise the likelihood of the takes (MacKay's update). Its trace term is estimated by
fitting a take that is drawn from the model itself.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..engine.controls import Controls
from ..engine.mixer import mix
from ..engine.personal import playing_of
from ..engine.pipeline import prepare
from ..models.personal.habits import PASSING_S, SLOPES, Lesson, Study
from ..models.personal.measuring import ASPECTS, Playing
from ..models.personal.quantities import Page
from ..models.weights import save_weights, weights_path
from ..score.arrays import Floats
from .pianists_corpus import Piece, pieces

MOST_NOTES = 1500  # of each take
ROUNDS = 12
LEAST_VARIANCE = 0.004  # a table that explains less than this much of the noise is left out

OF_ONSETS = [
    *("gap", "gap_before, gap", "gap_before, gap, gap_after", "chord_size", "gap, chord_size"),
    *("bar_length, in_bar", "bar_length, beat", "in_beat", "bar_length, in_bar, gap"),
    *("phrase_edge", "subphrase_edge", "times_heard", "register", "marks", "step_in, step_out"),
    *("rhythm", "contour", "figure", "lead_in", "lead_out", "beat_rhythm", "beat_figure"),
    *("bar_gaps", "bar_gaps, in_bar", "bar_rhythm", "bar_rhythm, in_bar", "bar_contour"),
    *("bar_figure", "bar_figure, in_bar"),
]
OF_NOTES = [
    *("pitch", "role", "from_top, chord_size", "degree", "length", "length, role", "length, gap"),
    *("length, register", "length, step_out", "length, step_in, step_out", "length, marks"),
    *("length, role, bar_length, in_bar", "length, gap, from_top, chord_size", "pitch, length"),
    *("rhythm, from_top", "contour, from_top", "figure, from_top", "beat_rhythm, length, role"),
    *("bar_gaps, length, role", "bar_figure, length, role", "bar_figure, in_bar, from_top"),
]
MARKS_VARIANCE = 0.02  # plain files, on which the priors are fitted, have no marks to show it


def lesson_from(piece: Piece, random: np.random.Generator) -> Lesson:
    plan = prepare(piece.plain, "pianist", only_for=Controls())
    page = Page(piece.plain, plan.analysis)
    take = list(piece.takes.values())[random.integers(len(piece.takes))][page.rows]
    notes = np.flatnonzero(np.isfinite(take[:, 0]))
    first = random.integers(max(len(notes) - MOST_NOTES, 0) + 1)
    notes = notes[first : first + MOST_NOTES]
    theirs = Playing(notes, take[notes, 0], take[notes, 1], take[notes, 2].astype(np.int64))
    return Lesson.of(page, theirs, playing_of(page, mix(plan, Controls()), notes))


def fit_variances(studies: Sequence[Study], following: float) -> Floats:
    """Of each term's entries, over that of the noise."""
    random = np.random.default_rng(0)
    variances = np.full(len(studies[0].terms) + 1, 0.01)  # the last is the noise
    variances[-1] = 0.25
    for _ in range(ROUNDS):
        prior, seen = variances[:-1] / variances[-1], np.zeros((2, len(variances)))
        for study in studies:
            design = study.design
            drawn = design.predict(random.normal(0, np.sqrt(variances[design.term])))
            drawn += random.normal(0, np.sqrt(variances[-1] / design.weight))
            for row, targets in enumerate((study.surprises(following), drawn)):
                values = design.solve(targets, prior)
                noise = design.weight @ (targets - design.predict(values)) ** 2
                seen[row] += np.r_[np.bincount(design.term, values**2), noise]
        variances *= np.clip((seen[0] + 1e-12) / (seen[1] + 1e-12), 0.3, 3.0)
    return np.array(variances[:-1] / variances[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=2, help="use every Nth piece")
    parser.add_argument("-o", "--output", type=Path, default=weights_path("habits"))
    args = parser.parse_args()
    random = np.random.default_rng(0)
    lessons = [lesson_from(piece, random) for piece in pieces(args.corpus)[:: args.every]]
    priors = {}
    for aspect in ASPECTS:
        tables = OF_ONSETS if aspect in ("rubato", "timing") else OF_ONSETS + OF_NOTES
        studies = [Study.of([e], aspect, tables) for e in lessons if len(e.ours[aspect].notes) > 30]
        following = np.mean([np.mean(s.played * s.design.strength[0]) for s in studies])
        terms, variances = np.array(studies[0].terms), fit_variances(studies, float(following))
        variances[np.char.find(terms, "marks") >= 0] = MARKS_VARIANCE
        kept = (variances > LEAST_VARIANCE) | np.isin(terms, (*SLOPES, *PASSING_S))
        print(aspect, f"follows the style by {following:.2f}")
        for term, variance in zip(terms[kept], variances[kept], strict=True):
            print(f"  {variance:.3f}  {term}")
        priors[f"{aspect}_terms"], priors[f"{aspect}_variances"] = terms[kept], variances[kept]
        priors[f"{aspect}_following"] = following
    save_weights(args.output, priors)


if __name__ == "__main__":
    main()

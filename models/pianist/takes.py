"""Another take: the same reading, with each gesture a little larger or smaller."""

import numpy as np

from ...score.arrays import Floats
from .answers import Answers
from .outline import Outline

GESTURE_S = 2.0
LIKENESS = 0.925  # the correlation of a take with the central one
ACCIDENT = 0.35  # what no one intends, beside the changes in the size of gestures


def another_take(answers: Answers, outline: Outline, seed: int) -> Answers:
    rng = np.random.default_rng(seed)
    onsets = outline.score.onsets
    gesture = np.cumsum(np.minimum(outline.gap_s / GESTURE_S, 1.0))

    def wander() -> Floats:
        knots = rng.standard_normal(int(gesture[-1]) + 2)
        return np.asarray(np.interp(gesture, np.arange(len(knots)), knots))

    def varied(curve: Floats, rows: slice | np.ndarray) -> Floats:
        shape = curve - curve.mean()
        accident = (rng.standard_normal(len(curve)) + wander()[rows]) * shape.std()
        change = wander()[rows] * shape + ACCIDENT * accident
        # Only what is unlike the curve counts as a difference; the rest is a matter of size.
        change -= change.mean() + shape * np.mean(change * shape) / (shape.var() + 1e-12)
        change *= shape.std() / (change.std() + 1e-12)
        take: Floats = curve.mean() + LIKENESS * shape + np.sqrt(1 - LIKENESS**2) * change
        return take

    of_notes = ("dynamics", "articulation", "asynchrony")
    changed = {aspect: varied(answers[aspect], onsets.of_note) for aspect in of_notes}
    return answers | changed | {"stretch": varied(answers["stretch"], slice(None))}

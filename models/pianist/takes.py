"""Another take: the same reading, with each gesture a little larger or smaller."""

import numpy as np

from ...score.arrays import Floats
from .answers import Answers
from .outline import Outline

GESTURE_S = 2.0
MORE_OR_LESS = 0.33  # the standard deviation of a gesture's size
ACCIDENT = 0.16  # and of what no one intends, both as shares of the curve


def another_take(answers: Answers, outline: Outline, seed: int) -> Answers:
    rng = np.random.default_rng(seed)
    onsets = outline.score.onsets
    gesture = np.cumsum(np.minimum(outline.gap_s / GESTURE_S, 1.0))

    def wander() -> Floats:
        knots = rng.standard_normal(int(gesture[-1]) + 2)
        return np.interp(gesture, np.arange(len(knots)), knots) * np.sqrt(1.5)

    def varied(curve: Floats, rows: slice | np.ndarray) -> Floats:
        shape = curve - curve.mean()
        accident = (rng.standard_normal(len(curve)) + wander()[rows]) * shape.std() / np.sqrt(2)
        take: Floats = curve + MORE_OR_LESS * wander()[rows] * shape + ACCIDENT * accident
        return take

    of_notes = ("dynamics", "articulation", "asynchrony")
    changed = {aspect: varied(answers[aspect], onsets.of_note) for aspect in of_notes}
    return answers | changed | {"stretch": varied(answers["stretch"], slice(None))}

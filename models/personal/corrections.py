"""A learned style: corrections to the `pianist` style, and the sizes to play them at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...score.arrays import Floats, last_at_or_before
from ...score.deviations import VELOCITY_PER_DB, Deviations
from .habits import Habit, Lesson, fixed_part, size_of, trust
from .measuring import ASPECTS, Curve
from .quantities import Page

HELD_RANGE, GAIN_RANGE = (0.25, 4.0), (0.1, 10.0)
LANDMARKS = 12  # of each passage learned
# Much of what a player does in one piece belongs to that piece. In others, the habits found in n
# pieces count for n / (n + this).
HALF_TRUSTED_PIECES = 2.0


@dataclass(frozen=True, eq=False)
class Personal:
    habits: Mapping[str, Habit]  # by aspect
    sizes: Mapping[str, float]  # over the `pianist` style's
    held: float  # how long keys stay down, over the style's
    pieces: Sequence[Sequence[int]]  # some `Page.landmarks` of each piece learned

    @classmethod
    def learn(cls, lessons: Sequence[Lesson]) -> Self:
        habits, sizes = {}, {}
        for aspect in ASPECTS:
            if usable := [each for each in lessons if each.theirs[aspect].varies]:
                habits[aspect], sizes[aspect] = Habit.learn(usable, aspect), size_of(usable, aspect)
        longer = np.concatenate(
            [e.theirs["articulation"].values - e.ours["articulation"].values for e in lessons]
        )
        held = np.clip(np.exp(longer.mean() * trust(lessons)), *HELD_RANGE)
        return cls(habits, sizes, float(held), _landmarks(lessons))

    def play(self, page: Page, ours: Mapping[str, Curve]) -> Deviations:
        """What to add to the `pianist` style, whose own playing of the whole page is `ours`."""
        reliance = self._reliance(page)
        change = {aspect: np.zeros(len(page.pitch)) for aspect in ASPECTS}
        for aspect, curve in ours.items():
            if len(curve.notes) > 1:
                usual, habit = curve.values - curve.values.mean(), self.habits.get(aspect)
                values = habit.play(page, aspect, curve, reliance) if habit else usual
                fixed = fixed_part(page, aspect, curve)
                size = np.std(usual + fixed) * self.sizes.get(aspect, 1.0) ** np.sqrt(reliance)
                change[aspect][curve.notes] = _resized(values, fixed, float(size)) - usual
        change["articulation"] += np.log(self.held) * np.sqrt(reliance)
        return _for_whole_score(page, change)

    def _reliance(self, page: Page) -> float:
        """1 in a piece that was learned, and less in any other."""
        is_known = any(np.isin(own, page.landmarks).mean() >= 0.5 for own in self.pieces if own)
        count = len(self.pieces)
        return 1.0 if is_known or not count else count / (count + HALF_TRUSTED_PIECES)


def _resized(values: Floats, fixed: Floats, size: float) -> Floats:
    """About 0, and scaled so that with `fixed` it has the standard deviation `size`."""
    values, gain = values - values.mean(), 1.0
    for _ in range(4):
        gain = np.clip(gain * size / max(np.std(gain * values + fixed), 1e-9), *GAIN_RANGE)
    resized: Floats = gain * values
    return resized


def _landmarks(lessons: Sequence[Lesson]) -> list[list[int]]:
    """Two takes of one piece count as one piece."""
    pieces: list[list[int]] = []
    for lesson in sorted(lessons, key=lambda each: -len(each.theirs["dynamics"].notes)):
        page = lesson.page
        if not any(np.isin(own, page.landmarks).all() for own in pieces):
            own = np.unique(page.landmarks[page.onset[lesson.theirs["dynamics"].notes]])
            pieces.append(own[:LANDMARKS].tolist())
    return pieces


def _for_whole_score(page: Page, change: Mapping[str, Floats]) -> Deviations:
    """Grace notes and an ornament's strokes change in level as the top note before them does."""
    whole, top = page.whole, page.outline.top
    timing, rubato = change["timing"][top], change["rubato"][top]
    first_of_beat = np.searchsorted(page.beat_number, page.beat_number)
    stretch = rubato[first_of_beat] + timing - page.beat_means(timing)

    onset = last_at_or_before(page.score.onsets.at_q, whole.onsets.at_q + 1e-9)
    level = change["dynamics"][top][onset[whole.onsets.of_note]] * ~whole.is_drum
    length, offset_ms = np.zeros((2, len(whole.notes)))
    level[page.rows], length[page.rows] = change["dynamics"], change["articulation"]
    offset_ms[page.rows] = change["asynchrony"]
    return Deviations(
        stretch=np.expm1(stretch[onset]),
        level_db=level / VELOCITY_PER_DB,
        length=length,
        offset_s=offset_ms / 1000,
    )

"""A learned style: corrections to the `pianist` style, and the sizes to play them at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ...score.arrays import Floats, last_at_or_before
from ...score.deviations import VELOCITY_PER_DB, Deviations
from ..weights import load_weights
from .habits import PASSING_S, SLOPES, Lesson, Study, Table, notes_of, slopes_of
from .measuring import ASPECTS, Curve
from .quantities import Page
from .sizes import SIZE_RANGE, resized, resized_tempo, size, spreads

FEWEST_ROWS = 4
MOST_ENTRIES = 8000  # for each aspect; with all four, a style file stays under 1 MB
LEAST_EFFECT = 0.004  # of an entry, as a share of the aspect's size
HALF_TRUSTED_ROWS = 60  # a size measured on this many notes counts for half
HELD_RANGE = (0.25, 4.0)


@dataclass(frozen=True, eq=False)
class Habit:
    """One aspect, as so much of each of `SLOPES` plus what the tables hold."""

    slopes: Floats
    tables: Sequence[Table]

    @classmethod
    def learn(cls, lessons: Sequence[Lesson], aspect: str) -> Self:
        priors = load_weights("habits")
        terms, following = priors[f"{aspect}_terms"].tolist(), float(priors[f"{aspect}_following"])
        first_table = len(SLOPES) + len(PASSING_S)
        study = Study.of(lessons, aspect, terms[first_table:])
        values = study.design.solve(study.surprises(following), priors[f"{aspect}_variances"])
        effect = (
            np.abs(values) * np.sqrt(study.design.evidence) * (study.design.term >= first_table)
        )
        least = np.sort(effect)[-MOST_ENTRIES:][0]
        is_kept = (effect > least) & (np.abs(values) > LEAST_EFFECT)
        tables = []
        for i, keys in enumerate(study.keys):
            own = study.design.term == i
            if (kept := is_kept[own]).any():
                quantities = tuple(terms[i].split(", "))
                tables.append(Table(quantities, keys[kept], study.unit * values[own][kept]))
        return cls(values[: len(SLOPES)] + np.eye(len(SLOPES))[0] * following, tables)

    def play(self, page: Page, aspect: str, ours: Curve) -> Floats:
        notes = notes_of(page, aspect, ours)
        corrections = sum(table.look_up(page, notes) for table in self.tables)
        played: Floats = self.slopes @ slopes_of(page, aspect, ours) + corrections
        return played


@dataclass(frozen=True, eq=False)
class Personal:
    habits: Mapping[str, Habit] = field(default_factory=dict)  # by aspect
    sizes: Mapping[str, float] = field(default_factory=dict)  # over the `pianist` style's
    held: float = 1.0  # how long keys stay down, over the style's

    @classmethod
    def learn(cls, lessons: Sequence[Lesson]) -> Self:
        habits = {}
        for aspect in ASPECTS:
            # A keyboard that is not touch-sensitive, or a quantised take, shows no habit.
            usable = [each for each in lessons if len(each.theirs[aspect].rows) >= FEWEST_ROWS]
            if usable := [each for each in usable if each.theirs[aspect].values.std() > 1e-3]:
                habits[aspect] = Habit.learn(usable, aspect)
        longer = np.concatenate(
            [e.theirs["articulation"].values - e.ours["articulation"].values for e in lessons]
        )
        held = np.clip(np.exp(longer.mean() * trust(len(longer))), *HELD_RANGE)
        return cls(habits, _sizes(lessons), float(held))

    def play(self, page: Page, ours: Mapping[str, Curve]) -> Deviations:
        """What to add to the `pianist` style, whose own playing of the whole page is `ours`."""
        ours = {aspect: curve for aspect, curve in ours.items() if len(curve.rows) > 1}
        usual = spreads(page.outline, ours)
        wanted = {name: size(spread) * self.sizes.get(name, 1.0) for name, spread in usual.items()}
        change = {aspect: np.zeros(len(page.pitch)) for aspect in ASPECTS}
        for aspect, curve in ours.items():
            habit = self.habits.get(aspect)
            values = habit.play(page, aspect, curve) if habit else curve.values
            if aspect == "tempo":
                values = resized_tempo(page.outline, Curve(curve.rows, values), wanted)
            else:
                values = resized(values, wanted[aspect]) + curve.values.mean()
            change[aspect][curve.rows] = values - curve.values
        change["articulation"] += np.log(self.held)
        return _for_whole_score(page, change)


def trust(rows: int) -> float:
    return rows / (rows + HALF_TRUSTED_ROWS)


def _sizes(lessons: Sequence[Lesson]) -> dict[str, float]:
    pooled: dict[str, list[Floats]] = {}
    for lesson in lessons:
        theirs, ours = (spreads(lesson.page.outline, c) for c in (lesson.theirs, lesson.ours))
        for name in theirs:
            pooled.setdefault(name, []).append(np.array([theirs[name], ours[name]]))
    sizes = {}
    for name, pairs in pooled.items():
        their_spread, our_spread = np.hstack(pairs)
        ratio = np.clip((size(their_spread) + 1e-9) / (size(our_spread) + 1e-9), *SIZE_RANGE)
        sizes[name] = float(ratio ** trust(len(our_spread)))
    return sizes


def _for_whole_score(page: Page, change: Mapping[str, Floats]) -> Deviations:
    """Grace notes and an ornament's strokes are as loud as the top note before them."""
    whole, onsets = page.whole, page.score.onsets
    onset = last_at_or_before(onsets.at_q, whole.onsets.at_q + 1e-9)
    level = change["dynamics"][page.outline.top][onset[whole.onsets.of_note]] * ~whole.is_drum
    length, offset_ms = np.zeros((2, len(whole.notes)))
    level[page.rows], length[page.rows] = change["dynamics"], change["articulation"]
    offset_ms[page.rows] = change["asynchrony"]
    return Deviations(
        stretch=np.expm1(change["tempo"][onset]),
        level_db=level / VELOCITY_PER_DB,
        length=length,
        offset_s=offset_ms / 1000,
    )

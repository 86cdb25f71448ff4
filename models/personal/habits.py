"""A player's habits: where and how far they depart from the `pianist` style."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...score.arrays import Floats, Ints
from ..weights import load_weights
from .measuring import Curve, Playing, measure, written_curve
from .quantities import Page, fingerprint
from .regression import Design

# Curves that a habit may follow in proportion: the style's own, and what the score asks for.
SLOPES = ("pianist", "written")
# What comes and goes in a take, and is no habit. It is fitted, so as not to mislead, and dropped.
PASSING_S = {"this_moment": 0.001, "this_second": 1.0, "this_phrase": 4.0, "this_section": 16.0}
UNSTEADY_S = 0.08  # the timing of a gap this short is half chance
HALF_TRUSTED_S = 15.0
SIZE_RANGE = (0.15, 5.0)
OUTLYING = 3.0  # standard deviations
MOST_ENTRIES = 8000  # for each aspect, so that a style file stays under about 1 MB
LEAST_ENTRY = 0.006  # as a share of the aspect's size


class Table(NamedTuple):
    """A correction for each combination of some quantities' values."""

    quantities: tuple[str, ...]
    keys: Ints  # [entry, quantity]
    values: Floats

    def look_up(self, page: Page, notes: Ints) -> Floats:
        own = fingerprint(list(self.keys.T))
        order = np.argsort(own)
        wanted = fingerprint([page[name][notes] for name in self.quantities])
        found = order.take(np.searchsorted(own, wanted, sorter=order), mode="clip")
        return np.where(own[found] == wanted, self.values[found], 0.0)


@dataclass(frozen=True, eq=False)
class Lesson:
    """One passage, as the player and the `pianist` style each play it."""

    page: Page
    theirs: Mapping[str, Curve]
    ours: Mapping[str, Curve]

    @classmethod
    def of(cls, page: Page, theirs: Playing, ours: Playing) -> Self:
        return cls(page, measure(page, theirs), measure(page, ours))


def trust(lessons: Sequence[Lesson]) -> float:
    """How far an average over these lessons can be taken for the player's, from 0 to 1."""
    heard_s = sum(np.ptp(e.page.score.onset_s[e.theirs["dynamics"].notes]) for e in lessons)
    return float(heard_s / (heard_s + HALF_TRUSTED_S))


def fixed_part(page: Page, aspect: str, curve: Curve) -> Floats:
    """What counts towards an aspect's size but is not in its curve: the written tempo changes."""
    return written_curve(page, aspect, curve.notes) * (aspect == "rubato")


def size_of(lessons: Sequence[Lesson], aspect: str) -> float:
    """The player's standard deviation over the style's."""
    squares = np.full(2, 1e-9)
    for lesson in lessons:
        theirs, ours = lesson.theirs[aspect], lesson.ours[aspect]
        fixed = fixed_part(lesson.page, aspect, ours)
        squares += len(fixed) * np.var([theirs.values + fixed, ours.values + fixed], axis=1)
    return float(np.clip(np.sqrt(squares[0] / squares[1]), *SIZE_RANGE) ** trust(lessons))


def slopes_of(page: Page, aspect: str, ours: Curve) -> Floats:
    """[slope, row], each about 0."""
    curves = np.array([ours.values, written_curve(page, aspect, ours.notes)])
    centred: Floats = curves - curves.mean(axis=1, keepdims=True)
    return centred


@dataclass(frozen=True, eq=False)
class Study:
    """One aspect of some lessons, laid out for regression in units of the style's size."""

    terms: Sequence[str]  # `SLOPES`, `PASSING_S`, then quantities joined by ", "
    design: Design
    keys: list[Ints]  # of each term's entries
    played: Floats
    unit: float

    @classmethod
    def of(cls, lessons: Sequence[Lesson], aspect: str, tables: Iterable[str]) -> Self:
        terms = [*SLOPES, *PASSING_S, *tables]
        played = np.concatenate([_centred(lesson.theirs[aspect].values) for lesson in lessons])
        slopes = np.hstack([slopes_of(each.page, aspect, each.ours[aspect]) for each in lessons])
        unit = max(float(slopes[0].std()), 1e-3)
        played *= unit / max(played.std(), 1e-9)  # sizes are learned apart
        strength = np.ones((len(terms), len(played)))
        strength[: len(SLOPES)] = slopes / unit
        entries, keys, count = [], [], 0
        for term in terms:
            columns = np.hstack([_columns(term, aspect, *each) for each in enumerate(lessons)])
            _, first, entry = np.unique(
                fingerprint(list(columns)), return_index=True, return_inverse=True
            )
            entries.append(count + entry)
            keys.append(columns[:, first].T)
            count += len(first)
        weight = np.ones(len(played))
        if aspect == "timing":
            onsets = [(e.page, e.page.onset[e.ours[aspect].notes]) for e in lessons]
            gap_s = np.concatenate([page.outline.gap_s[own] for page, own in onsets])
            weight = 1 / (1 + (UNSTEADY_S / gap_s) ** 2)
        term_of = np.repeat(np.arange(len(terms)), [len(own) for own in keys])
        design = Design(np.array(entries), strength, term_of, weight)
        return cls(terms, design, keys, played / unit, unit)

    def surprises(self, following: float) -> Floats:
        """What is left of the playing, where players usually follow the style this closely."""
        left = self.played - following * self.design.strength[0]
        kept: Floats = np.clip(left, -OUTLYING * left.std(), OUTLYING * left.std())
        return kept


@dataclass(frozen=True, eq=False)
class Habit:
    """One aspect, as so much of each of `SLOPES` plus what the tables hold."""

    slopes: Floats
    tables: Sequence[Table]

    @classmethod
    def learn(cls, lessons: Sequence[Lesson], aspect: str) -> Self:
        priors, first_table = load_weights("habits"), len(SLOPES) + len(PASSING_S)
        terms, following = priors[f"{aspect}_terms"].tolist(), _usual_slopes(aspect)
        study = Study.of(lessons, aspect, terms[first_table:])
        design = study.design
        # How closely a player follows the style varies from passage to passage.
        variances = priors[f"{aspect}_variances"].copy()
        variances[: len(SLOPES)] *= max(trust(lessons) ** 3, 1e-6)
        values = design.solve(study.surprises(following[0]), variances)
        is_kept = (design.term >= first_table) & (np.abs(values) > LEAST_ENTRY)
        is_kept[np.argsort(is_kept * values**2 * design.evidence)[:-MOST_ENTRIES]] = False
        tables = []
        for i, keys in enumerate(study.keys):
            own = design.term == i
            if (kept := is_kept[own]).any():
                quantities = tuple(terms[i].split(", "))
                tables.append(Table(quantities, keys[kept], study.unit * values[own][kept]))
        return cls(following + values[: len(SLOPES)], tables)

    def play(self, page: Page, aspect: str, ours: Curve, reliance: float) -> Floats:
        """With less `reliance` than 1, this gives way to how players usually follow the style."""
        slopes = reliance * self.slopes + (1 - reliance) * _usual_slopes(aspect)
        corrections = sum(table.look_up(page, ours.notes) for table in self.tables)
        played: Floats = slopes @ slopes_of(page, aspect, ours) + reliance * corrections
        return played


def _usual_slopes(aspect: str) -> Floats:
    return np.array([load_weights("habits")[f"{aspect}_following"], 0.0])


def _centred(values: Floats) -> Floats:
    centred: Floats = values - values.mean()
    return centred


def _columns(term: str, aspect: str, number: int, lesson: Lesson) -> Ints:
    page, notes = lesson.page, lesson.ours[aspect].notes
    if term in SLOPES:
        return np.zeros((1, len(notes)), np.int64)
    if term in PASSING_S:
        moment = (page.score.onsets.at_s[page.onset[notes]] / PASSING_S[term]).astype(np.int64)
        return np.array([moment, np.full(len(notes), number)])
    return np.array([page[name][notes] for name in term.split(", ")])

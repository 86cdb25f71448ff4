"""A player's habits: where and how far they depart from the `pianist` style."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...score.arrays import Floats, Ints
from .measuring import Curve, Playing, measure, smoothed
from .quantities import Page, fingerprint
from .regression import Design
from .sizes import TIMING_Q

# Curves that a habit may follow in proportion: the style's own, and what the score asks for.
SLOPES = ("pianist", "pianist_slowly", "written")
# What comes and goes in a take, and is no habit. It is fitted, so as not to mislead, and dropped.
PASSING_S = {"this_moment": 0.001, "this_second": 1.0, "this_phrase": 4.0, "this_section": 16.0}
UNSTEADY_S = 0.08  # the timing of a gap this short is half chance
OUTLYING = 3.0  # standard deviations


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
        return cls(page, measure(page.outline, theirs), measure(page.outline, ours))


def notes_of(page: Page, aspect: str, curve: Curve) -> Ints:
    """The note that each row of a curve is read from. An onset's is its top note."""
    return page.outline.top[curve.rows] if aspect == "tempo" else curve.rows


def slopes_of(page: Page, aspect: str, ours: Curve) -> Floats:
    """[slope, row], each about 0."""
    slowly = written = np.zeros(len(ours.rows))
    if aspect == "tempo":
        slowly = smoothed(page.outline, ours, TIMING_Q)
        written = page.outline.written_rubato[ours.rows]
    elif aspect == "dynamics":
        written = page.score.notes.velocity[ours.rows].astype(np.float64)
    curves = np.array([ours.values, slowly, written])
    centred: Floats = curves - curves.mean(axis=1, keepdims=True)
    return centred


@dataclass(frozen=True, eq=False)
class Study:
    """One aspect of some lessons, laid out for regression in units of the player's own size."""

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
        if aspect == "tempo":
            gap_s = np.concatenate([e.page.outline.gap_s[e.ours[aspect].rows] for e in lessons])
            weight = 1 / (1 + (UNSTEADY_S / gap_s) ** 2)
        term_of = np.repeat(np.arange(len(terms)), [len(own) for own in keys])
        design = Design(np.array(entries), strength, term_of, weight)
        return cls(terms, design, keys, played / unit, unit)

    def surprises(self, following: float) -> Floats:
        """What is left of the playing, where players usually follow the style this closely."""
        left = self.played - following * self.design.strength[0]
        return np.clip(left, -OUTLYING * left.std(), OUTLYING * left.std())


def _centred(values: Floats) -> Floats:
    return values - values.mean()


def _columns(term: str, aspect: str, number: int, lesson: Lesson) -> Ints:
    page = lesson.page
    notes = notes_of(page, aspect, lesson.ours[aspect])
    if term in SLOPES:
        return np.zeros((1, len(notes)), np.int64)
    if term in PASSING_S:
        moment = (page.score.onsets.at_s[page.onset[notes]] / PASSING_S[term]).astype(np.int64)
        return np.array([moment, np.full(len(notes), number)])
    return np.array([page[name][notes] for name in term.split(", ")])

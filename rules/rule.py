"""What a rule is. Decorating a function in one of the family files adds it to the catalogue."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, TypedDict, Unpack

from ..score.deviations import Deviations
from .line import Change, Line
from .reading import Reading

Need = Literal["chords", "phrases", "metre", "marks", "repeats", "attention", "expectation", "seed"]
Formula = Callable[[Line, float], Change]

DIRECTOR_MUSICES = "Director Musices (Friberg, Bresin & Sundberg 2006)"
OUR_OWN = "Agogic"


class Scope(Enum):
    """Where a formula runs when several voices play."""

    TUTTI = auto()  # on the one timing line, and every voice follows it
    VOICES = auto()  # on each voice; a change of timing moves that voice against the others
    BOTH = auto()  # timing from the timing line, all else from each voice


class Traits(TypedDict, total=False):
    needs: tuple[Need, ...]
    live: bool
    drums: bool
    piano: bool
    keeps_beat: bool


@dataclass(frozen=True, kw_only=True)
class Rule:
    name: str
    about: str
    source: str
    future: str  # how far it looks ahead, in words
    needs: tuple[Need, ...] = ()  # without these it does nothing
    live: bool = False  # it has a form that needs no future, for a keyboard
    drums: bool = False  # it reads no pitches, so drums may have it too
    piano: bool = False  # it is a pianist's habit, which other instruments do not get
    keeps_beat: bool = False  # it moves notes only within their beat


@dataclass(frozen=True, kw_only=True)
class LineRule(Rule):
    """A formula over the events of a voice, with the quantity k."""

    formula: Formula
    scope: Scope
    normalised: bool  # its mean level and total time are taken out before it is mixed


@dataclass(frozen=True, kw_only=True)
class ScoreRule(Rule):
    """A rule that reads the whole texture."""

    deviations: Callable[[Reading], Deviations]


def line_rule(
    scope: Scope,
    *,
    future: str,
    source: str = DIRECTOR_MUSICES,
    normalised: bool = True,
    **traits: Unpack[Traits],
) -> Callable[[Formula], LineRule]:
    return lambda formula: LineRule(
        name=formula.__name__,
        about=_first_line(formula.__doc__),
        source=source,
        future=future,
        formula=formula,
        scope=scope,
        normalised=normalised,
        **traits,
    )


def score_rule(
    *, future: str, source: str = OUR_OWN, **traits: Unpack[Traits]
) -> Callable[[Callable[[Reading], Deviations]], ScoreRule]:
    return lambda deviations: ScoreRule(
        name=deviations.__name__,
        about=_first_line(deviations.__doc__),
        source=source,
        future=future,
        deviations=deviations,
        **traits,
    )


def _first_line(docstring: str | None) -> str:
    return (docstring or "").partition("\n")[0]

"""Every performance rule, by the name that style files use."""

from collections.abc import Mapping

from . import (
    accents,
    articulation,
    charge,
    contour,
    duration,
    intonation,
    noise,
    phrasing,
    punctuation,
    swing,
)
from .rule import Rule

FAMILIES = (
    phrasing,
    contour,
    duration,
    swing,
    articulation,
    punctuation,
    charge,
    accents,
    intonation,
    noise,
)

RULES: Mapping[str, Rule] = {
    rule.name: rule
    for family in FAMILIES
    for rule in vars(family).values()
    if isinstance(rule, Rule)
}

"""Every performance rule, by the name that style files use."""

from collections.abc import Mapping

from . import (
    accents,
    articulation,
    attention,
    charge,
    contour,
    duration,
    ensemble,
    intonation,
    noise,
    phrasing,
    piano,
    punctuation,
    swing,
    texture,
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
    attention,
    texture,
    piano,
    ensemble,
)

RULES: Mapping[str, Rule] = {
    rule.name: rule
    for family in FAMILIES
    for rule in vars(family).values()
    if isinstance(rule, Rule)
}

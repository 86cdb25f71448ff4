"""All that can be worked out about a performance before the controls are known."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..score.analysis import Analysis
from ..score.arrays import Floats
from ..score.deviations import Decision, Deviations, Restraints
from ..score.score import Score
from .leeway import Leeway
from .styles import Style


@dataclass(frozen=True, eq=False)
class Share:
    """What one rule or net asks for."""

    name: str
    is_net: bool
    deviations: Deviations
    # A net that reads K has a share for each of several K: the K below, its own and the one above.
    k_span: tuple[float, float, float] | None = None


@dataclass(frozen=True, eq=False)
class Plan:
    score: Score
    analysis: Analysis
    style: Style
    shares: tuple[Share, ...]
    decisions: tuple[Decision, ...]
    restraints: Restraints
    leeway: Leeway
    # By quantity, the covariance [2, 2] of the balance's two ends: the rules, and the style itself.
    balance_ends: Mapping[str, Floats]

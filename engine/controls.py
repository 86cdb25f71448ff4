"""What the user can move while the music plays."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..score.arrays import Floats
from ..score.errors import Refusal

TYPICAL_K = 5.0
RANGES = {
    "k": (0.0, 9.0),
    "tempo": (0.25, 4.0),
    "timing": (0.0, 2.0),
    "dynamics": (0.0, 2.0),
    "articulation": (0.0, 2.0),
    "pedal": (0.0, 2.0),
    "balance": (0.0, 1.0),
    "activity": (-1.0, 1.0),
    "valence": (-1.0, 1.0),
}
WEIGHT_RANGE = (-5.0, 5.0)
PART_AMOUNT_RANGE = (0.0, 2.0)


@dataclass(frozen=True)
class Curve:
    """Straight lines through (position in quarters, value), level before and after them."""

    points: tuple[tuple[float, float], ...]

    def __post_init__(self) -> None:
        at_q = [point[0] for point in self.points]
        if not at_q or not all(map(math.isfinite, at_q)) or at_q != sorted(at_q):
            raise Refusal("a curve needs at least one point, and its positions in rising order")


Control = float | Curve


def value_at(control: Control, position_q: Floats | float) -> Floats | float:
    if not isinstance(control, Curve):
        return control
    at_q, values = np.array(control.points).T
    return np.interp(position_q, at_q, values)


@dataclass(frozen=True)
class PartControls:
    amount: float = 1.0  # 0 bypasses the part: it follows the tempo and is otherwise as written
    muted: bool = False


@dataclass(frozen=True)
class Controls:
    k: Control = TYPICAL_K
    tempo: Control = 1.0  # speed, as a factor
    timing: Control = 1.0
    dynamics: Control = 1.0
    articulation: Control = 1.0
    pedal: Control = 1.0
    balance: Control = 1.0  # in a style with a net: 0 is the `rules` style, 1 the style itself
    activity: Control = 0.0  # the mood pad, from calm to active
    valence: Control = 0.0  # and from negative to positive
    weights: Mapping[str, float] = field(default_factory=dict)  # by rule, in place of the style's
    parts: Mapping[int, PartControls] = field(default_factory=dict)  # by index in `Score.parts`

    def __post_init__(self) -> None:
        for name, allowed in RANGES.items():
            control = getattr(self, name)
            for _, value in control.points if isinstance(control, Curve) else [(0.0, control)]:
                check_range(name, value, allowed)
        for rule, weight in self.weights.items():
            check_range(f"the weight of {rule}", weight, WEIGHT_RANGE)
        for part in self.parts.values():
            check_range("a part's amount", part.amount, PART_AMOUNT_RANGE)


def check_range(name: str, value: float, allowed: tuple[float, float]) -> None:
    low, high = allowed
    if not low <= value <= high:
        raise Refusal(f"{name} must be from {low:g} to {high:g}, not {value:g}")

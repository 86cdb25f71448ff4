"""The unsteadiness of a human player. These rules do nothing without a seed."""

import numpy as np

from ..score.arrays import Floats, kernel
from .line import Change, Line
from .rule import Scope, line_rule

MOTOR_SPREAD_MS, MOTOR_SPREAD_DB = 6.8, 1.0
# One-pole filters, as (feedback, gain), whose sum turns white noise into 1/f noise
PINK_POLES = np.array(
    (
        (0.99886, 0.0555179),
        (0.99332, 0.0750759),
        (0.969, 0.153852),
        (0.8665, 0.3104856),
        (0.55, 0.5329522),
        (-0.7616, -0.016898),
    )
)


def chance(seed: int | None, rule: str) -> np.random.Generator:
    """Each rule draws from its own stream, so that using one never changes another."""
    return np.random.default_rng([abs(seed or 0), *rule.encode()])


@line_rule(Scope.VOICES, future="none", needs=("seed",), drums=True)
def motor_timing_noise(line: Line, k: float) -> Change:
    """Each note is a little early or late, by chance."""
    late_ms = chance(line.seed, "motor timing").normal(0, MOTOR_SPREAD_MS, len(line))
    late_ms[line.is_first] = 0
    return Change(ioi_ms=k * (line.after(late_ms, fill=0) - late_ms))


@line_rule(Scope.VOICES, future="none", needs=("seed",), drums=True, live=True)
def motor_level_noise(line: Line, k: float) -> Change:
    """Each note is a little louder or softer, by chance."""
    level_db = chance(line.seed, "motor level").normal(0, MOTOR_SPREAD_DB, len(line))
    return Change(level_db=k * level_db * line.is_note)


@line_rule(Scope.TUTTI, future="the note's own length", needs=("seed",), drums=True)
def timekeeper_noise(line: Line, k: float) -> Change:
    """The inner clock drifts, by chance."""
    d = np.minimum(
        line.ioi_ms, 4000
    )  # the error grows as the square, so very long notes need a cap
    width_ms = 4 * k * np.where(d > 1300, 0.0975 * d - 75.98, 0.032 * d + 6.74)
    white = width_ms * chance(line.seed, "timekeeper").uniform(-0.5, 0.5, len(line))
    pink = 0.5362 * white + 0.115926 * line.before(white, fill=0)
    _add_poles(pink, white, PINK_POLES)
    return Change(ioi_ms=0.1 * (0.57 + 0.00143 * d) * pink)


@kernel
def _add_poles(pink: np.ndarray, white: Floats, poles: Floats) -> None:
    for pole in range(len(poles)):
        state = 0.0
        for i in range(len(white)):
            state = poles[pole, 0] * state + poles[pole, 1] * white[i]
            pink[i] += state

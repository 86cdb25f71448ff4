"""How large each aspect of a playing is, and bringing a curve to a given size."""

from collections.abc import Mapping

import numpy as np

from ...score.arrays import Floats
from ..pianist.outline import Outline
from .measuring import Curve, smoothed

# Tempo has two sizes: rubato from quarter to quarter, and the timing of notes within that.
SIZES = ("dynamics", "rubato", "timing", "articulation", "asynchrony")
SIZE_RANGE = (0.25, 2.5)
RUBATO_Q, TIMING_Q = 1.0, 2.0
MOST_GAIN = 4.0


def spreads(outline: Outline, curves: Mapping[str, Curve]) -> dict[str, Floats]:
    """For each size, the departures from the mean. Those of tempo include what is written."""
    centred = {name: c.values - c.values.mean() for name, c in curves.items() if len(c.rows)}
    if centred.pop("tempo", None) is not None:
        centred |= _tempo_spreads(outline, curves["tempo"])
    return centred


def _tempo_spreads(outline: Outline, tempo: Curve) -> dict[str, Floats]:
    whole = Curve(tempo.rows, tempo.values + outline.written_rubato[tempo.rows])
    gap_q = np.minimum(outline.gap_q[tempo.rows], 4 * RUBATO_Q)
    rubato = np.clip(smoothed(outline, whole, RUBATO_Q), -1, 1)
    timing = np.clip(whole.values - smoothed(outline, whole, TIMING_Q), -1, 1)
    rubato = (rubato - np.average(rubato, weights=gap_q)) * np.sqrt(gap_q / gap_q.mean())
    return {"rubato": rubato, "timing": timing - timing.mean()}


def size(spread: Floats) -> float:
    return float(np.sqrt(np.mean(spread**2)))


def resized(values: Floats, wanted: float) -> Floats:
    """About 0, with the standard deviation `wanted`."""
    centred = values - values.mean()
    return centred * _gain(wanted, size(centred))


def resized_tempo(outline: Outline, tempo: Curve, wanted: Mapping[str, float]) -> Floats:
    """The slow and the quick part are scaled apart. Each spills into the other's size."""
    slow = smoothed(outline, tempo, TIMING_Q)
    quick, gains = tempo.values - slow, {"rubato": 1.0, "timing": 1.0}
    values = tempo.values
    for _ in range(3):
        for name, spread in _tempo_spreads(outline, Curve(tempo.rows, values)).items():
            gains[name] = _gain(gains[name] * wanted[name], size(spread))
        values = gains["rubato"] * slow + gains["timing"] * quick
    return values


def _gain(wanted: float, present: float) -> float:
    return float(np.clip(wanted / max(present, 1e-9), 1 / MOST_GAIN, MOST_GAIN))

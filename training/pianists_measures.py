"""The curves that describe a performance, and how close one performance is to others."""

import itertools
from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..score.arrays import Floats

Curves = dict[str, Floats]

HEADLINE = ("dynamics", "rubato", "timing", "articulation")
ASPECTS = (*HEADLINE, "asynchrony", "pedal")
TEMPO_WINDOW = 33  # quarters; its running median takes out the tempo of the section
MIN_COVERAGE = 0.9
ONSET, DURATION, VELOCITY, PEDAL = range(4)  # the columns of what was played


@dataclass(frozen=True)
class Sheet:
    """The written notes that performances are compared on, in quarters."""

    ids: list[str]
    pitch: list[int]
    onset: Floats
    duration: Floats
    doubles: dict[str, int] = field(default_factory=dict)  # a unison's other id, to its note


def curves(sheet: Sheet, played: Floats) -> Curves:
    """What a performance does to its score, aspect by aspect."""
    positions, chord = np.unique(sheet.onset, return_inverse=True)
    heard = ~np.isnan(played[:, ONSET])
    size = np.bincount(chord[heard], minlength=len(positions))
    with np.errstate(invalid="ignore", divide="ignore"):
        time = np.bincount(chord[heard], played[heard, ONSET], len(positions)) / size
        known = size > 0

        def clock(at: Floats) -> Floats:
            return np.interp(at, positions[known], np.maximum.accumulate(time[known]))

        beats = np.arange(np.ceil(positions[0]), np.floor(positions[-1]) + 0.5)
        period = np.log(np.maximum(np.diff(clock(beats)), 0.01))
        padded = np.pad(period, TEMPO_WINDOW // 2, mode="reflect")
        section = np.median(sliding_window_view(padded, TEMPO_WINDOW), axis=1)

        middle = (positions[:-1] + positions[1:]) / 2
        reach = np.maximum(np.diff(positions), 1.0)
        start = np.maximum(middle - reach, positions[0])
        end = np.minimum(middle + reach, positions[-1])
        local = (clock(end) - clock(start)) / (end - start)
        step = np.log(np.maximum(np.diff(time), 0.005) / (np.diff(positions) * local))

        written = clock(sheet.onset + sheet.duration) - clock(sheet.onset)
        written[(written < 0.01) | (sheet.onset + sheet.duration > positions[-1])] = np.nan
        held = np.log(np.maximum(played[:, DURATION], 0.005) / written)
    spread = np.where(size[chord] > 1, played[:, ONSET] - time[chord], np.nan)
    return {
        "dynamics": played[:, VELOCITY],
        "rubato": np.clip(period - section, -1.0, 1.0),
        "timing": np.clip(step, -1.0, 1.0),
        "articulation": np.clip(held, -3.0, 1.5),
        "asynchrony": np.clip(spread, -0.1, 0.1),
        "pedal": played[:, PEDAL],
    }


def correlation(a: Floats, b: Floats) -> float:
    """Pearson's r; a curve that is flat but for rounding has none."""
    both = np.isfinite(a) & np.isfinite(b)
    if both.sum() < 8 or min(a[both].std(), b[both].std()) < 1e-3:
        return 0.0
    return float(np.corrcoef(a[both], b[both])[0, 1])


def deviation(curve: Floats) -> float:
    finite = curve[np.isfinite(curve)]
    return float(finite.std()) if len(finite) else 0.0


def judge(sheet: Sheet, takes: list[Curves], played: Floats) -> dict[str, float]:
    coverage = float(np.mean(~np.isnan(played[:, ONSET])))
    ours = curves(sheet, played) if coverage >= MIN_COVERAGE else None
    figures = {"coverage": coverage}
    for aspect in ASPECTS:
        theirs = [take[aspect] for take in takes]
        pairs = [correlation(a, b) for a, b in itertools.combinations(theirs, 2)]
        usual = max(float(np.median([deviation(t) for t in theirs])), 1e-3)
        figures[f"pianists_{aspect}"] = float(np.mean(pairs)) if pairs else np.nan
        figures[aspect] = (
            float(np.mean([correlation(ours[aspect], t) for t in theirs])) if ours else 0
        )
        figures[f"size_{aspect}"] = deviation(ours[aspect]) / usual if ours else 0
    return figures


def summarise(pieces: list[dict[str, float]], digits: int = 3) -> dict[str, float]:
    total = {}
    for key in pieces[0]:
        values = [p[key] for p in pieces if not np.isnan(p[key])]
        average = np.median if key.startswith("size_") else np.mean
        total[key] = float(average(values)) if values else 0.0
    total["mean_r"] = float(np.mean([total[a] for a in HEADLINE]))
    total["pianists_mean_r"] = float(np.mean([total[f"pianists_{a}"] for a in HEADLINE]))
    return {key: round(value, digits) for key, value in total.items()} | {"pieces": len(pieces)}

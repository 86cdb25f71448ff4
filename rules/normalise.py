"""Take out what rules have added to the mean level and the total time."""

import numpy as np

from ..score.arrays import Floats
from .line import Line


def normalise_level(line: Line, level_db: Floats) -> Floats:
    return level_db - line.voice_mean(level_db, line.is_note) * line.is_note


def normalise_duration(line: Line, ioi_ms: Floats) -> Floats:
    return ioi_ms * line.voice_sum(line.written_ms) / line.voice_sum(ioi_ms)


def normalise_bars(line: Line, ioi_ms: Floats) -> Floats:
    """Every bar keeps its length but the last, which takes the tempo of the one before."""
    bar = np.cumsum(line.before(line.places.bar) != line.places.bar) - 1
    factor = np.bincount(bar, line.written_ms) / np.bincount(bar, ioi_ms)
    borrows = (bar == bar[line.last]) & (bar > bar[line.first])
    normalised: Floats = ioi_ms * factor[bar - borrows]
    return normalised

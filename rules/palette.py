"""Rules applied one after another, as Director Musices does: each sees what the last one left."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from . import Sync
from .articulation import duration_contrast_articulation
from .charge import harmonic_charge, melodic_charge
from .contour import high_loud
from .duration import double_duration, duration_contrast
from .line import Change, Line
from .normalise import normalise_bars, normalise_duration, normalise_level
from .phrasing import final_ritard, phrase_arch_5, phrase_arch_6
from .punctuation import punctuation
from .rule import Formula
from .sync import lateness_ms, timing_line

Palette = Sequence[tuple[Formula, float]]

SHORTEST_SOUND_MS = 10


def keep_level(line: Line, k: float) -> Change:
    return Change(level_db=normalise_level(line, line.level_db) - line.level_db)


def keep_duration(line: Line, k: float) -> Change:
    return Change(ioi_ms=normalise_duration(line, line.ioi_ms) - line.ioi_ms)


def keep_bars(line: Line, k: float) -> Change:
    return Change(ioi_ms=normalise_bars(line, line.ioi_ms) - line.ioi_ms)


def default_palette(k: float = 1) -> Palette:
    """Director Musices' own choice and order of rules, with every quantity multiplied by `k`."""
    return (
        (high_loud.formula, k),
        (melodic_charge.formula, k),
        (harmonic_charge.formula, k),
        (duration_contrast.formula, k),
        (duration_contrast_articulation.formula, k),
        (double_duration.formula, k),
        (punctuation.formula, 1.1 * k),
        (phrase_arch_5.formula, 1.5 * k),
        (phrase_arch_6.formula, 1.5 * k),
        (keep_level, 1),
        (keep_duration, 1),
        (final_ritard.formula, k),
    )


def in_sequence(voices: Line, palette: Palette, sync: Sync | None = None) -> Line:
    """Without `sync` each voice keeps its own time; with it, all follow one timing line."""
    played = _one_by_one(voices, palette)
    if sync is None:
        return played
    timing = _one_by_one(timing_line(voices, sync), palette)
    start_ms, end_ms = voices.onset_ms, voices.onset_ms + voices.written_ms
    gained_ms = np.subtract(*lateness_ms(timing, timing.ioi_ms, np.array((end_ms, start_ms))))
    return replace(played, ioi_ms=voices.written_ms + gained_ms)


def _one_by_one(line: Line, palette: Palette) -> Line:
    for formula, k in palette:
        if k != 0:
            line = line.changed(formula(line, k))
    too_short = (line.off_ms != 0) & (line.ioi_ms - line.off_ms < SHORTEST_SOUND_MS)
    return replace(
        line,
        off_ms=np.where(too_short, np.round(line.ioi_ms - SHORTEST_SOUND_MS), line.off_ms),
        ioi_ms=np.where(line.ioi_ms < 0, 1, line.ioi_ms),
    )

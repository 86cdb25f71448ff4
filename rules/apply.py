"""Rules in the form that a slider can mix, as in pDM: each alone, at k = 1, and normalised."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..score.analysis import Analysis
from ..score.arrays import Floats, last_at_or_before
from ..score.deviations import Deviations
from ..score.score import Score
from .catalogue import RULES
from .line import Change, Line
from .normalise import normalise_bars, normalise_duration, normalise_level
from .reading import Reading
from .rule import LineRule, Need, Rule, Scope, ScoreRule
from .sync import lateness_ms

# Rules that add milliseconds would overwhelm a very short gap between onsets.
STRETCH_RANGE = (-0.75, 3.0)
LENGTH_RANGE = (0.15, 1.5)  # as factors


def apply_rules(
    score: Score, analysis: Analysis, names: Iterable[str], seed: int | None = None
) -> dict[str, Deviations]:
    reading = Reading(score, analysis, seed)
    return {name: apply_rule(RULES[name], reading) for name in names}


def apply_rule(
    rule: Rule, reading: Reading, k: float = 1.0, *, keep_bars: bool = False
) -> Deviations:
    """With `keep_bars`, time taken within a bar is given back within it."""
    takes = ~reading.instruments.is_keyswitch if rule.drums else reading.pitched
    if not takes.any() or not all(_has(reading, need) for need in rule.needs):
        return Deviations()
    if isinstance(rule, ScoreRule):
        found = rule.deviations(reading)
    else:
        assert isinstance(rule, LineRule)
        found = Deviations() if rule.scope is Scope.TUTTI else _on_voices(rule, reading, k)
        if rule.scope is not Scope.VOICES:
            tutti = _on_timing_line(rule, reading, k, keep_bars and reading.analysis.on_grid)
            found = tutti if rule.scope is Scope.TUTTI else replace(found, stretch=tutti.stretch)
    return found if takes.all() else scaled(found, takes.astype(np.float64))


def scaled(deviations: Deviations, gain: Floats) -> Deviations:
    """With all that it asks of single notes multiplied by each note's gain."""
    of_onsets = ("stretch", "pedal", "pedal_change")
    columns = {n: c for n, c in vars(deviations).items() if c is not None and n not in of_onsets}
    return replace(deviations, **{name: gain * column for name, column in columns.items()})


def _has(reading: Reading, need: Need) -> bool:
    known = {
        "metre": reading.analysis.on_grid,
        "marks": reading.score.marks is not None,
        "attention": reading.analysis.attention is not None,
        "expectation": reading.analysis.expectation is not None,
        "seed": reading.seed is not None,
    }
    return known.get(need, True)


def _on_voices(rule: LineRule, reading: Reading, k: float) -> Deviations:
    voices, event = reading.voices, reading.event
    change = rule.formula(voices, k)
    offset_s = length = None
    if change.ioi_ms is not None and rule.scope is Scope.VOICES:
        late_ms = np.cumsum(change.ioi_ms) - change.ioi_ms
        offset_s = (late_ms - late_ms[voices.first])[event] / 1000
    if change.off_ms is not None:
        length = _length(
            reading, change.off_ms[event], voices.onset_ms[event] + voices.written_ms[event]
        )
    level_db = _level_db(rule, voices, change)
    return Deviations(
        level_db=None if level_db is None else level_db[event],
        length=length,
        offset_s=offset_s,
        cents=None if change.cents is None else change.cents[event],
    )


def _on_timing_line(rule: LineRule, reading: Reading, k: float, keep_bars: bool) -> Deviations:
    line = reading.timing if rule.drums else reading.pitched_timing
    onsets = reading.score.onsets
    change = rule.formula(line, k)
    stretch = None
    if change.ioi_ms is not None:
        ioi_ms = np.maximum(line.ioi_ms + change.ioi_ms, line.ioi_ms / 100)
        if rule.normalised:
            ioi_ms = (normalise_bars if keep_bars else normalise_duration)(line, ioi_ms)
        edges_ms = 1000 * np.append(onsets.at_s, onsets.at_s[-1] + reading.span_s[-1])
        gained_s = np.diff(lateness_ms(line, ioi_ms, edges_ms)) / 1000
        stretch = np.clip(gained_s / reading.span_s, *STRETCH_RANGE)
    if rule.scope is Scope.BOTH:
        return Deviations(stretch=stretch)

    event = last_at_or_before(line.onset_q, onsets.at_q + 1e-6)
    level_db, length = _level_db(rule, line, change), None
    if change.off_ms is not None:  # the silence is kept by every note that ends there
        last = event[reading.release_onset]
        length = _length(reading, change.off_ms[last], line.onset_ms[last] + line.written_ms[last])
    return Deviations(
        stretch=stretch,
        level_db=None if level_db is None else level_db[event][onsets.of_note],
        length=length,
    )


def _level_db(rule: LineRule, line: Line, change: Change) -> Floats | None:
    if change.level_db is None or not rule.normalised:
        return change.level_db
    return normalise_level(line, change.level_db)


def _length(reading: Reading, off_ms: Floats, next_ms: Floats) -> Floats:
    """A silence that the score already leaves before `next_ms` counts towards the one asked for."""
    score = reading.score
    duration_ms = np.maximum(1000 * score.duration_s, 1)
    silent_ms = np.maximum(next_ms - 1000 * score.onset_s - duration_ms, 0)
    cut_ms = off_ms - np.clip(off_ms, 0, silent_ms)
    return np.log(np.clip(1 - cut_ms / duration_ms, *LENGTH_RANGE))

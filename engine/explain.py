"""Why each note sounds as it does."""

from collections import defaultdict

import numpy as np

from ..score.arrays import Floats, Ints
from ..score.deviations import VELOCITY_PER_DB
from ..score.performance import Performance
from .controls import Controls
from .mixer import mix
from .pedal import sustain_pedal
from .plan import Plan
from .weighting import Weight, Weighting


def shares_of_notes(
    plan: Plan, controls: Controls, rows: Ints | slice = slice(None)
) -> dict[str, dict[str, Floats]]:
    """What each rule and net asks of these notes, before the soft limits.

    By source, then by those that it changes of `velocity`, `ioi_ms` (the time to the next onset),
    `onset_ms`, `length_ms` and `cents`.
    """
    score, weighting = plan.score, Weighting(plan, controls)
    if not len(score.notes):
        return {}
    onset = score.onsets.of_note[rows]
    ioi_s = np.diff(score.onsets.at_s, append=score.tempo.seconds(score.end_q))[onset]

    def asked(quantity: str) -> dict[str, Floats]:
        def pick(values: Weight) -> Weight:
            chosen = onset if quantity == "stretch" else rows
            return values[chosen] if isinstance(values, np.ndarray) else values

        sums: dict[str, Floats] = defaultdict(lambda: np.zeros(len(onset)))
        gain = pick(weighting.gain(quantity))
        for share, values, weight in weighting.terms(quantity):
            sums[share.name] += pick(values) * pick(weight) * gain
        return sums

    quarter_s = score.tempo.quarter_s_at(score.notes.onset_q)
    is_pedalled = sustain_pedal(plan, weighting, score.notes.onset_q, quarter_s)[1][rows]
    wet = asked("length")
    lengths = {
        name: np.where(is_pedalled, wet[name], dry) for name, dry in asked("dry_length").items()
    }
    may_bend = plan.restraints.may_bend[rows]
    columns: dict[str, dict[str, Floats]] = {
        "velocity": {name: VELOCITY_PER_DB * db for name, db in asked("level_db").items()},
        "ioi_ms": {name: 1000 * ioi_s * stretch for name, stretch in asked("stretch").items()},
        "onset_ms": {name: 1000 * offset_s for name, offset_s in asked("offset_s").items()},
        "length_ms": {n: 1000 * score.duration_s[rows] * np.expm1(x) for n, x in lengths.items()},
        "cents": {
            name: may_bend * cents for name, cents in asked("cents").items() if may_bend.any()
        },
    }
    return {
        share.name: {unit: each[share.name] for unit, each in columns.items() if share.name in each}
        for share, _ in weighting.shares
    }


def note_table(
    plan: Plan, controls: Controls, performance: Performance | None = None
) -> dict[str, np.ndarray]:
    """The columns of `render --notes`, for this performance of the plan or else for its mix."""
    performance = performance or mix(plan, controls)
    shares = shares_of_notes(plan, controls)
    return played_columns(performance) | {
        f"{source}_{unit}": values[performance.audible].round(2)
        for source, units in shares.items()
        for unit, values in units.items()
    }


def played_columns(performance: Performance) -> dict[str, np.ndarray]:
    notes, marks = performance.score.notes, performance.score.marks
    columns = {
        "id": marks.id if marks else np.char.add("n", np.arange(len(notes)).astype(str)),
        "pitch": notes.pitch,
        "score_onset": marks.written_onset_q if marks else notes.onset_q,
        "onset": performance.onset_s,
        "duration": performance.duration_s,
        "velocity": performance.velocity,
    }
    return {name: column[performance.audible] for name, column in columns.items()}

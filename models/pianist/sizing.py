"""Bring the net's answers up to a pianist's size, around what the file already does.

A net that is unsure answers near the mean, so its curves are about half as large as any pianist's.
"""

import numpy as np

from ...score.arrays import Floats
from .answers import Answers, size_of
from .outline import Outline

# Of a pianist's standard deviation. Part of a pianist's timing and asynchrony is accident, and to
# make all of it deliberate would exaggerate.
SHARE = {"dynamics": 0.92, "rubato": 0.9, "timing": 0.85, "articulation": 0.9, "asynchrony": 0.6}
MOST_GAIN = 2.6  # where the net has little to say, little is done
LEAST_KEPT_OF_MARKS, LEAST_KEPT_OF_VELOCITIES, LEAST_KEPT_OF_TEMPO = 0.6, 0.75, 0.8
STRETCH_RANGE = (-0.7, 1.2)  # log


def gain_for(curve: Floats, size: float) -> float:
    return min(size / max(float(curve.std()), 1e-9), MOST_GAIN)


def sized(answers: Answers, aspect: str, unit: float) -> Floats:
    """About its own mean."""
    curve = answers[aspect] * unit
    mean = float(curve.mean())
    return mean + (curve - mean) * gain_for(curve, SHARE[aspect] * size_of(answers, aspect))


def around_written(whole: Floats, written: Floats, size: float, least_kept: float) -> Floats:
    """What to add to `written` to get a curve like `whole`, of this size, with the same mean.

    The part of `whole` that follows the written curve is not added a second time, and the written
    curve is never flattened below `least_kept`, even if the sum is then larger than `size`.
    """
    whole, written = whole - whole.mean(), written - written.mean()
    variance = float(written.var())
    slope = float(np.mean(whole * written)) / variance if variance > 1e-9 else 0.0
    own = whole - slope * written
    kept = max(slope * gain_for(whole, size), least_kept)
    room = np.sqrt(max(size**2 - kept**2 * variance, 0.0))
    return own * gain_for(own, max(room, min(float(own.std()), size))) + (kept - 1) * written


def velocity_change(answers: Answers, outline: Outline) -> Floats:
    pianists = size_of(answers, "dynamics")
    written = outline.score.notes.velocity.astype(np.float64)
    size = SHARE["dynamics"] * pianists
    # Velocities that someone chose stay whole, unless they alone are wider than a pianist's.
    least_kept = float(np.clip(pianists / max(written.std(), 1.0), LEAST_KEPT_OF_VELOCITIES, 1.0))
    if outline.score.marks is not None:
        least_kept = LEAST_KEPT_OF_MARKS
    return around_written(answers["dynamics"] * pianists, written, size, least_kept)


def log_stretch(answers: Answers, outline: Outline) -> Floats:
    """For each onset. The last onset comes when it is written to."""
    gap_s, written = outline.gap_s[:-1], outline.written_rubato[:-1]
    if len(gap_s) < 2:
        return np.zeros(len(outline.gap_s))
    rubato, timing = (size_of(answers, aspect) for aspect in ("rubato", "timing"))
    whole = written + answers["stretch"][:-1] * np.sqrt(rubato * timing)

    # The tempo of the surrounding quarters, and each gap against it, are sized apart.
    at_q, gap_q = outline.score.onsets.at_q, outline.gap_q[:-1]
    middle_q, reach_q = at_q[:-1] + gap_q / 2, np.maximum(gap_q, 1.0)
    slow = _mean_over(whole, at_q, middle_q - reach_q, middle_q + reach_q)
    quick = (whole - slow) * gain_for(whole - slow, SHARE["timing"] * timing)
    quarters_q = np.unique(np.floor(at_q[:-1]))
    gain = 1.5
    for _ in range(3):
        by_quarter = _mean_over(gain * slow + quick, at_q, quarters_q, quarters_q + 1)
        gain = min(gain * gain_for(np.clip(by_quarter, -1, 1), SHARE["rubato"] * rubato), MOST_GAIN)
    whole = max(gain, 1.0) * slow + quick

    change = around_written(whole, written, float(whole.std()), LEAST_KEPT_OF_TEMPO)
    change = np.clip(change, *STRETCH_RANGE)
    change -= np.log(np.average(np.exp(change), weights=gap_s))
    return np.r_[change, max(change[-1], 0.0)]


def _mean_over(log_factor: Floats, at_q: Floats, start_q: Floats, end_q: Floats) -> Floats:
    """The log of how much each span is lengthened, if each gap is lengthened by its factor."""
    clock = np.r_[0.0, np.cumsum(np.diff(at_q) * np.exp(log_factor))]
    start_q, end_q = np.maximum(start_q, at_q[0]), np.minimum(end_q, at_q[-1])
    lengths = np.interp(end_q, at_q, clock) - np.interp(start_q, at_q, clock)
    means: Floats = np.log((lengths + 1e-9) / (end_q - start_q + 1e-9))
    return means

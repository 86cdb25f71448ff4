"""Bring the net's answers up to a pianist's size, around what the file already does.

A net that is unsure answers near the mean, so its curves are about half as large as any pianist's.
"""

import numpy as np

from ...score.arrays import Floats
from .answers import Answers, size_of
from .outline import Outline

# Of a pianist's standard deviation. Part of a pianist's asynchrony is accident, and to make all of
# it deliberate would exaggerate.
SHARE = {"articulation": 0.95, "asynchrony": 0.75}
LOUD_VELOCITY, HEADROOM = 95, 20  # above the first, a pianist has only so much more to give
LOUDEST_MEAN = 100  # a file that is louder all through leaves no room for a melody above it
LONG_WAIT_S = 6.0  # bars of rest are counted, and give or take no more time than this would
MORE_OVERLAP = 0.05  # log
MOST_GAIN = 2.6  # where the net has little to say, little is done
LEAST_KEPT_OF_MARKS, LEAST_KEPT_OF_VELOCITIES, LEAST_KEPT_OF_TEMPO = 0.6, 0.75, 0.8
# The nets learned from concert pieces, and a few bars do not earn a sonata's gestures. These run
# from a short piece to a long one. The stretch is a log, which is neared but never reached.
PIECE_S, MOST_STRETCH, DYNAMICS_SHARE = (15.0, 80.0), (0.3, 1.5), (0.8, 1.0)
USUAL_TEMPO_GAIN, LARGE_GESTURES, QUICK_NOTES = 1.2, 0.5, 0.25
QUICK_GAP_S = (0.15, 0.45)  # from wholly quick to not at all
# The last chord is held longer by the least of: a time, a share of the piece, and of itself.
LAST_CHORD_S, LAST_CHORD_SHARE, LAST_CHORD_STRETCH = 1.0, 0.025, 0.6


def gain_for(curve: Floats, size: float) -> float:
    return min(size / max(float(curve.std()), 1e-9), MOST_GAIN)


def log_length(answers: Answers) -> Floats:
    """How long each key is down, over its note's length."""
    length, size = answers["articulation"], SHARE["articulation"] * size_of(answers, "articulation")
    mean = float(length.mean())
    wider = mean + (length - mean) * gain_for(length, size)
    # Overlaps that were made larger would smear a melody.
    return np.minimum(wider, np.maximum(length, 0.0) + MORE_OVERLAP)


def lateness_s(answers: Answers, outline: Outline) -> Floats:
    """Of each note, against the mean of its chord."""
    onsets, size_s = outline.score.onsets, size_of(answers, "asynchrony")
    late_s = answers["asynchrony"] * size_s
    late_s -= (np.add.reduceat(late_s, onsets.first_note) / onsets.size)[onsets.of_note]
    in_chords = late_s[onsets.size[onsets.of_note] > 1]
    return late_s * gain_for(in_chords, SHARE["asynchrony"] * size_s) if len(in_chords) else late_s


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
    own *= gain_for(own, max(room, min(float(own.std()), size)))
    change: Floats = own + (kept - 1) * written
    return change


def velocity_change(answers: Answers, outline: Outline) -> Floats:
    pianists = size_of(answers, "dynamics")
    written = outline.score.notes.velocity.astype(np.float64)
    size = pianists * float(np.interp(outline.gap_s.sum(), PIECE_S, DYNAMICS_SHARE))
    # Velocities that someone chose stay whole, unless they alone are wider than a pianist's.
    least_kept = float(np.clip(pianists / max(written.std(), 1.0), LEAST_KEPT_OF_VELOCITIES, 1.0))
    if outline.score.marks is not None:
        least_kept = LEAST_KEPT_OF_MARKS
    change = around_written(answers["dynamics"] * pianists, written, size, least_kept)
    lowered = max(float(written.mean()) - LOUDEST_MEAN, 0.0)
    written -= lowered
    loud = np.maximum(LOUD_VELOCITY, written * (outline.score.marks is None))
    over = np.maximum(written + change - np.maximum(loud, written.mean()), 0.0)
    change -= over - HEADROOM * np.tanh(over / HEADROOM)
    return change - lowered


def log_stretch(answers: Answers, outline: Outline) -> Floats:
    """For each onset. The piece keeps its written length."""
    gap_s, written = outline.gap_s[:-1], outline.written_rubato[:-1]
    if len(gap_s) < 2:
        return np.zeros(len(outline.gap_s))
    rubato = size_of(answers, "rubato")
    whole = written + answers["stretch"][:-1] * np.sqrt(rubato * size_of(answers, "timing"))
    whole -= np.median(whole)

    # A plain gain would make the pulse lurch. Pianists keep it steady and spend their rubato on a
    # few large gestures, and on the quick notes within a beat.
    large = np.tanh(np.abs(whole) / (2 * whole.std() + 1e-9))
    whole *= (1 + LARGE_GESTURES * large) / (1 + LARGE_GESTURES / 2)
    at_q = outline.score.onsets.at_q
    quarter_q = np.floor(at_q[:-1])
    within = whole - _mean_over(whole, at_q, quarter_q, np.maximum(quarter_q + 1, at_q[1:]))
    whole += QUICK_NOTES * within * np.interp(gap_s, QUICK_GAP_S, (1.0, 0.0))
    quarter_q = np.unique(quarter_q)
    by_quarter = np.clip(_mean_over(whole, at_q, quarter_q, quarter_q + 1), -1, 1)
    # The size of a piece's rubato is hard to guess, so the guess is followed only half way.
    whole *= np.sqrt(USUAL_TEMPO_GAIN * gain_for(by_quarter, rubato))

    change = around_written(whole, written, float(whole.std()), LEAST_KEPT_OF_TEMPO)
    most = np.interp(gap_s.sum(), PIECE_S, MOST_STRETCH)
    change = most * np.tanh(change / most) * LONG_WAIT_S / np.maximum(gap_s, LONG_WAIT_S)
    change -= np.log(np.average(np.exp(change), weights=gap_s))
    held_s = min(
        LAST_CHORD_S, LAST_CHORD_SHARE * gap_s.sum(), LAST_CHORD_STRETCH * outline.gap_s[-1]
    )
    return np.append(change + np.log1p(-held_s / gap_s.sum()), np.log1p(held_s / outline.gap_s[-1]))


def _mean_over(log_factor: Floats, at_q: Floats, start_q: Floats, end_q: Floats) -> Floats:
    """The log of how much each span is lengthened, if each gap is lengthened by its factor."""
    clock = np.r_[0.0, np.cumsum(np.diff(at_q) * np.exp(log_factor))]
    start_q, end_q = np.maximum(start_q, at_q[0]), np.minimum(end_q, at_q[-1])
    lengths = np.interp(end_q, at_q, clock) - np.interp(start_q, at_q, clock)
    means: Floats = np.log((lengths + 1e-9) / (end_q - start_q + 1e-9))
    return means

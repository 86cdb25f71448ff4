"""Whether a file already holds someone's playing."""

import numpy as np

from ..score.arrays import Bools
from ..score.score import Score
from .line import on_pulse

FEWEST_NOTES = 12  # fewer are no evidence
FINEST_VALUE_Q = 1 / 24  # thirty-seconds and their triplets fall on this grid
# A sequencer's "humanise" leaves notes nearer to the sixteenths and triplets than a player can.
SCATTER_S, SCATTER_Q, SCATTERED_SHARE = 0.01, 0.025, 0.85
HELD_TEMPO_Q = 4.0
FEWEST_VELOCITIES = 9  # more than the eight written dynamics
# Of a pianist's velocities about half are met again at once; of written ones, four in five or more.
ECHOED_SHARE = 0.72


def has_played_timing(score: Score) -> bool:
    """Rubato lies in the notes or in the tempo map. Notes off the grid may still be mechanical."""
    if score.marks is not None or len(score.onsets) < FEWEST_NOTES:
        return False
    if _is_quantised(score):
        return _has_played_tempo(score)
    gap_s = np.diff(score.onsets.at_s)
    met_lately = np.any(
        [np.abs(gap_s[4:] - gap_s[4 - by : -by]) < 1e-4 for by in (1, 2, 3, 4)], axis=0
    )
    return bool(met_lately.mean() < 0.5 and not _has_exact_values(score))


def _has_exact_values(score: Score) -> bool:
    """Notes timed in seconds miss the grid, yet each note value is the same to within a tick."""
    gap = np.rint(np.diff(score.onsets.at_q) * score.ticks_per_quarter)
    gaps = np.sort(gap)
    same, alike = (
        np.searchsorted(gaps, gap + ticks, "right") - np.searchsorted(gaps, gap - ticks)
        for ticks in (1, 6)
    )
    return bool(np.mean((same > 1) & (same == alike)) > 0.7)


def _is_quantised(score: Score) -> bool:
    onset_q = score.notes.onset_q
    if on_pulse(onset_q, FINEST_VALUE_Q).mean() > 0.7:
        return True
    off_q = np.min([np.abs(onset_q - np.rint(onset_q * n) / n) for n in (4, 6)], axis=0)
    near_q = np.minimum(SCATTER_S / score.tempo.quarter_s_at(onset_q), SCATTER_Q)
    return bool(np.mean(off_q < near_q) > SCATTERED_SHARE)


def _has_played_tempo(score: Score) -> bool:
    """The tempo keeps turning. After a written pause or ritardando it comes back, and holds."""
    changes = np.diff(score.tempo.quarter_s, prepend=0) != 0
    at_q, quarter_s = score.tempo.at_q[changes], score.tempo.quarter_s[changes]
    turns = np.count_nonzero(np.diff(np.sign(np.diff(quarter_s))))
    span_q = np.diff(np.minimum(at_q, score.end_q), append=score.end_q)
    tempo = np.unique(quarter_s, return_inverse=True)[1]
    holds = (span_q > HELD_TEMPO_Q) | (tempo == np.bincount(tempo, span_q).argmax())
    return bool(turns >= max(6, score.end_q / 12) and span_q[holds].sum() < 0.4 * score.end_q)


def has_played_dynamics(score: Score, timing_is_played: bool) -> Bools:
    """For each note: its part's velocities are many, and go up and down from note to note."""
    velocity = score.notes.velocity
    if score.marks is not None or np.count_nonzero(np.bincount(velocity)) < FEWEST_VELOCITIES:
        return np.zeros(len(velocity), np.bool_)
    order = np.argsort(score.part, kind="stable")
    part, velocity = score.part[order], velocity[order]
    size, steps = np.bincount(part), np.diff(velocity)
    turns = np.bincount(part, np.r_[0, steps[1:] * steps[:-1] < 0, 0])
    kinds = np.bincount(np.unique(128 * part + velocity) // 128)
    played: Bools = (kinds >= FEWEST_VELOCITIES) & (turns > 0.2 * size)
    if not timing_is_played:
        # Hairpins over two hands, beat accents and a slight scatter go up and down too.
        echoed = np.zeros(len(part), np.bool_)
        for by in range(1, 9):
            echoed[by:] |= np.abs(velocity[by:] - velocity[:-by]) <= (2 if by <= 3 else 0)
        played &= np.bincount(part, echoed) < ECHOED_SHARE * size
    elif played[part].mean() > 0.3:  # then a plainer part is the same player's other hand
        played = kinds > 2
    return played[score.part]

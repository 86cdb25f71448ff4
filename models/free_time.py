"""Finding the beat and the bar of music that was played freely, at a fairly steady tempo."""

from dataclasses import dataclass

import numpy as np

from ..score.arrays import Floats, Ints
from ..score.score import Score

BEATS_S = np.geomspace(0.3, 1.2, 121)
VALUES_Q = np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4])
ODDNESS = np.array([1.0, 0.3, 1.8, 0, 1.0, 0.5, 0.9, 0.9])  # how much rarer than a quarter
SLOPPINESS = 0.1  # of a note's length
ONE_CHORD_S = 0.07
GAPS_HEARD = 500  # enough to settle the tempo
BARS = [(beats, upbeat) for beats in (4, 3) for upbeat in range(2 * beats)]  # upbeats in eighths


@dataclass(frozen=True, eq=False)
class Beat:
    length_s: float
    to_a_bar: int
    chord: Ints  # each note's row below
    # A row for each chord, and one for the end:
    played_q: Floats  # its position in the file
    counted_q: Floats  # and as a musician would count it

    def count(self, position_q: Floats) -> Floats:
        return np.interp(position_q, self.played_q, self.counted_q)


def find_beat(played: Score, usual_beat_s: float) -> Beat:
    struck = np.diff(played.onset_s, prepend=-np.inf) > ONE_CHORD_S
    chord, at_s = np.cumsum(struck) - 1, played.onset_s[struck]
    end_s = max(float(played.tempo.seconds(played.end_q)), played.onset_s[-1] + ONE_CHORD_S)
    beat_s, gaps_q = _note_values(np.diff(at_s), usual_beat_s)
    lengths_q = np.r_[gaps_q, np.clip(np.rint((end_s - at_s[-1]) / beat_s), 1, VALUES_Q[-1])]
    at_q = np.r_[0.0, np.cumsum(lengths_q)]
    loudest = np.maximum.reduceat(played.notes.velocity, np.flatnonzero(struck))
    beats, start_q = _bar(at_q[:-1], lengths_q, loudest, np.bincount(chord))
    played_q = np.r_[played.notes.onset_q[struck], played.tempo.quarters(end_s)]
    return Beat(beat_s, beats, chord, played_q, start_q + at_q)


def _note_values(gaps_s: Floats, usual_beat_s: float) -> tuple[float, Floats]:
    """The beat at which the gaps are nearest to common note values, and those values."""

    def misfit(gaps_q: Floats) -> Floats:
        ratio = np.minimum(gaps_q[..., None], VALUES_Q[-1]) / VALUES_Q
        return np.asarray(0.5 * (np.log(ratio) / SLOPPINESS) ** 2 + ODDNESS)

    heard_s = gaps_s[:GAPS_HEARD]
    cost = misfit(heard_s / BEATS_S[:, None]).min(2).sum(1)
    cost += (4 + len(heard_s) / 2) * np.log(BEATS_S / usual_beat_s) ** 2
    beat_s = float(BEATS_S[cost.argmin()])
    return beat_s, VALUES_Q[misfit(gaps_s / beat_s).argmin(1)]


def _bar(at_q: Floats, length_q: Floats, velocity: Ints, size: Ints) -> tuple[int, float]:
    """The beats in a bar, and the first note's place: long, loud, full chords fall on beat one."""
    stress = np.log(length_q) + 2 * np.log(velocity) + np.log(size)
    stress += 0.3 - stress.mean()  # any note on a downbeat is better than none
    stress[0] += 0.5  # most pieces start on one

    def fit(beats: int, upbeat: int) -> float:
        place_q = (at_q - upbeat / 2) % beats
        weight = (place_q == 0) + 0.4 * (beats == 4) * (place_q == 2) + 0.3 * (place_q % 1 == 0)
        return float(stress @ weight)

    beats, upbeat = max(BARS, key=lambda bar: fit(*bar))
    return beats, -upbeat / 2 % beats

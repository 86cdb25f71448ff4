"""Finding the beat and the bar of a theme that was played freely."""

from dataclasses import replace

import numpy as np

from ...score.arrays import Floats, Ints, take_rows
from ...score.events import META, Events, time_signature
from ...score.score import Score
from ...score.tempo import TempoMap

BEATS_S = np.geomspace(0.3, 1.2, 121)
USUAL_BEAT_S = 0.55
VALUES_Q = np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4])
ODDNESS = np.array([1.0, 0.3, 1.8, 0, 1.0, 0.5, 0.9, 0.9])  # how much rarer than a quarter
SLOPPINESS = 0.1  # of a note's length
ONE_CHORD_S = 0.07
BARS = [(beats, upbeat) for beats in (4, 3) for upbeat in range(2 * beats)]  # upbeats in eighths


def notate(played: Score) -> Score:
    """The same notes on a grid of sixteenths, at their tempo, in 4/4 or 3/4."""
    notes, events = played.notes, played.events
    struck = np.diff(played.onset_s, prepend=-np.inf) > ONE_CHORD_S
    chord = np.cumsum(struck) - 1
    at_s, end_s = played.onset_s[struck], played.onset_s + played.duration_s
    beat_s, gaps_q = _note_values(np.diff(at_s))
    at_q = np.r_[0.0, np.cumsum(gaps_q)]
    last_q = max(1.0, np.rint((end_s.max() - at_s[-1]) / beat_s))
    loudest = np.maximum.reduceat(notes.velocity, np.flatnonzero(struck))
    beats, start_q = _bar(at_q, np.r_[gaps_q, last_q], loudest, np.bincount(chord))

    def position_q(time_s: Floats) -> Floats:
        marks_s = np.r_[at_s, max(end_s.max(), at_s[-1] + ONE_CHORD_S)]
        return start_q + np.interp(time_s, marks_s, np.r_[at_q, at_q[-1] + last_q])

    onset_q = start_q + at_q[chord]
    duration_q = np.maximum(np.ceil(4 * position_q(end_s) - 0.3) / 4 - onset_q, 0.25)
    written = replace(notes, onset_q=onset_q, duration_q=duration_q)
    kept = take_rows(events, events.status != META)
    kept = replace(kept, at_q=position_q(played.tempo.seconds(kept.at_q)))
    return Score(
        take_rows(written, np.lexsort((notes.pitch, onset_q))),
        TempoMap.steady(beat_s),
        kept.merged(Events.of([(0.0, 0, time_signature(beats, 4))])),
        title=played.title,
    )


def _note_values(gaps_s: Floats) -> tuple[float, Floats]:
    """The beat at which the gaps are nearest to common note values, and those values."""

    def misfit(beat_s: float) -> Floats:
        ratio = np.minimum(gaps_s[:, None] / beat_s, VALUES_Q[-1]) / VALUES_Q
        return np.asarray(0.5 * (np.log(ratio) / SLOPPINESS) ** 2 + ODDNESS)

    costs = [
        misfit(beat_s).min(1).sum() + 4 * np.log(beat_s / USUAL_BEAT_S) ** 2 for beat_s in BEATS_S
    ]
    beat_s = float(BEATS_S[np.argmin(costs)])
    return beat_s, VALUES_Q[misfit(beat_s).argmin(1)]


def _bar(at_q: Floats, length_q: Floats, velocity: Ints, size: Ints) -> tuple[int, float]:
    """The beats in a bar and the first note's place: long, loud and full chords fall on beat one."""
    stress = np.log(length_q) + 2 * np.log(velocity) + np.log(size)
    stress += 0.3 - stress.mean()  # any note on a downbeat is better than none
    stress[0] += 0.5  # most themes start on one

    def fit(beats: int, upbeat: int) -> float:
        place_q = (at_q - upbeat / 2) % beats
        weight = (place_q == 0) + 0.4 * (beats == 4) * (place_q == 2) + 0.3 * (place_q % 1 == 0)
        return float(stress @ weight)

    beats, upbeat = max(BARS, key=lambda bar: fit(*bar))
    return beats, -upbeat / 2 % beats

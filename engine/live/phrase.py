"""Notes from the keyboard as a score, with a beat found in them."""

from collections.abc import Sequence

import numpy as np

from ...models.touch.features import CHORD_S
from ...score.arrays import Floats, Ints
from ...score.errors import Refusal
from ...score.events import Events
from ...score.notes import Notes
from ...score.score import Score
from ...score.tempo import TempoMap
from ..realtime.snapshot import LiveNote

PAUSE_S = 1.2  # with no key down, this ends a phrase
STEPS_S = np.geomspace(0.06, 0.8, 120)  # candidates for the shortest note value
USUAL_QUARTER_S = 0.55
STEADY_S = 0.008  # a sequencer's notes are no further from its grid than this


def last_phrase(notes: Sequence[LiveNote]) -> Score:
    """What the player played since the last pause."""
    played = [note for note in notes if note.played_velocity]
    if not played:
        raise Refusal("nothing has been played yet")
    first, sounding_until_s = 0, played[0].onset_s
    for i, note in enumerate(played):
        first = i if note.onset_s - sounding_until_s > PAUSE_S else first
        sounding_until_s = max(sounding_until_s, note.release_s or note.onset_s)
    return as_score(played[first:], sounding_until_s + USUAL_QUARTER_S)[0]


def as_score(
    notes: Sequence[LiveNote], now_s: float, pedals: Sequence[tuple[float, bytes]] = ()
) -> tuple[Score, Ints]:
    """The score, and its row for each note. The player's own timing is kept, in the tempo map."""
    onset_s = np.array([note.onset_s for note in notes])
    release_s = np.array([note.release_s or now_s for note in notes])
    chord_s = [onset_s[0]]
    for time_s in onset_s:
        if time_s - chord_s[-1] >= CHORD_S:
            chord_s.append(time_s)
    chord_q, tempo, step_q = _beat(np.diff(chord_s))
    onset_q = chord_q[np.searchsorted(chord_s, onset_s, side="right") - 1]
    end_q = tempo.quarters(release_s - onset_s[0])
    on_step_q = np.rint(end_q / step_q) * step_q
    end_q = np.where(np.abs(end_q - on_step_q) < 0.2 * step_q, on_step_q, end_q)
    pitch, velocity, channel = np.array([(n.pitch, n.played_velocity, n.channel) for n in notes]).T
    rows = Notes.of(onset_q, np.maximum(end_q - onset_q, step_q / 4), pitch, velocity, channel)
    events = [(float(tempo.quarters(max(at_s - onset_s[0], 0.0))), 0, m) for at_s, m in pedals]
    score = Score(rows, tempo, Events.of(events), title="Your phrase")
    return score, np.argsort(np.lexsort((pitch, onset_q)))


def _beat(gaps_s: Floats) -> tuple[Floats, TempoMap, float]:
    """Each chord's position, the tempo map that puts it at its time, and the shortest value."""
    if not len(gaps_s):
        return np.zeros(1), TempoMap.steady(), 0.25
    multiples = gaps_s / STEPS_S[:, None]
    misfit = np.abs(multiples - np.maximum(np.rint(multiples), 1)).mean(axis=1)
    best = np.argmin(misfit - 0.03 * np.log(STEPS_S))  # half of a good step fits as well
    steps = np.maximum(np.rint(multiples[best]), 1)
    step_s = gaps_s.sum() / steps.sum()
    step_q = float(2.0 ** np.rint(np.log2(step_s / USUAL_QUARTER_S)))
    chord_q = np.r_[0.0, np.cumsum(steps)] * step_q
    if np.abs(np.cumsum(gaps_s - steps * step_s)).max() < STEADY_S:
        return chord_q, TempoMap.steady(step_s / step_q), step_q
    return chord_q, TempoMap(chord_q, np.r_[gaps_s / steps, step_s] / step_q), step_q

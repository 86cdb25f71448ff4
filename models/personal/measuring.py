"""What a playing does to its score, as four curves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...score.arrays import Floats, Ints
from ..pianist.columns import running_totals
from ..pianist.outline import Outline

# dynamics: velocity. tempo: the log of the time to the next onset over the written time.
# articulation: the log of the key's time down over the note's length. asynchrony: ms after the chord.
ASPECTS = ("dynamics", "tempo", "articulation", "asynchrony")
SHORTEST_S = 0.005
WIDEST_SPREAD_MS = 100.0
HELD_RANGE = (-3.0, 1.5)
SECTION_Q = 32.0  # tempo that stays changed for this long is no rubato
MOST_RUBATO = 1.2


class Curve(NamedTuple):
    rows: Ints  # notes of the outline; for tempo, its onsets
    values: Floats


@dataclass(frozen=True, eq=False)
class Playing:
    """How some notes of an outline were played, in the outline's order."""

    notes: Ints
    onset_s: Floats
    duration_s: Floats
    velocity: Ints


def measure(outline: Outline, playing: Playing) -> dict[str, Curve]:
    score, notes = outline.score, playing.notes
    onsets, chord, size = np.unique(
        score.onsets.of_note[notes], return_inverse=True, return_counts=True
    )
    played_s = np.bincount(chord, playing.onset_s) / size
    written_s = score.onsets.at_s[onsets]

    is_step = np.diff(onsets) == 1
    stretch = np.log(np.maximum(np.diff(played_s), SHORTEST_S) / outline.gap_s[onsets[:-1]])
    steps, stretch = onsets[:-1][is_step], stretch[is_step]
    usual = np.median(stretch) if len(stretch) else 0.0
    section = usual + smoothed(
        outline, Curve(steps, np.clip(stretch - usual, -0.7, 0.7)), SECTION_Q
    )

    # Past the last onset the clock runs on at the mean tempo.
    end_s = score.onset_s[notes] + outline.duration_s[notes]
    clock_s = np.maximum.accumulate(played_s)
    slot_s = np.interp(end_s, written_s, clock_s) - clock_s[chord]
    slot_s += np.exp(usual) * np.maximum(end_s - written_s[-1], 0.0)
    held = np.log(np.maximum(playing.duration_s, SHORTEST_S) / np.maximum(slot_s, 2 * SHORTEST_S))

    spread_ms = np.clip(
        1000 * (playing.onset_s - played_s[chord]), -WIDEST_SPREAD_MS, WIDEST_SPREAD_MS
    )
    return {
        "dynamics": Curve(notes, playing.velocity.astype(np.float64)),
        "tempo": Curve(steps, np.clip(stretch - section, -MOST_RUBATO, MOST_RUBATO)),
        "articulation": Curve(notes, np.clip(held, *HELD_RANGE)),
        "asynchrony": Curve(notes[size[chord] > 1], spread_ms[size[chord] > 1]),
    }


def smoothed(outline: Outline, tempo: Curve, span_q: float) -> Floats:
    """The mean of a tempo curve over so many quarters around each of its gaps."""
    if not len(tempo.rows):
        return tempo.values
    gap_q = outline.gap_q[tempo.rows]
    edges_q, areas = running_totals(gap_q), running_totals(gap_q * tempo.values)
    middle_q = edges_q[:-1] + gap_q / 2
    first_q, last_q = (np.clip(middle_q + side * span_q / 2, 0, edges_q[-1]) for side in (-1, 1))
    area = np.interp(last_q, edges_q, areas) - np.interp(first_q, edges_q, areas)
    mean: Floats = area / (last_q - first_q)
    return mean

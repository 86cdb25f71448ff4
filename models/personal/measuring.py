"""What a playing does to its score, as a curve for each aspect."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...score.arrays import Floats, Ints
from .quantities import Page

ASPECTS = (
    "dynamics",  # velocity
    "rubato",  # the log of a beat's length over the written, beside the tempo of its section
    "timing",  # the same for the time to the next onset, beside its beat
    "articulation",  # the log of the key's time down over the note's length
    "asynchrony",  # milliseconds after the chord's mean
)
SHORTEST_S = 0.005
WIDEST_SPREAD_MS = 100.0
HELD_RANGE = (-3.0, 1.5)
SECTION_BEATS = 16  # on either side; a tempo that holds this long is no rubato
MOST_STRETCH = 1.0
FEWEST_VALUES, FLAT = 4, 0.003


class Curve(NamedTuple):
    notes: Ints  # of the page; a beat or an onset is known by its first top note
    values: Floats

    @property
    def varies(self) -> bool:
        """A keyboard that is not touch-sensitive, or a quantised take, gives a flat curve."""
        return len(self.values) >= FEWEST_VALUES and bool(self.values.std() > FLAT)


@dataclass(frozen=True, eq=False)
class Playing:
    """How some notes of a page were played, in the page's order."""

    notes: Ints
    onset_s: Floats
    duration_s: Floats
    velocity: Ints


def measure(page: Page, playing: Playing) -> dict[str, Curve]:
    score, notes = page.score, playing.notes
    onsets, chord, size = np.unique(page.onset[notes], return_inverse=True, return_counts=True)
    played_s, written_s = np.bincount(chord, playing.onset_s) / size, score.onsets.at_s[onsets]

    # Past the last onset the clock runs on at the mean tempo.
    end_s = score.onset_s[notes] + page.outline.duration_s[notes]
    clock_s = np.maximum.accumulate(played_s)
    slowness = np.ptp(clock_s) / np.ptp(written_s) if len(onsets) > 1 else 1.0
    slot_s = np.interp(end_s, written_s, clock_s) - clock_s[chord]
    slot_s += slowness * np.maximum(end_s - written_s[-1], 0.0)
    held = np.log(np.maximum(playing.duration_s, SHORTEST_S) / np.maximum(slot_s, 2 * SHORTEST_S))

    spread_ms = np.clip(
        1000 * (playing.onset_s - played_s[chord]), -WIDEST_SPREAD_MS, WIDEST_SPREAD_MS
    )
    return {
        "dynamics": Curve(notes, playing.velocity.astype(np.float64)),
        **_tempo_curves(page, onsets, played_s),
        "articulation": Curve(notes, np.clip(held, *HELD_RANGE)),
        "asynchrony": Curve(notes[size[chord] > 1], spread_ms[size[chord] > 1]),
    }


def _tempo_curves(page: Page, onsets: Ints, played_s: Floats) -> dict[str, Curve]:
    """Only gaps with both ends played are timed, but a beat may have lost some of its onsets."""
    gaps_s, written_s = np.maximum(np.diff(played_s), SHORTEST_S), page.score.onsets.at_s[onsets]
    _, first, beat, size = np.unique(
        page.beat_number[onsets[:-1]], return_index=True, return_inverse=True, return_counts=True
    )
    stretch = np.log(np.bincount(beat, gaps_s) / np.bincount(beat, np.diff(written_s)))
    timing = np.log(gaps_s / np.diff(written_s)) - stretch[beat]
    is_timed = (np.diff(onsets) == 1) & (size[beat] > 1)
    top = page.outline.top[onsets[:-1]]
    return {
        "rubato": Curve(
            top[first], (stretch - _section(stretch)).clip(-MOST_STRETCH, MOST_STRETCH)
        ),
        "timing": Curve(top[is_timed], timing[is_timed].clip(-MOST_STRETCH, MOST_STRETCH)),
    }


def _section(stretch: Floats) -> Floats:
    if not len(stretch):
        return stretch
    padded = np.pad(stretch, SECTION_BEATS, mode="reflect")
    section: Floats = np.median(sliding_window_view(padded, 2 * SECTION_BEATS + 1), axis=1)
    return section


def written_curve(page: Page, aspect: str, notes: Ints) -> Floats:
    """What the score itself asks for: its dynamics, ritardandos and pauses."""
    if aspect == "dynamics":
        return page.score.notes.velocity[notes].astype(np.float64)
    if aspect == "rubato":
        return page.beat_means(page.outline.written_rubato)[page.onset[notes]]
    return np.zeros(len(notes))

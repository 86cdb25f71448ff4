"""Rules that read the whole texture: its register, its fullness and its pace.

Each states a regularity that concert pianists' recordings show.
"""

import numpy as np

from ..score.arrays import Floats
from ..score.deviations import Deviations
from .reading import Reading
from .rule import score_rule


@score_rule(future="the whole piece, for its mean pitch")
def register(reading: Reading) -> Deviations:
    """The treble is louder than the bass, across all voices."""
    octaves = np.clip(reading.score.notes.pitch, 48, 84) / 12
    return Deviations(level_db=1.5 * reading.centred(octaves))


@score_rule(future="2 s, and the whole piece for its mean")
def busy_loud(reading: Reading) -> Deviations:
    """Passages with many notes are louder."""
    onsets = reading.score.onsets
    notes_per_s = _around(reading, 1.0 * onsets.size, 2) / _around(reading, reading.span_s, 2)
    level_db = 3 * reading.centred(np.log(notes_per_s)[onsets.of_note])
    return Deviations(level_db=np.clip(level_db, -5, 5))


@score_rule(future="1.5 s, and the whole piece for its mean")
def wide_loud(reading: Reading) -> Deviations:
    """Passages that span a wide range are louder."""
    pitch, onsets = 1.0 * reading.score.notes.pitch, reading.score.onsets
    count = _around(reading, reading.by_onset(reading.pitched), 1.5)
    mean, square = (
        _around(reading, reading.by_onset(p), 1.5) / np.maximum(count, 1e-9)
        for p in (pitch, pitch**2)
    )
    spread = np.sqrt(np.maximum(square - mean**2, 0))
    return Deviations(level_db=0.5 * reading.centred(spread[onsets.of_note]))


@score_rule(future="2 onsets")
def into_long_notes(reading: Reading) -> Deviations:
    """The last short note before a longer one is held back."""
    length = np.log(reading.span_s)
    return _rubato(reading, 0.25 * np.clip(np.diff(length, append=length[-1]), 0, 1.5))


@score_rule(future="1 onset, and the lengths of its notes")
def into_held_notes(reading: Reading) -> Deviations:
    """A note or chord that is held under what follows is placed with care."""
    score, onsets = reading.score, reading.score.onsets
    held = np.maximum.reduceat(score.duration_s, onsets.first_note) / reading.span_s
    coming = np.append(np.log(np.clip(held[1:], 1, 12)), 0)
    fuller = np.diff(np.log(onsets.size), append=np.log(onsets.size[-1]))
    return _rubato(reading, 0.08 * coming + 0.02 * fuller)


@score_rule(future="1 onset", needs=("metre",))
def over_the_bar_line(reading: Reading) -> Deviations:
    """A little time is taken before each bar."""
    return _rubato(reading, 0.1 * np.append(reading.new_bar[1:], False))


@score_rule(future="8 s")
def calm_slow(reading: Reading) -> Deviations:
    """Where the notes thin out, the tempo relaxes."""
    calm = np.log(_around(reading, reading.span_s, 1) / _around(reading, reading.span_s, 8))
    return _rubato(reading, 0.1 * np.clip(calm, -1, 1))


def _around(reading: Reading, values: Floats, reach_s: float) -> Floats:
    """For each onset, the mean of a value over the onsets within reach."""
    at_s = reading.score.onsets.at_s
    start, end = at_s.searchsorted(at_s - reach_s), at_s.searchsorted(at_s + reach_s, side="right")
    running = np.append(0, np.cumsum(values))
    mean: Floats = (running[end] - running[start]) / (end - start)
    return mean


def _rubato(reading: Reading, stretch: Floats) -> Deviations:
    """With the time that it takes given back over the whole piece."""
    return Deviations(stretch=stretch - np.average(stretch, weights=reading.span_s))

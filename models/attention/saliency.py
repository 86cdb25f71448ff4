"""Saliency maps: how far a note stands out from the recent notes of its voice."""

import math

import numpy as np

from ...score.analysis import Voices
from ...score.arrays import Floats, fast_kernel
from ...score.score import Score
from .state import (
    DURATION,
    ELAPSED,
    FIELDS,
    PITCH,
    PITCH_CHANGE,
    VOICES,
    VOLUME,
    Record,
    Records,
    pitched_notes,
)

SHORTEST_WINDOW, LONGEST_PERIOD, KEPT = 24, 16, 64  # notes
SHORTEST_S, USUAL_S, LONGEST_S = 0.03, 0.5, 8.0
# For each field. Without the first, the unevenness of any hand would be as salient as a leap.
# Without the second, the first notes of a tune would be stretched, and unlike their own repeat.
NOTICEABLE = np.array([1, 6, 0.3, 1, 6, 0.3, 1], np.float32)
LEAST_RANGE = np.array([12, 32, 2, 12, 32, 2, 4], np.float32)
PERIOD_RATE = 1 / 24
PERIODIC = 0.3  # the least autocorrelation that counts as a period

WINDOW = np.dtype(
    [
        ("vectors", "f4", (KEPT, FIELDS)),  # a ring
        ("saliency", "f4", KEPT),
        ("recurrence", "f4", LONGEST_PERIOD + 1),  # the autocovariance of saliency, by lag
        ("mean_saliency", "f4"),
        ("period", "i4"),
        ("count", "i8"),
        ("last_note", "i8"),
        ("last_s", "f8"),
    ],
    align=True,
)


class Windows:
    """One for each voice."""

    def __init__(self) -> None:
        self._windows = np.zeros(VOICES, WINDOW)
        self._heard = 0

    def establish(self, notes: Records) -> None:
        _establish(notes, self._windows, self._heard)
        self._heard += len(notes)


def saliency_of(score: Score, voices: Voices) -> Floats:
    """With a file at hand, each note's own length counts. Drums get 0."""
    rows, notes = pitched_notes(score, voices)
    notes["duration_s"] = score.duration_s[rows]
    Windows().establish(notes)
    saliency = np.zeros(len(score.notes))
    saliency[rows] = notes["saliency"]
    return saliency


@fast_kernel
def _establish(notes: Records, windows: Records, heard: int) -> None:
    for i in range(len(notes)):
        note = notes[i]
        window = windows[note["voice"]]
        vectors, count = window["vectors"], window["count"]
        now, before = count % KEPT, max(count - 1, 0) % KEPT

        duration_s = note["duration_s"]
        if duration_s < 0:
            duration_s = note["time_s"] - window["last_s"] if count else USUAL_S
        vectors[now, PITCH], vectors[now, VOLUME] = note["pitch"], note["velocity"]
        vectors[now, DURATION] = math.log2(min(max(duration_s, SHORTEST_S), LONGEST_S))
        for field in range(PITCH_CHANGE):
            vectors[now, PITCH_CHANGE + field] = vectors[now, field] - vectors[before, field]
        vectors[now, ELAPSED] = math.log2(heard + i - window["last_note"]) if count else 0.0
        note["is_first"], note["step"] = count == 0, vectors[now, PITCH_CHANGE]

        # The window moves to a whole number of periods, so that its mean does not swing with them.
        period = max(window["period"], 1)
        size = min((SHORTEST_WINDOW + period - 1) // period * period, count + 1)
        saliency = 0.0
        for field in range(FIELDS):
            value = low = high = total = vectors[now, field]
            for back in range(1, size):
                past = vectors[(count - back) & (KEPT - 1), field]
                low, high, total = min(low, past), max(high, past), total + past
            mean = total / size
            extreme = high - mean if value > mean else mean - low
            saliency += abs(value - mean) / max(extreme, NOTICEABLE[field])
            if not PITCH_CHANGE <= field < ELAPSED:
                span = max(high - low, LEAST_RANGE[field])
                note["relative"][field] = (value - mean) / span
                if field < PITCH_CHANGE:  # a change has the scale of what changes
                    change = PITCH_CHANGE + field
                    note["relative"][change] = vectors[now, change] / span
                if field == PITCH:
                    note["range"] = span

        note["saliency"] = (saliency + _periodicity(window, saliency / FIELDS)) / (FIELDS + 1)
        note["period"] = window["period"]
        window["count"], window["last_note"] = count + 1, heard + i
        window["last_s"] = note["time_s"]


@fast_kernel
def _periodicity(window: Record, saliency: float) -> float:
    """1 where the past says that a salient note is due, else 0. Then learns from this note."""
    past, recurrence, count = window["saliency"], window["recurrence"], window["count"]
    period = window["period"]
    is_due = period > 0 and past[(count - period) % KEPT] > 0.5 * math.sqrt(recurrence[0])

    window["mean_saliency"] += max(PERIOD_RATE, 1 / (count + 1)) * (
        saliency - window["mean_saliency"]
    )
    past[count % KEPT] = above = saliency - window["mean_saliency"]
    period, best = 0, 0.0
    for lag in range(LONGEST_PERIOD + 1):
        recurrence[lag] += PERIOD_RATE * (above * past[(count - lag) % KEPT] - recurrence[lag])
        # A multiple of the period recurs as well as the period, so a longer lag must do better.
        if lag > 1 and recurrence[lag] > max(1.1 * best, PERIODIC * recurrence[0], 1e-4):
            period, best = lag, recurrence[lag]
    window["period"] = period
    return 1.0 if is_due else 0.0

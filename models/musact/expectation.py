"""Which chords MUSACT expects, and how far each harmony surprises it.

The network is linear, so each tone adds a fixed pattern to the chord units, which then decay.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ...score.analysis import Expectation
from ...score.arrays import Floats, Ints, kernel
from ...score.notes import CHORD_SPREAD_S
from ...score.score import Score
from .maps import learned
from .network import CHORDS

DECAY = 0.04  # the share of all activation that is lost in a second
ECHO_HALF_LIFE_S = 0.25  # so that the notes of a broken chord are heard as one harmony
FORGOTTEN = 1e-3  # activation so faint that it leads one to expect nothing
NEARLY_AS_GOOD = 0.9  # of the best fit of a triad to the sounding tones


class Expected(NamedTuple):
    chords: Floats  # major then minor triads, from 0 for the least expected to 1 for the most
    surprise: float


class ChordExpecter:
    """Note by note. Give it no drums."""

    def __init__(self) -> None:
        self._state = np.zeros((3, 24))
        self._onset_s = np.full(1, -np.inf)

    def note_on(self, time_s: float, pitch: int) -> Expected:
        heard = self.hear(np.array([time_s], np.float64), np.array([pitch]))
        return Expected(heard.chords[0], float(heard.surprise[0]))

    def hear(self, time_s: Floats, pitch: Ints) -> Expectation:
        """The next notes. Each is answered from itself and those before it."""
        heard = Expectation(np.empty((len(pitch), 24), np.float32), np.empty(len(pitch)))
        _expect(
            time_s, pitch, _responses(), self._state, self._onset_s, heard.chords, heard.surprise
        )
        return heard


def expect_chords(score: Score) -> Expectation:
    """The notes of a chord share one answer, and drums carry the answer in force."""
    pitched = ~score.is_drum
    heard = ChordExpecter().hear(score.onset_s[pitched], score.notes.pitch[pitched])
    onsets = score.onsets
    so_far = np.cumsum(pitched)[(onsets.first_note + onsets.size - 1)[onsets.of_note]]
    chords = np.vstack((np.zeros(24, np.float32), heard.chords))
    return Expectation(chords[so_far], np.r_[0.0, heard.surprise][so_far] * pitched)


@cache
def _responses() -> Floats:
    """[2, tone, chord]: what a tone gives each chord once activation has spread, and directly."""
    network = learned().network
    return np.ascontiguousarray([network.at_rest[:, CHORDS], network.tone_links.T])


@kernel
def _expect(
    time_s: Floats,
    pitch: Ints,
    responses: Floats,
    state: Floats,
    onset_s: Floats,
    chords: Floats,
    surprise: Floats,
) -> None:
    context, echo, unexpected = state[0], state[1], state[2]
    for i in range(len(pitch)):
        passed_s = time_s[i] - onset_s[0]
        is_new_onset = passed_s >= CHORD_SPREAD_S
        kept = (1 - DECAY) ** passed_s if is_new_onset else 1.0
        echoed = 0.5 ** (passed_s / ECHO_HALF_LIFE_S) if is_new_onset else 1.0
        if is_new_onset:
            onset_s[0] = time_s[i]
            low, high = _range(context)
            for c in range(24):
                unexpected[c] = kept * (high - context[c]) / (kept * (high - low) + FORGOTTEN)
        for c in range(24):
            context[c] = kept * context[c] + responses[0, pitch[i] % 12, c]
            echo[c] = echoed * echo[c] + responses[1, pitch[i] % 12, c]

        low, high = _range(context)
        best_fit = _range(echo)[1]
        surprise[i] = 1.0
        for c in range(24):
            chords[i, c] = (context[c] - low) / (high - low + 1e-9)
            # A tone or two suit several triads; the ear takes the one that it expected.
            if echo[c] > NEARLY_AS_GOOD * best_fit and unexpected[c] < surprise[i]:
                surprise[i] = unexpected[c]


@kernel
def _range(values: Floats) -> tuple[float, float]:
    low = high = values[0]
    for i in range(1, len(values)):
        low = values[i] if values[i] < low else low
        high = values[i] if values[i] > high else high
    return low, high

"""The classic key finder, made to forget: recent pitch classes against a profile of each key."""

import numpy as np

from ...score.arrays import Floats
from .listener import Heard, StrikeCounter

# Temperley's counts from the Kostka-Payne corpus, tonic first: major, then minor.
KEY_PROFILES = np.array(
    [
        [0.748, 0.060, 0.488, 0.082, 0.670, 0.460, 0.096, 0.715, 0.104, 0.366, 0.057, 0.400],
        [0.712, 0.084, 0.474, 0.618, 0.049, 0.460, 0.105, 0.747, 0.404, 0.067, 0.133, 0.330],
    ]
)
TRIADS = ((0, 4, 7), (0, 3, 7), (0, 3, 6))  # in the order of the chord qualities
ROOT_WEIGHT = 1.1  # so that a lone note is heard as a root
KEY_HALF_LIFE_S, CHORD_HALF_LIFE_S = 6.0, 0.25
SHARPNESS = 12.0  # turns correlations into rough probabilities


def _in_every_key(profiles: Floats) -> Floats:
    return np.array([np.roll(profile, tonic) for profile in profiles for tonic in range(12)])


def _standardised(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=-1, keepdims=True)
    unit: Floats = centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-12)
    return unit


KEY_TEMPLATES = _standardised(_in_every_key(KEY_PROFILES))
CHORD_TEMPLATES = _in_every_key(
    np.array([np.bincount(triad, (ROOT_WEIGHT, 1, 1), 12) for triad in TRIADS], np.float64)
)


class ProfileTracker(StrikeCounter):
    def __init__(self) -> None:
        self._for_key, self._for_chord = np.zeros(12), np.zeros(12)
        self._last_s = -np.inf

    def note_on(self, time_s: float, pitch: int, velocity: int) -> Heard:
        gap_s, self._last_s = max(time_s - self._last_s, 0.0), time_s
        self._for_key *= 0.5 ** (gap_s / KEY_HALF_LIFE_S)
        self._for_chord *= 0.5 ** (gap_s / CHORD_HALF_LIFE_S)
        self._for_key[pitch % 12] += 1.0
        self._for_chord[pitch % 12] += 1.0

        odds = np.exp(SHARPNESS * (KEY_TEMPLATES @ _standardised(self._for_key)))
        probabilities = odds / odds.sum()
        key = int(probabilities.argmax())
        quality, root = divmod(int((CHORD_TEMPLATES @ self._for_chord).argmax()), 12)
        heard = Heard(key, float(probabilities[key]), probabilities, root, quality)
        return heard.locked(self._locked)

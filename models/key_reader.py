"""What makes a paper's model a `Listener`: its activations, weighed into one of 24 keys."""

from typing import NamedTuple, Protocol

import numpy as np

from ..score.arrays import Floats
from .listening.listener import Heard, StrikeCounter
from .listening.steady import SteadyKey

SMOOTHING, LEAD = 0.5, 0.1


class Activations(NamedTuple):
    evidence: Floats  # [source, key]
    chord_root: int
    chord_quality: int


class Model(Protocol):
    def hear(self, time_s: float, pitch: int) -> Activations: ...


class KeyReader(StrikeCounter):
    def __init__(self, model: Model, readout: Floats) -> None:
        """`readout` is [source, mode]: a weight for each source, and last a bias."""
        self._model = model
        by_key = np.repeat(readout, 12, axis=1)
        self._weights, self._bias = by_key[:-1], by_key[-1]
        self._steady = SteadyKey(SMOOTHING, LEAD)

    def note_on(self, time_s: float, pitch: int, velocity: int) -> Heard:
        evidence, root, quality = self._model.hear(time_s, pitch)
        log_odds = (self._weights * evidence).sum(axis=0) + self._bias
        odds = np.exp(log_odds - log_odds.max())
        probabilities = odds / odds.sum()
        key = self._steady.follow(probabilities)
        heard = Heard(key, float(probabilities[key]), probabilities, root, quality)
        return heard.locked(self._locked)

"""MUSACT as a listener, over the links that the maps learned.

It has major keys only. A minor key is read from the unit of its relative major, and either mode
from the key's primary triads as the tones wake them directly.
"""

import math

import numpy as np

from ...score.arrays import Floats
from ..key_reader import Activations, KeyReader
from ..weights import load_weights
from .expectation import DECAY, ECHO_HALF_LIFE_S
from .maps import learned
from .network import CHORDS, KEYS, Network

TOP_DOWN = 0.1  # the say that the settled context has in naming the chord
UNSURE = 4.0  # notes; evidence from fewer than this is toned down


class Musact:
    def __init__(self, network: Network) -> None:
        self._context, self._echo = np.zeros(12), np.zeros(12)
        self._last_s = math.inf
        self._direct = network.tone_links / network.tone_links.max()
        self._settled = _standardised(network.at_rest[:, CHORDS]).T
        self._sources = _sources(self._direct, _standardised(network.at_rest[:, KEYS]).T)

    def hear(self, time_s: float, pitch: int) -> Activations:
        passed_s, self._last_s = max(time_s - self._last_s, 0.0), time_s
        self._context *= (1 - DECAY) ** passed_s
        self._echo *= 0.5 ** (passed_s / ECHO_HALF_LIFE_S)
        self._context[pitch % 12] += 1
        self._echo[pitch % 12] += 1
        shares = self._context / (self._context.sum() + UNSURE)
        chords = self._direct @ self._echo + TOP_DOWN * (self._settled @ shares)
        quality, root = divmod(int(chords.argmax()), 12)
        return Activations((self._sources @ shares).reshape(-1, 24), root, quality)


class MusactListener(KeyReader):
    def __init__(self) -> None:
        super().__init__(Musact(learned().network), load_weights("musact")["readout"])


def _standardised(activations: Floats) -> Floats:
    return (activations - float(activations.mean())) / float(activations.std())


def _sources(chords: Floats, keys: Floats) -> Floats:
    """[source and key, tone]: the key's unit, and its tonic, subdominant and major dominant."""
    tonic, is_minor = np.tile(np.arange(12), 2), np.repeat((0, 1), 12)
    triads = (tonic + 12 * is_minor, (tonic + 5) % 12 + 12 * is_minor, (tonic + 7) % 12)
    return np.vstack((keys[(tonic + 3 * is_minor) % 12], *(chords[each] for each in triads)))

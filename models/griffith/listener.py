"""Griffith's model as a listener, with the leak and the minor mode that real music needs.

The key categories answer to the use of pitches. The net names each note's degree from the use of
intervals, and a pitch with a degree implies a key, so it has a say as well.
"""

from collections.abc import Mapping

import numpy as np

from ...score.arrays import Floats, Ints
from ..backprop import Net
from ..key_reader import Activations, KeyReader
from ..listening.profile import ProfileTracker
from ..weights import load_weights
from .art2 import contrast
from .memories import IntervalMemories, Tracking, unit

RATE, HALF_LIFE_S = 0.02, 10.0
INTERVALS_KEPT = 0.9
DEGREES_RATE = 0.04  # how fast the keys that degrees imply are forgotten, for each note
SHARPNESS = 60.0  # nodes that nearly win have a say too, which keeps the answer from jumping
# [pitch class, key]: the net's output, a degree in a mode, that implies the key
IMPLIES = (np.arange(12)[:, None] - np.arange(24)) % 12 + np.repeat((0, 12), 12)


def interval_memories() -> IntervalMemories:
    return IntervalMemories(kept=INTERVALS_KEPT)


def pitch_use(time_s: Floats, pitch: Ints) -> Floats:
    """[note, pitch class]: the listener's tracking memory after each note."""
    memory = Tracking(HALF_LIFE_S)
    notes = zip(time_s.tolist(), pitch.tolist(), strict=True)
    return np.array([memory.hear(at_s, each, RATE).copy() for at_s, each in notes])


class Griffith:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._nodes = weights["nodes"].astype(np.float64)
        self._keys_of_node = weights["keys_of_node"].astype(np.float64)
        self._net = Net.from_arrays(weights, "degree_")
        self._pitches, self._intervals = Tracking(HALF_LIFE_S), interval_memories()
        self._evidence = np.zeros((2, 24))
        self._chords = ProfileTracker()  # the paper has no chords

    def hear(self, time_s: float, pitch: int) -> Activations:
        fit = self._nodes @ contrast(self._pitches.hear(time_s, pitch, RATE))
        say = np.exp(SHARPNESS * (fit - 1))
        self._evidence[0] = np.log(say @ self._keys_of_node)
        degrees = self._net(unit(self._intervals.hear(pitch)))
        implied = np.log(degrees[IMPLIES[pitch % 12]] + 1e-3)
        self._evidence[1] += DEGREES_RATE * (implied - self._evidence[1])
        chord = self._chords.note_on(time_s, pitch, 0)
        evidence = self._evidence - self._evidence.max(axis=1, keepdims=True)
        return Activations(evidence, chord.chord_root, chord.chord_quality)


class GriffithListener(KeyReader):
    def __init__(self) -> None:
        weights = load_weights("griffith")
        super().__init__(Griffith(weights), weights["readout"])

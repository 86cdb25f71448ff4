"""The papers' self-organising maps as plain data, lit by the notes of the moment."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..models.griffith.listener import interval_memories, pitch_use
from ..models.griffith.memories import unit
from ..models.kohonen import places
from ..models.listening.names import chord_name, tonic_name
from ..models.musact.expectation import DECAY, ECHO_HALF_LIFE_S
from ..models.musact.maps import learned
from ..models.musact.network import CHORDS
from ..models.weights import load_weights
from ..score.arrays import Floats, Ints

CONTRAST = 3  # like patterns wake much of a map; this power leaves the best units standing out


@dataclass(frozen=True, eq=False)
class TonalMap:
    title: str
    caption: str
    x: Floats  # 0 to 1, for each unit of a square sheet
    y: Floats
    labels: tuple[str, ...]  # empty for most units
    weights: Floats  # [unit, input]
    stimulus: Callable[[Floats, Ints], Floats]

    def activation(self, onset_s: Floats, pitch: Ints) -> Floats:
        """0 to 1 for each unit, after the recent notes: oldest first, and without drums."""
        if not len(pitch):
            return np.zeros(len(self.x))
        fit = unit(self.weights) @ unit(self.stimulus(onset_s, pitch))
        scaled: Floats = (fit - fit.min()) / (np.ptp(fit) + 1e-9)
        return scaled**CONTRAST


@cache
def tonal_maps() -> tuple[TonalMap, ...]:
    griffith, tillmann = load_weights("griffith"), learned()
    keys = [tonic_name(key) for key in range(12)]
    chords = [chord_name(c % 12, c // 12, c) for c in range(24)]
    return (
        _map(
            "Keys (Griffith)",
            "Major keys, placed by how they use their pitches, fall into the circle of fifths.",
            griffith["key_map"],
            zip(griffith["key_units"], keys, strict=True),
            lambda onset_s, pitch: pitch_use(onset_s, pitch)[-1],
        ),
        _map(
            "Degrees (Griffith)",
            "The degree that the last note resembles, by the intervals that lead to it in melodies.",
            griffith["degree_map"],
            zip(griffith["degree_units"], "1234567", strict=True),
            _intervals,
        ),
        _map(
            "Chords (Tillmann)",
            "Triads that share tones lie together. The sounding tones wake them.",
            tillmann.chord_map,
            zip(tillmann.chord_units, chords, strict=True),
            lambda onset_s, pitch: _tones(onset_s, pitch, 0.5 ** (1 / ECHO_HALF_LIFE_S)),
        ),
        _map(
            "Keys (Tillmann)",
            "Major keys that share chords lie together. Activation spreads up from the chords.",
            tillmann.key_map[:, tillmann.chord_units],
            zip(tillmann.key_units, keys, strict=True),
            _primed_chords,
        ),
    )


def _map(
    title: str,
    caption: str,
    weights: Floats,
    names: Iterable[tuple[float, str]],
    stimulus: Callable[[Floats, Ints], Floats],
) -> TonalMap:
    y, x = places(len(weights)).T
    name_of = dict(names)
    labels = tuple(name_of.get(each, "") for each in range(len(weights)))
    return TonalMap(title, caption, x / x.max(), y / y.max(), labels, weights, stimulus)


def _tones(onset_s: Floats, pitch: Ints, kept_a_second: float) -> Floats:
    return np.bincount(pitch % 12, kept_a_second ** (onset_s.max() - onset_s), 12).astype(float)


def _primed_chords(onset_s: Floats, pitch: Ints) -> Floats:
    chords: Floats = _tones(onset_s, pitch, 1 - DECAY) @ learned().network.at_rest[:, CHORDS]
    return chords - float(chords.mean())


def _intervals(onset_s: Floats, pitch: Ints) -> Floats:
    memories = interval_memories()
    return [memories.hear(each) for each in pitch.tolist()][-1]

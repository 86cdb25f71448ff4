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
from ..models.musact.network import triads
from ..models.weights import load_weights
from ..score.arrays import Floats, Ints

RECENT = 200  # notes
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
        fit = unit(self.weights) @ unit(self.stimulus(onset_s[-RECENT:], pitch[-RECENT:]))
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
            "The degree that the last note resembles, by the intervals that lead to it.",
            griffith["degree_map"],
            zip(griffith["degree_units"], "1234567", strict=True),
            _intervals,
        ),
        _map(
            "Chords (Tillmann)",
            "Triads that share tones lie together. The sounding tones wake them.",
            tillmann.chord_map,
            zip(tillmann.chord_units, chords, strict=True),
            lambda onset_s, pitch: _echoes(onset_s, pitch)[-1],
        ),
        _map(
            "Keys (Tillmann)",
            "Major keys that share chords lie together. The recent chords wake them.",
            tillmann.key_map[:, tillmann.chord_units],
            zip(tillmann.key_units, keys, strict=True),
            _recent_chords,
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


def _echoes(onset_s: Floats, pitch: Ints) -> Floats:
    """[note, tone]: what is ringing in the ear at each note."""
    passed_s = onset_s[:, None] - onset_s
    return (
        np.where(passed_s < 0, 0, 0.5 ** (abs(passed_s) / ECHO_HALF_LIFE_S))
        @ np.eye(12)[pitch % 12]
    )


def _recent_chords(onset_s: Floats, pitch: Ints) -> Floats:
    """The key map learned from the chord map's winners, so the best chords have most of the say."""
    fit = unit(_echoes(onset_s, pitch)) @ unit(triads()).T
    chords: Floats = (1 - DECAY) ** (onset_s.max() - onset_s) @ fit ** (2 * CONTRAST)
    return chords


def _intervals(onset_s: Floats, pitch: Ints) -> Floats:
    memories = interval_memories()
    return [memories.hear(each) for each in pitch.tolist()][-1]

"""Griffith's section 5: degrees from the use of intervals."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from ...models.griffith.art2 import categorise, count_labels, learn_categories
from ...models.griffith.degrees import (
    DEGREE,
    KEY,
    MAJOR_SCALE,
    PITCH,
    interval_patterns,
    learn_association,
    learn_degrees,
    pitch_in_key,
    the_other_two,
    triples,
)
from ...models.griffith.maps import map_of_degrees
from ...models.griffith.memories import IntervalMemories
from ...models.kohonen import winners
from ...score.arrays import Bools, Floats, Ints
from ..keys_corpus import Labelled
from .keys import identify
from .rhymes import in_every_key

VIGILANCES = (0.95, 0.97, 0.98, 0.99, 0.995)
RATES = ((0.25, 0.005), (0.5, 0.05), (0.75, 0.5))  # echoic and tracking


@dataclass(frozen=True, eq=False)
class Heard:
    """A row for each note. An interval memory is the same in every key, so one key is enough."""

    patterns: Floats
    pitch: Ints
    degree: Ints  # semitones above the tonic
    is_last: Bools  # of its pitch class, so that its memory is as at the song's end

    @classmethod
    def of(cls, songs: list[Labelled], rates: tuple[float, float] = RATES[0]) -> Self:
        tunes = [song.score.notes.pitch for song in songs]
        pitch = np.concatenate(tunes)
        return cls(
            np.vstack([interval_patterns(tune, IntervalMemories(*rates)) for tune in tunes]),
            pitch,
            (pitch - np.concatenate([song.key for song in songs])) % 12,
            np.array([p not in t[i + 1 :] % 12 for t in tunes for i, p in enumerate(t % 12)]),
        )


def consolidated(songs: list[Labelled]) -> Floats:
    """The 84 pitch-in-key memories, guided by the keys that the model itself identified."""
    heard = Heard.of(songs)
    tonic = np.repeat(identify(songs), [len(song.key) for song in songs])
    patterns = np.repeat(heard.patterns, 12, axis=0)
    return pitch_in_key(patterns, in_every_key(heard.pitch), in_every_key(tonic)).reshape(-1, 12)


def report(train: list[Labelled], test: list[Labelled]) -> Iterator[str]:
    yield from _categories(train, test)
    yield "Degree by the 12-18-12 net. Paper: 53-74 % at song end; at low rates 73-80 % by note"
    for rates in RATES:
        taught, tested = Heard.of(train, rates), Heard.of(test, rates)
        by_note = learn_degrees(taught.patterns, taught.degree)
        at_end = learn_degrees(taught.patterns[taught.is_last], taught.degree[taught.is_last])
        learned = np.mean(by_note(taught.patterns).argmax(axis=1) == taught.degree)
        right = [net(tested.patterns).argmax(axis=1) == tested.degree for net in (at_end, by_note)]
        yield (
            f"  rates {rates}: {right[0][tested.is_last].mean():.1%} at song end, "
            f"{right[1].mean():.1%} note by note ({learned:.1%} of the training notes)"
        )
    for name, wanted in (("Pitch", PITCH), ("Key", KEY), ("Degree", DEGREE)):
        answers = learn_association(wanted)(the_other_two(triples(), wanted)).argmax(axis=1)
        yield f"{name} from the other two: {np.sum(answers == triples()[:, wanted])} of 84"


def _categories(train: list[Labelled], test: list[Labelled]) -> Iterator[str]:
    yield "Griffith, degrees. Paper: 7 categories, of one degree each; 42-57 % by ART2 at song end"
    memories, degree = consolidated(train), np.tile(MAJOR_SCALE, 12)
    tested = Heard.of(test)
    for vigilance in VIGILANCES:
        nodes = learn_categories(memories, vigilance)
        counts = count_labels(nodes, memories, degree, 12)
        pure = np.count_nonzero(np.count_nonzero(counts, axis=1) == 1)
        right = counts.argmax(axis=1)[categorise(nodes, tested.patterns)] == tested.degree
        yield (
            f"  vigilance {vigilance}: {len(nodes)} categories, {pure} of one degree; "
            f"{right[tested.is_last].mean():.1%} at song end"
        )
    pairs = sorted(combinations(range(7), 2), key=lambda p: -memories[p[0]] @ memories[p[1]])
    likest = ", ".join(f"{a + 1}-{b + 1}" for a, b in pairs[:6])
    yield f"Most alike (paper: 1-5, then 4; 2-6; 3 and 7 apart): {likest}"

    taught = Heard.of(train)
    at_end = taught.patterns[taught.is_last], taught.degree[taught.is_last]
    for name, (patterns, labels) in (("song-end", at_end), ("pitch-in-key", (memories, degree))):
        units = winners(map_of_degrees(patterns, cycles=20), patterns)
        mixed = sum(len(set(labels[units == unit])) > 1 for unit in set(units))
        yield f"Map of {name} memories: {mixed} of the {len(set(units))} units in use mix degrees"

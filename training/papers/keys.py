"""Griffith's section 4: keys from the use of pitches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...models.griffith.art2 import categorise, count_labels, learn_categories, transpositions
from ...models.griffith.maps import KEY_SIDE, map_of_keys
from ...models.griffith.memories import INPUTS, Tracking, pull, unit
from ...models.kohonen import places, winners
from ...score.arrays import Floats, Ints
from ..keys_corpus import Labelled
from .rhymes import beside_fifths, in_every_key

RATES = (0.005, 0.01, 0.05, 0.1, 0.5)
VIGILANCES = (0.91, 0.95, 0.97)


@dataclass(frozen=True, eq=False)
class Tracked:
    """The tracking memory of every song in every key, and the true tonics."""

    at_end: tuple[Floats, Ints]
    at_each_note: tuple[Floats, Ints]

    @classmethod
    def of(cls, songs: list[Labelled], rate: float, form: str) -> Self:
        tracks = [_track(song, rate, form) for song in songs]
        return cls(
            _transposed(np.array([t[-1] for t in tracks]), np.array([s.key[0] for s in songs])),
            _transposed(np.vstack(tracks), np.concatenate([s.key for s in songs])),
        )


def _track(song: Labelled, rate: float, form: str) -> Floats:
    memory, notes = Tracking(), song.score.notes
    heard = zip(notes.pitch.tolist(), notes.duration_q.tolist(), strict=True)
    return np.array([memory.hear(0, pitch, pull(rate, q, form)).copy() for pitch, q in heard])


def _transposed(memories: Floats, tonic: Ints) -> tuple[Floats, Ints]:
    return transpositions(memories).reshape(-1, 12), in_every_key(tonic)


def report(train: list[Labelled], test: list[Labelled]) -> Iterator[str]:
    yield "Griffith, keys. Paper: 12 nodes; 91.5-98.3 % at song end; 79-90.3 % note by note"
    yield "input  rate   vigilance    nodes  song end  note by note  keys beside a fifth on the map"
    for form in INPUTS:
        for rate in RATES if form == "FREQ" else (0.05,):
            taught, tested = Tracked.of(train, rate, form), Tracked.of(test, rate, form)
            memories = taught.at_end[0]
            trials = {f"{v}": learn_categories(memories, v) for v in VIGILANCES}
            trials["key means"] = unit(np.eye(12)[taught.at_end[1]].T @ unit(memories))
            for name, nodes in trials.items():
                yield f"{form:6} {rate:<6} {name:12} {_judge(nodes, taught, tested)}"


def identify(train: list[Labelled]) -> Ints:
    """Each song's tonic as the key nodes hear it."""
    memories, tonic = Tracked.of(train, 0.05, "FREQ").at_end
    nodes = learn_categories(memories, 0.95)
    home: Ints = count_labels(nodes, memories, tonic, 12).argmax(axis=1)
    return home[categorise(nodes, memories[::12])]


def _judge(nodes: Floats, taught: Tracked, tested: Tracked) -> str:
    counts = count_labels(nodes, *taught.at_end, 12)
    at_end, by_note = (
        np.mean(counts.argmax(axis=1)[categorise(nodes, memories)] == tonic)
        for memories, tonic in (tested.at_end, tested.at_each_note)
    )
    line = f"{len(nodes):5} {at_end:9.1%} {by_note:13.1%}"
    busiest = counts.argmax(axis=0)
    if len(set(busiest)) < 12:
        return line  # some keys share a node
    units = winners(map_of_keys(nodes[busiest]), nodes[busiest])
    return f"{line} {beside_fifths(places(KEY_SIDE**2)[units]):3} of 12"

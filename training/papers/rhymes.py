"""Children's songs in major keys, which stand in for Griffith's nursery rhymes."""

from pathlib import Path

import numpy as np

from ...score.arrays import Floats, Ints
from ..keys_corpus import Labelled, read_labelled


def read_rhymes(folder: Path) -> list[Labelled]:
    songs = read_labelled(folder)
    return [song for song in songs if song.name.startswith("kinder") and song.key[0] < 12]


def in_every_key(classes: Ints) -> Ints:
    """Each pitch class or tonic, followed by its eleven transpositions."""
    return (classes[:, None] + np.arange(12)).ravel() % 12


def beside_fifths(places: Floats) -> int:
    """Of twelve keys' places on a map, how many have a key a fifth away as their nearest."""
    apart = np.linalg.norm(places[:, None] - places, axis=2) + np.diag(np.full(12, np.inf))
    keys = np.arange(12)
    by_fifth = np.minimum(apart[keys, (keys + 7) % 12], apart[keys, (keys + 5) % 12])
    return int(np.count_nonzero(by_fifth == apart.min(axis=1)))

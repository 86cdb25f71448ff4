"""Trains the net that tells types of music apart by how attention behaves.

python -m agogic.training.kinds DATA
"""

import argparse
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from ..models.attention.kinds import KINDS, behaviour
from ..models.backprop import train
from ..models.weights import save_weights, weights_path
from ..score import load
from ..score.score import Score

HIDDEN = 12
PERIODS = {"bach": "baroque", "haydn": "classical", "mozart": "classical", "beethoven": "classical"}


def period_of(name: str) -> int:
    """The kind of a piano piece whose name starts with its composer's."""
    return KINDS.index(PERIODS.get(name.split("_")[0].lower(), "romantic"))


def pieces_by_kind(data: Path, split: str) -> Iterator[tuple[Score, int]]:
    for folder, kind in (("keys/songs", "song"), ("chorales", "chorale"), ("keys/piano", None)):
        for path in sorted((data / folder / split).glob("*.mid")):
            yield load(path), KINDS.index(kind) if kind else period_of(path.stem)


def pianists_pieces(data: Path, split: str) -> Iterator[tuple[Score, int]]:
    """These add what the keys' corpus lacks: fugues, studies and other showpieces."""
    for path in sorted((data / "pianists" / split).glob("*/plain.mid")):
        yield load(path), period_of(path.parent.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the data sets")
    data = parser.parse_args().data
    scores = chain(pieces_by_kind(data, "train"), pianists_pieces(data, "train"))
    pieces = [(behaviour(score), kind) for score, kind in scores]
    sizes = [len(passages) for passages, _ in pieces]
    measures = np.vstack([passages for passages, _ in pieces])
    kind = np.repeat([kind for _, kind in pieces], sizes)

    # Each kind has the same say, and so has each piece within its kind.
    say = 1 / np.repeat(sizes, sizes)
    say /= np.bincount(kind, say)[kind]
    mean, spread = measures.mean(axis=0), 2 * measures.std(axis=0)
    net = train(
        (measures - mean) / spread,
        np.eye(len(KINDS))[kind],
        HIDDEN,
        squashed=True,
        epochs=600,
        rate=0.3,
        decay=1e-3,
        importance=np.tile(say[:, None] / say.mean(), len(KINDS)),
    )
    save_weights(weights_path("kinds"), {**net.arrays(), "mean": mean, "spread": spread})


if __name__ == "__main__":
    main()

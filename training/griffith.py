"""Trains Griffith's listener on songs and piano music, and his maps on the children's songs.

python -m agogic.training.griffith DATA
"""

import argparse
from pathlib import Path

import numpy as np

from ..models.griffith.art2 import count_labels, learn_yoked, transpositions
from ..models.griffith.degrees import interval_patterns, learn_degrees
from ..models.griffith.listener import Griffith, interval_memories, pitch_use
from ..models.griffith.maps import map_of_degrees, map_of_keys
from ..models.griffith.memories import unit
from ..models.kohonen import winners
from ..models.weights import save_weights, weights_path
from ..score.arrays import Floats, Ints
from .keys_corpus import Labelled
from .papers.degrees import consolidated
from .papers.readout import OPENING, fit_readout, read_training_pieces
from .papers.rhymes import in_every_key, read_rhymes

VIGILANCE = 0.98
SETTLED = 16  # notes. As the paper warns, younger memories would found categories of their own.


def key_categories(pieces: list[Labelled]) -> dict[str, Floats]:
    tracks = [pitch_use(p.score.onset_s[:OPENING], p.score.notes.pitch[:OPENING]) for p in pieces]
    nodes = learn_yoked(np.vstack([track[SETTLED::16] for track in tracks]), VIGILANCE)
    memories, key = np.vstack(tracks)[::4], np.concatenate([p.key[:OPENING] for p in pieces])[::4]
    keys = in_every_key(key) + np.repeat(key // 12 * 12, 12)
    counts = count_labels(nodes, transpositions(memories).reshape(-1, 12), keys, 24) + 0.05
    typical = unit(np.eye(24)[keys].T @ unit(transpositions(memories).reshape(-1, 12)))[:12]
    key_map = map_of_keys(typical)
    return {
        "nodes": nodes,
        "keys_of_node": counts / counts.sum(axis=1, keepdims=True),
        "key_map": key_map,
        "key_units": winners(key_map, typical).astype(np.float64),
    }


def degree_net(pieces: list[Labelled]) -> dict[str, Floats]:
    """The paper's net, with a second twelve outputs for the degrees of minor keys."""
    tunes: list[Ints] = [piece.score.notes.pitch[:OPENING] for piece in pieces]
    patterns = np.vstack([interval_patterns(tune.tolist(), interval_memories()) for tune in tunes])
    key = np.concatenate([piece.key[:OPENING] for piece in pieces])
    degree = (np.concatenate(tunes) - key) % 12 + key // 12 * 12
    return learn_degrees(patterns, degree, kinds=24, cycles=20).arrays("degree_")


def degree_map(rhymes: list[Labelled]) -> dict[str, Floats]:
    memories = consolidated(rhymes)
    sheet = map_of_degrees(memories, cycles=40)
    return {"degree_map": sheet, "degree_units": winners(sheet, memories[:7]).astype(np.float64)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds keys/")
    data = parser.parse_args().data
    pieces = read_training_pieces(data)
    weights = key_categories(pieces) | degree_net(pieces)
    weights |= degree_map(read_rhymes(data / "keys" / "songs" / "train"))
    weights["readout"] = fit_readout(lambda: Griffith(weights), pieces)
    save_weights(weights_path("griffith"), {n: a.astype(np.float32) for n, a in weights.items()})


if __name__ == "__main__":
    main()

"""Lets the maps learn MUSACT's links from chords, then fits the listener's reading of them.

python -m agogic.training.musact DATA
"""

import argparse
from pathlib import Path

import numpy as np

from ..models.musact.listener import Musact
from ..models.musact.maps import Hierarchy
from ..models.weights import save_weights, weights_path
from .papers.readout import fit_readout, read_training_pieces


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds keys/")
    pieces = read_training_pieces(parser.parse_args().data)
    maps = Hierarchy.learn()
    readout = fit_readout(lambda: Musact(maps.network), pieces)
    arrays = {"chord_map": maps.chord_map, "key_map": maps.key_map, "readout": readout}
    save_weights(weights_path("musact"), {name: a.astype(np.float32) for name, a in arrays.items()})


if __name__ == "__main__":
    main()

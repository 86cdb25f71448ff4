"""python -m agogic.training.listener DATA [--nets live whole voices phrases]

DATA holds keys/ and chorales/; only their `train` folders are read. The phrase net reads the
whole-file net, so it is fitted last.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from ...models.weights import load_weights, save_weights, weights_path
from ..keys_corpus import read_chorale_voices, read_labelled
from . import harmony, phrases, voices
from .fitting import Recipe, fit
from .torch_net import TorchNet

RECIPES = {
    "live": Recipe(epochs=24, streams=16, frames=128),
    "whole": Recipe(epochs=24, streams=8, frames=256),
    "voices": Recipe(epochs=80, streams=16, frames=128),
    "phrases": Recipe(epochs=25, streams=16, frames=256),
}


def train(name: str, data: Path) -> TorchNet:
    torch.manual_seed(0)
    rng, recipe = np.random.default_rng(0), RECIPES[name]
    piano, songs = (read_labelled(data / "keys" / kind / "train") for kind in ("piano", "songs"))
    if name == "voices":
        chorales, linker = (
            read_chorale_voices(data / "chorales" / "train"),
            voices.VoiceNet(recipe.dropout),
        )
        fit(linker, lambda: voices.epoch_of(chorales, piano, rng), linker.loss, recipe, rng)
        return linker
    if name == "phrases":
        net = TorchNet(phrases.SHAPE, recipe.dropout)
        versions = [phrases.versions_of(piece, rng) for piece in piano + songs]
        fit(net, lambda: phrases.epoch_of(versions, rng), phrases.phrase_loss, recipe, rng)
        return net
    is_live = name == "live"
    net = TorchNet(harmony.LIVE if is_live else harmony.WHOLE, recipe.dropout)
    make = harmony.live_example if is_live else harmony.whole_example
    fit(net, lambda: harmony.epoch_of(make, piano + songs, rng), harmony.harmony_loss, recipe, rng)
    return net


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--nets", nargs="+", choices=RECIPES, default=RECIPES)
    args = parser.parse_args()
    torch.set_num_threads(1)
    for name in (name for name in RECIPES if name in args.nets):
        save_weights(weights_path(f"listener_{name}"), train(name, args.data).arrays())
        load_weights.cache_clear()


if __name__ == "__main__":
    main()

"""python -m agogic.training.listener DATA [--steps STEP...]

DATA holds keys/, chorales/ and pianists/; only their `train` folders are read. Each step writes its
weights where the later ones read them. The phrase net reads what the whole-file net hears, and the
live net also learns from music that those two have labelled.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import torch

from ...models.weights import load_weights, save_weights, weights_path
from ..keys_corpus import read_chorale_voices, read_labelled
from . import harmony, phrases, voices
from .fitting import Recipe, fit
from .teaching import model_labelled
from .torch_net import TorchNet

STEPS = {
    "voices": Recipe(epochs=80, streams=16, frames=128, decay=0.05, dropout=0.05, noise=0.0),
    "whole": Recipe(epochs=20, streams=8, frames=256, decay=0.2, dropout=0.25, noise=0.15),
    "phrases": Recipe(epochs=64, streams=8, frames=256, decay=0.12, dropout=0.1, noise=0.08),
    "live": Recipe(epochs=14, streams=16, frames=128, decay=0.15, dropout=0.15, noise=0.12),
}


def train(step: str, data: Path) -> TorchNet:
    torch.manual_seed(0)
    rng, recipe = np.random.default_rng(0), STEPS[step]
    piano, songs = (read_labelled(data / "keys" / kind / "train") for kind in ("piano", "songs"))
    if step == "voices":
        linker = voices.VoiceNet(recipe.dropout)
        four_parts = read_chorale_voices(data / "chorales" / "train")
        fit(linker, lambda: voices.epoch_of(four_parts, piano, rng), linker.loss, recipe, rng)
        return linker
    if step == "phrases":
        net = TorchNet(phrases.SHAPE, recipe.dropout)
        versions = [phrases.versions_of(piece, rng) for piece in piano + songs]
        fit(net, lambda: phrases.epoch_of(versions, rng), phrases.phrase_loss, recipe, rng)
        return net
    more_piano, chorales = ([], []) if step == "whole" else model_labelled(data)
    repertoire = harmony.Repertoire(piano + more_piano, songs, chorales)
    net = TorchNet(harmony.LIVE if step == "live" else harmony.WHOLE, recipe.dropout)
    make = harmony.live_example if step == "live" else harmony.whole_example
    loss = partial(harmony.harmony_loss, is_live=step == "live")
    fit(net, lambda: harmony.epoch_of(make, repertoire, rng), loss, recipe, rng)
    return net


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    args = parser.parse_args()
    torch.set_num_threads(1)
    for step in (step for step in STEPS if step in args.steps):
        save_weights(weights_path(f"listener_{step}"), train(step, args.data).arrays())
        load_weights.cache_clear()


if __name__ == "__main__":
    main()

"""Train the nets of the `pianist` style.

    python -m agogic.training.pianist DATA/pianists [--fold]

Only `train` is read. With --fold, a fifth of its works is held back and the nets are not saved:
they are scored on that fifth, and the weights of the style's own rules are fitted there, because on
music that they were trained on they would leave the rules nothing to add.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from ...engine.analyser import analyse
from ...models.pianist.answers import Ensemble
from ...models.pianist.inputs import Description, Inputs, column_names, describe
from ...models.pianist.net import READS_RULES
from ...models.pianist.outline import Outline
from ...models.weights import save_weights, weights_path
from ...rules.apply import apply_rules
from ...score.score import Score
from ..pianists_corpus import Piece, pieces
from .fitting import Example, Recipe, fit
from .model import Names, as_arrays
from .rule_weights import fit_conscious_rules
from .targets import Playing, Targets
from .variants import at_random

VARIANTS = 6  # of each piece's MIDI file, and of its score
MEMBERS = 5
FOLDS, HELD_FOLD = 5, 2


def work(piece: Piece) -> str:
    """Some works are in the corpus twice, with and without their repeats."""
    return piece.name.split("_v")[0]


def read(score: Score) -> tuple[Outline, Description]:
    outline, analysis = Outline.of(score), analyse(score)
    rule_outputs = apply_rules(score, analysis, READS_RULES, None)
    return outline, describe(score, outline, analysis, rule_outputs)


def examples_of(piece: Piece, names: Names, rng: np.random.Generator) -> list[Example]:
    playing, takes = Playing.of(piece), len(piece.takes)
    # Long pieces, and those whose mean is of many takes, say more; but far less than in proportion.
    importance = np.sqrt(len(piece.plain.onsets)) * takes / (takes + 1)
    importance /= 1 if piece.name == work(piece) else 2
    examples = []
    for original in (piece.plain, piece.marked) * VARIANTS:
        outline, described = read(at_random(original, rng))
        inputs = Inputs.of(outline, described, *names)
        notes, onsets = (t.astype(np.float16, order="C") for t in (inputs.notes, inputs.onsets))
        targets = Targets.of(piece, playing, original, outline)
        examples.append(Example(replace(inputs, notes=notes, onsets=onsets), targets, importance))
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pianists", type=Path, help="the folder that holds train")
    parser.add_argument("--fold", action="store_true")
    parser.add_argument("--members", type=int, default=MEMBERS)
    parser.add_argument("--steps", type=int, default=Recipe.steps)
    args = parser.parse_args()
    torch.set_num_threads(1)

    corpus = pieces(args.pianists / "train")
    held_works = sorted({work(piece) for piece in corpus})[HELD_FOLD::FOLDS] if args.fold else []
    _, described = read(corpus[0].marked)
    names = column_names(described.notes), column_names(described.onsets)
    rng = np.random.default_rng(0)
    examples = [e for p in corpus if work(p) not in held_works for e in examples_of(p, names, rng)]
    nets = []
    for seed in range(args.members):
        nets.append(fit(examples, names, Recipe(steps=args.steps), seed))
        print(f"trained {len(nets)} of {args.members}", flush=True)
    arrays = as_arrays(nets, names)
    if args.fold:
        held = [piece for piece in corpus if work(piece) in held_works]
        fit_conscious_rules(Ensemble.from_arrays(arrays), held)
    else:
        save_weights(weights_path("pianist"), arrays)


if __name__ == "__main__":
    main()

"""Fit one pianist net to passages drawn from the examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ...models.pianist.inputs import Inputs
from ...score.arrays import Bools
from .loss import Passage, loss
from .model import Batch, Names, PianistNet
from .targets import Targets

# How often a passage is shown without a source of inputs, so that the net leans on none of them.
HIDDEN = {"hands": 0.1, "markings": 0.1, "analysis": 0.2, "rules": 0.2}
AVERAGED = 0.125  # of the steps: how far back the average of the weights reaches
WARM_UP = 0.06  # of the steps; after it the rate falls steadily


@dataclass(frozen=True, eq=False)
class Example:
    inputs: Inputs
    targets: Targets
    importance: float  # how often its passages are drawn


@dataclass(frozen=True)
class Recipe:
    width: int = 96
    memory: int = 48
    # For notes and for onsets. The examples of rubato are few, and soon learned by heart.
    dropout: tuple[float, float] = (0.15, 0.35)
    column_dropout: float = 0.05
    column_shift: float = 0.12
    steps: int = 2600
    passages: int = 24
    passage_onsets: int = 112
    rate: float = 4e-3
    decay: float = 0.25


def fit(examples: Sequence[Example], names: Names, recipe: Recipe, seed: int) -> PianistNet:
    """The running average of the weights, which plays better than the last of them."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    net = PianistNet(len(names[0]), len(names[1]), recipe.width, recipe.memory, recipe.dropout)
    average = {name: weights.clone() for name, weights in net.state_dict().items()}
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=recipe.decay, fused=True)
    importance = np.array([example.importance for example in examples])
    sources = [np.array([[n.startswith(s) for n in each] for s in HIDDEN]) for each in names]
    for step in range(recipe.steps):
        drawn = rng.choice(len(examples), recipe.passages, p=importance / importance.sum())
        inputs, passages = zip(*(_draw(examples[i], recipe, rng) for i in drawn), strict=True)
        batch = Batch.of(inputs)
        hidden = rng.random((len(drawn), len(HIDDEN))) < list(HIDDEN.values())
        of_note = batch.onset // recipe.passage_onsets
        batch = batch._replace(
            notes=_disguised(batch.notes, of_note, hidden @ sources[0], recipe),
            onsets=_disguised(
                batch.onsets, torch.arange(len(drawn))[:, None], hidden @ sources[1], recipe
            ),
        )
        with torch.autocast("cpu", torch.bfloat16):
            notes, onsets = net(batch)
        net.zero_grad()
        torch.autograd.backward(loss(notes, onsets, batch, passages))
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        through = (step + 1) / recipe.steps
        optimiser.param_groups[0]["lr"] = recipe.rate * min(through / WARM_UP, 1.02 - through)
        optimiser.step()
        for name, weights in net.state_dict().items():
            average[name].lerp_(weights, min(1 / (AVERAGED * recipe.steps), 1.0))
    net.load_state_dict(average)
    return net.eval()


def _draw(example: Example, recipe: Recipe, rng: np.random.Generator) -> tuple[Inputs, Passage]:
    """A passage; those that would overhang are moved in, so that endings are seen often enough."""
    length, spare = recipe.passage_onsets, len(example.inputs.onsets) - recipe.passage_onsets
    first = int(np.clip(rng.integers(-length // 2, spare + length * 3 // 4), 0, spare))
    onsets = slice(first, first + length)
    return example.inputs.passage(onsets), (
        example.targets,
        onsets,
        example.inputs.note_rows(onsets),
    )


def _disguised(table: Tensor, passage: Tensor, hidden: Bools, recipe: Recipe) -> Tensor:
    """Drop and shift columns for a whole passage, so that the net cannot learn pieces by heart."""
    shown = torch.from_numpy(~hidden)
    kept = shown * (torch.rand(shown.shape) >= recipe.column_dropout) / (1 - recipe.column_dropout)
    shift = shown * torch.randn(shown.shape) * recipe.column_shift
    return torch.addcmul(shift.bfloat16()[passage], table.bfloat16(), kept.bfloat16()[passage])

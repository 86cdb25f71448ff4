"""Fit one pianist net to passages drawn from the examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from ..models.pianist.inputs import Inputs
from ..score.arrays import Bools
from .pianist_loss import Passage, loss
from .pianist_model import Batch, Names, PianistNet
from .pianist_targets import Targets

# How often a passage is shown without a source of inputs, so that the net leans on none of them.
HIDDEN = {"hands": 0.1, "markings": 0.1, "analysis": 0.3, "rules": 0.3}
WARM_UP = 0.06  # of the steps; after it the rate falls steadily


@dataclass(frozen=True, eq=False)
class Example:
    piece: str
    inputs: Inputs
    targets: Targets
    importance: float  # how often its passages are drawn


@dataclass(frozen=True)
class Recipe:
    width: int = 64
    memory: int = 64
    dropout: float = 0.25
    steps: int = 1500
    passages: int = 16
    passage_onsets: int = 160
    rate: float = 5e-3
    decay: float = 0.25
    column_dropout: float = 0.1
    column_shift: float = 0.1


def fit(examples: Sequence[Example], names: Names, recipe: Recipe, seed: int) -> PianistNet:
    """The running average of the weights, which plays better than the last of them."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    net = PianistNet(len(names[0]), len(names[1]), recipe.width, recipe.memory, recipe.dropout)
    average = AveragedModel(net, multi_avg_fn=get_ema_multi_avg_fn(1 - 8 / recipe.steps))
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
            answers = net(batch)
        net.zero_grad()
        loss(*answers, batch, passages).backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        through = (step + 1) / recipe.steps
        optimiser.param_groups[0]["lr"] = recipe.rate * min(through / WARM_UP, 1.02 - through)
        optimiser.step()
        average.update_parameters(net)
    net.load_state_dict(average.module.state_dict())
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

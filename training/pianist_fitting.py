"""Fit one pianist net to passages drawn from the examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from ..models.pianist.inputs import Inputs
from .pianist_loss import Passage, loss
from .pianist_model import Batch, PianistNet
from .pianist_targets import Targets

# How often a passage is shown without a source of inputs, so that the net leans on none of them.
HIDDEN = {"hands": 0.1, "markings": 0.1, "analysis": 0.3, "rules": 0.3}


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
    dropout: float = 0.15
    steps: int = 1500
    passages: int = 16
    passage_onsets: int = 160
    rate: float = 3e-3
    decay: float = 0.1


def fit(
    examples: Sequence[Example], names: tuple[list[str], list[str]], recipe: Recipe, seed: int
) -> PianistNet:
    """The running average of the weights, which plays better than the last of them."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    net = PianistNet(len(names[0]), len(names[1]), recipe.width, recipe.memory, recipe.dropout)
    average = AveragedModel(net, multi_avg_fn=get_ema_multi_avg_fn(1 - 8 / recipe.steps))
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=recipe.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, recipe.rate, recipe.steps, pct_start=0.08, anneal_strategy="linear"
    )
    importance = np.array([example.importance for example in examples])
    sources = [np.array([[n.startswith(s) for n in each] for s in HIDDEN]) for each in names]
    for _ in range(recipe.steps):
        drawn = rng.choice(len(examples), recipe.passages, p=importance / importance.sum())
        inputs, passages = zip(*(_draw(examples[i], recipe, rng) for i in drawn), strict=True)
        batch = Batch.of(inputs)
        hidden = rng.random((len(drawn), len(HIDDEN))) < list(HIDDEN.values())
        of_notes, of_onsets = (torch.from_numpy(~(hidden @ s)).bfloat16() for s in sources)
        batch = batch._replace(
            notes=batch.notes.bfloat16() * of_notes[batch.onset // recipe.passage_onsets],
            onsets=batch.onsets.bfloat16() * of_onsets[:, None],
        )
        with torch.autocast("cpu", torch.bfloat16):
            answers = net(batch)
        optimiser.zero_grad()
        loss(*answers, passages).backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        optimiser.step()
        schedule.step()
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

"""The training loop that the listening nets share."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...score.arrays import Floats, Ints
from .torch_net import TorchNet

Example = tuple[Floats, Ints]  # a piece's frames, and a row of targets for each
RATES = (0.01, 0.004)  # for the matrices and for the rest; both warm up, then fall to 0


class Recipe(NamedTuple):
    epochs: int
    streams: int
    frames: int  # of each stream, in a step
    decay: float
    dropout: float
    noise: float  # added to each input for a whole step, so that it cannot be averaged away


def fit(
    net: TorchNet,
    examples: Callable[[], Iterable[Example]],
    loss: Callable[[Tensor, Tensor], Tensor],
    recipe: Recipe,
    rng: np.random.Generator,
) -> None:
    """`examples` gives an epoch's pieces, varied afresh each time."""
    matrices = net.matrices()
    others = [p for p in net.parameters() if not any(p is m for m in matrices)]
    optimisers = (
        torch.optim.Muon(matrices, weight_decay=recipe.decay, momentum=0.9),
        torch.optim.AdamW(others, weight_decay=0.0),
    )
    net.train()
    for epoch in range(recipe.epochs):
        losses, memories = [], net.blank_memories(recipe.streams)
        for share, frames, targets, is_first in _steps(
            examples(), recipe, net.shape.looks_ahead, rng
        ):
            done = (epoch + share) / recipe.epochs
            error = loss(net(frames, is_first, memories), targets)
            net.zero_grad()
            torch.autograd.backward(error)
            torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0)
            for optimiser, rate in zip(optimisers, RATES, strict=True):
                optimiser.param_groups[0]["lr"] = rate * min(50 * done + 0.05, 1 - done)
                optimiser.step()
            losses.append(error.item())
        print(
            f"epoch {epoch + 1}: loss {np.mean(losses):.3f}, {time.process_time():.0f} s",
            flush=True,
        )
    net.eval()


def _steps(
    examples: Iterable[Example], recipe: Recipe, looks_ahead: bool, rng: np.random.Generator
) -> Iterator[tuple[float, Tensor, Tensor, np.ndarray]]:
    """The pieces end to end, cut up. A live net's streams go on from one step to the next."""
    pieces = [(torch.from_numpy(x).bfloat16(), y) for x, y in examples]
    pieces = [pieces[i] for i in rng.permutation(len(pieces))]
    frames = torch.cat([x for x, _ in pieces])
    targets = torch.from_numpy(np.concatenate([y for _, y in pieces]))
    is_first = np.concatenate([np.arange(len(y)) == 0 for _, y in pieces])
    steps = len(frames) // (recipe.streams * recipe.frames)
    starts = np.arange(steps * recipe.streams) * recipe.frames
    if looks_ahead:
        rng.shuffle(starts)
    for step, firsts in enumerate(starts.reshape(recipe.streams, steps).T):
        rows = firsts + np.arange(recipe.frames)[:, None]
        fresh = is_first[rows]
        fresh[0] |= looks_ahead
        noise = recipe.noise * torch.randn(recipe.streams, *frames.shape[1:]).bfloat16()
        yield step / steps, frames[rows].add_(noise), targets[rows], fresh

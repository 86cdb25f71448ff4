"""Train the missing-voice net.

python -m agogic.training.harmoniser CHORALES/train
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import nn

from ..models.harmoniser.features import OTHERS, OWN, Scene, Task, last_pitches
from ..models.harmoniser.net import WIDEST_LEAP, Weights
from ..models.harmoniser.voices import REST
from ..models.weights import save_weights, weights_path
from ..score.arrays import Ints
from .chorales import missing_last, read_chorales

WIDTH, BATCH = 256, 512
DULL_SHARE = 0.15  # of the off-beat sixteenths at which no voice moves, this many are shown


class Net(nn.Module):
    def __init__(self, inputs: int, width: int = WIDTH) -> None:
        super().__init__()
        self.first = nn.Linear(inputs, width)
        self.second, self.third = nn.Linear(width, width), nn.Linear(width, width)
        self.last = nn.Linear(width, 2 * WIDEST_LEAP + 1)
        # Drawing random numbers costs more than the net itself, so masks are cut from one stock.
        self.stock = (torch.rand(1 << 22) > 0.2).bfloat16() / 0.8

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        hidden = self.drop(self.first(self.drop(inputs)).relu())
        for layer in (self.second, self.third):
            hidden = hidden + self.drop(layer(hidden).relu())
        scores: torch.Tensor = self.last(hidden)
        return scores

    def drop(self, x: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return x
        start = int(torch.randint(len(self.stock) - x.numel(), ()))
        return x * self.stock[start : start + x.numel()].view_as(x)

    def arrays(self) -> Weights:
        return {
            name.replace(".weight", "").replace(".", "_"): tensor.numpy().T
            for name, tensor in self.state_dict().items()
        }


def examples(chorales: list[Ints]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Inputs, the interval sung, and whether the step is dull; for every voice and task."""
    inputs, moves, dull = [], [], []
    for chorale in chorales:
        for voice in range(4):
            for task in Task:
                roll = missing_last(chorale, voice)
                if task == Task.LIVE:
                    roll = roll[np.diff(roll[:, OTHERS], axis=0, prepend=REST).any(1)]
                last = last_pitches(roll[:, OWN], voice)
                move = roll[:, OWN] - last
                steps = np.flatnonzero(np.abs(move) <= WIDEST_LEAP)  # which leaves out rests
                seen = Scene.of(roll, steps, voice, task).seen_from(last[steps])
                inputs.append(torch.from_numpy(seen).bfloat16())
                moves.append(move[steps] + WIDEST_LEAP)
                still = np.count_nonzero(np.diff(roll, axis=0, prepend=REST), axis=1) == 0
                dull.append(still[steps] & (steps % 2 == 1))
    return torch.cat(inputs), torch.tensor(np.hstack(moves)), torch.tensor(np.hstack(dull))


def train(chorales: list[Ints], epochs: int) -> Net:
    torch.manual_seed(0)
    inputs, moves, dull = examples(chorales)
    net = Net(inputs.shape[1])
    shown = torch.where(dull, DULL_SHARE, 1.0)
    batches = int(shown.sum()) // BATCH
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, epochs * batches, pct_start=0.1)
    for epoch in range(epochs):
        order = (torch.rand(len(shown)) / shown).argsort()[: batches * BATCH]
        total = 0.0
        for rows in order[torch.randperm(len(order))].view(batches, BATCH):
            with torch.autocast("cpu", torch.bfloat16):
                scores = net(inputs[rows])
            losses = nn.functional.cross_entropy(scores.float(), moves[rows], reduction="none")
            loss = (losses / shown[rows]).mean()
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / batches:.3f}", flush=True)
    return net.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chorales", type=Path)
    parser.add_argument("--epochs", type=int, default=50)
    parser.add_argument("-o", "--output", type=Path, default=weights_path("harmoniser"))
    args = parser.parse_args()
    torch.set_num_threads(1)
    net = train(read_chorales(args.chorales), args.epochs)
    save_weights(args.output, {name: w.astype(np.float16) for name, w in net.arrays().items()})


if __name__ == "__main__":
    main()

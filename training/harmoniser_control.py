"""The control for the missing-voice net: three LSTM layers over absolute, one-hot pitches.

python -m agogic.training.harmoniser_control CHORALES/train CHORALES/dev
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import nn

from ..score.arrays import Ints
from .chorales import read_chorales, report_guesses

LOWEST, PITCHES = 35, 47  # class 0 is a rest
WIDTH, LAYERS, BATCH, SPAN = 128, 3, 32, 64


class Control(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(8 * PITCHES, WIDTH, LAYERS, batch_first=True)
        self.out = nn.Linear(WIDTH, PITCHES)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.out(self.lstm(inputs)[0])
        return scores


def on_coarsest_grid(roll: Ints) -> tuple[Ints, int]:
    """The roll with a step of the greatest common divisor of its note lengths, and that step."""
    changes = np.flatnonzero(np.diff(roll, axis=0).any(1)) + 1
    step = int(np.gcd.reduce(np.r_[changes, len(roll)]))
    return roll[::step], step


def encode(roll: Ints, voice: int) -> tuple[torch.Tensor, torch.Tensor]:
    """All four voices at the step before and the other three at this one; then the answer."""
    classes = torch.from_numpy(np.maximum(roll - LOWEST, 0))
    now = nn.functional.one_hot(classes, PITCHES).float()
    before = torch.cat((torch.zeros_like(now[:1]), now[:-1]))
    now[:, voice] = 0
    return torch.cat((before, now), 1).flatten(1), classes[:, voice]


def train(chorales: list[Ints], updates: int) -> Control:
    torch.manual_seed(0)
    dice, net = np.random.default_rng(0), Control()
    every = np.concatenate([on_coarsest_grid(roll)[0] for roll in chorales])
    optimiser = torch.optim.Adam(net.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, updates, pct_start=0.1)
    for _ in range(updates):
        starts = dice.integers(len(every) - SPAN, size=BATCH)
        spans = [encode(every[s : s + SPAN], i % 4) for i, s in enumerate(starts)]
        inputs, answers = (torch.stack(column) for column in zip(*spans, strict=True))
        with torch.autocast("cpu", torch.bfloat16):
            scores = net(inputs)
        loss = nn.functional.cross_entropy(scores.float().flatten(0, 1), answers.flatten())
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    return net


def guess(net: Control, roll: Ints, voice: int) -> Ints:
    """In sixteenths again, so that its figures stand beside the others."""
    coarse, step = on_coarsest_grid(roll)
    classes = net(encode(coarse, voice)[0]).argmax(1).numpy()
    return np.repeat(np.where(classes > 0, classes + LOWEST, 0), step)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("dev", type=Path)
    parser.add_argument("--updates", type=int, default=2000)
    args = parser.parse_args()
    torch.set_num_threads(1)
    net = train(read_chorales(args.train), args.updates)
    cases = [(roll, voice) for roll in read_chorales(args.dev) for voice in range(4)]
    guesses = [guess(net, roll, voice) for roll, voice in cases]
    report_guesses("LSTM on absolute pitch", [roll[:, voice] for roll, voice in cases], guesses)


if __name__ == "__main__":
    main()

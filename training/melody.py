"""Trains the long-term model of melody.

python -m agogic.training.melody DATA
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, relu

from ..models.attention.cues import CANDIDATE_CUES, MOMENT_CUES, Cues
from ..models.attention.mood import Mood
from ..models.attention.state import CHOICES, LEAP, REACH, pitched_notes
from ..models.listening.voices import find_voices
from ..models.weights import save_weights, weights_path
from ..score import load
from ..score.arrays import Floats

WIDTH, SECOND, MOMENT = 64, 32, 64
EPOCHS, BATCH, RATE, DECAY, DROPOUT = 26, 256, 8e-3, 0.1, 0.15
# Of each piece, so that songs, chorales and piano music all have their say.
NOTES_TAKEN = {"keys/songs": 1000, "chorales": 70, "keys/piano": 200}

Examples = tuple[Tensor, Tensor, Tensor]  # candidates, moments, and the choice that came


class MelodyNet(nn.Module):
    """`models.attention.long_term.log_odds`, for training."""

    def __init__(self) -> None:
        super().__init__()
        self.moment = nn.Linear(MOMENT_CUES, MOMENT)
        self.leanings = nn.Linear(MOMENT, WIDTH + CHOICES, bias=False)
        self.first = nn.Linear(CANDIDATE_CUES, WIDTH, bias=False)
        self.first_bias = nn.Parameter(torch.zeros(CHOICES, WIDTH))
        self.second = nn.Linear(WIDTH, SECOND, bias=False)
        self.verdict = nn.Linear(SECOND, 1, bias=False)

    def forward(self, candidates: Tensor, moments: Tensor) -> Tensor:
        leanings = self.leanings(dropout(relu(self.moment(moments)), DROPOUT, self.training))
        hidden = relu(self.first(candidates) + self.first_bias + leanings[:, None, :WIDTH])
        # One mask for all of a note's candidates, or the noise would decide between them.
        hidden = hidden * dropout(torch.ones_like(hidden[:, :1]), DROPOUT / 2, self.training)
        odds: Tensor = self.verdict(relu(self.second(hidden)))[..., 0] + leanings[:, WIDTH:]
        return odds

    def arrays(self) -> dict[str, Floats]:
        layers = {name: self.get_parameter(f"{name}.weight").T for name, _ in self.named_children()}
        layers |= {"moment_bias": self.moment.bias, "first_bias": self.first_bias}
        return {name: np.ascontiguousarray(each.detach().numpy()) for name, each in layers.items()}


def examples(paths: Iterable[Path], most: int) -> Examples:
    random = np.random.default_rng(0)
    pieces = []
    for path in paths:
        score = load(path)
        voices = find_voices(score)
        _, notes = pitched_notes(score, voices)
        candidates, moments = Cues().after(notes, Mood().vote(notes))
        rows = random.permutation(np.flatnonzero(voices.next_note >= 0))[:most]
        step = notes["step"][voices.next_note[rows]].astype(np.int64)
        choice = np.where(np.abs(step) <= REACH, step + REACH, LEAP)
        pieces.append((candidates[rows], moments[rows], choice))
    a, b, c = (torch.from_numpy(np.concatenate(column)) for column in zip(*pieces, strict=True))
    return a, b, c


def fit(candidates: Tensor, moments: Tensor, choice: Tensor, epochs: int = EPOCHS) -> MelodyNet:
    torch.manual_seed(0)
    net = MelodyNet()
    optimiser = torch.optim.AdamW(net.parameters(), RATE, weight_decay=DECAY, fused=True)
    steps = epochs * -(-len(choice) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, steps, pct_start=0.15)
    for _ in range(epochs):
        for rows in torch.split(torch.randperm(len(choice)), BATCH):
            optimiser.zero_grad()
            loss = cross_entropy(net(candidates[rows], moments[rows]), choice[rows])
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
    return net.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds keys/ and chorales/")
    data = parser.parse_args().data
    torch.set_num_threads(1)
    sets = [
        examples(sorted((data / name / "train").glob("*.mid")), most)
        for name, most in NOTES_TAKEN.items()
    ]
    candidates, moments, choice = (torch.cat(column) for column in zip(*sets, strict=True))
    save_weights(weights_path("melody"), fit(candidates, moments, choice).arrays())


if __name__ == "__main__":
    main()

"""Fit the past-only touch net: python -m agogic.training.touch DATA/pianists/train"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from ..models.touch.features import FEATURES, Past
from ..models.touch.net import LAYERS
from ..models.weights import save_weights, weights_path
from ..score.arrays import Floats, Ints, take_rows
from ..score.deviations import VELOCITY_PER_DB
from .pianists_corpus import Piece, pieces

MEMBERS, ENTRY, CELLS = 3, 64, 48  # a larger net learns the pieces by heart
BATCH, NOTES = 48, 192
TARGETS = 5
SIDE_TASKS = 0.15  # guessing what the score knows teaches the net metre and voices
RANGE_SHARE = 0.85  # the live rules add the rest
CREDIT = (
    "Trained on (n)ASAP, CC BY-NC-SA 4.0, non-commercial: Foscarin et al. (ISMIR 2020) "
    "and Peter et al. (TISMIR 2023)"
)


@dataclass(frozen=True)
class Passage:
    """A row for each note."""

    onset_s: Floats
    release_s: Floats
    pitch: Ints
    order: Ints
    targets: Floats  # the level first, in standard deviations; NaN where nobody played the note

    @classmethod
    def of(cls, piece: Piece) -> Self:
        score = piece.plain
        notes, place = score.notes, score.meters.locate(score.notes.onset_q)
        top = np.maximum.reduceat(notes.pitch, score.onsets.first_note)[score.onsets.of_note]
        targets = np.c_[
            piece.consensus("dynamics") / piece.usual_size("dynamics"),
            np.log(np.clip(score.duration_s, 0.05, 2.0) / 0.25),
            2.0 * (notes.pitch == top),
            2.0 * (place.in_bar_q < 1e-3),
            2.0 * ((place.in_bar_q + 1e-3) % place.beat_q < 2e-3),
        ]
        release_s = score.onset_s + score.duration_s
        return cls(score.onset_s, release_s, notes.pitch, notes.on_order, targets)

    def at_a_keyboard(self, random: np.random.Generator) -> Self:
        """At another pitch and speed, with its chords in some order and perhaps spread."""
        speed, count = np.exp(random.normal(0, 0.18)), len(self.pitch)
        onset_s, release_s = self.onset_s / speed, self.release_s / speed
        if random.random() < 0.25:
            release_s = onset_s + (release_s - onset_s) * random.uniform(0.7, 1.0)
        orders = (self.order, self.pitch, -self.pitch, random.permutation(count))
        kind = random.choice(len(orders), p=(0.27, 0.08, 0.05, 0.6))
        if kind == len(orders) - 1:
            late_s = random.uniform(0, random.choice((0.0, 0.015, 0.03, 0.03)), count)
            onset_s, release_s = onset_s + late_s, release_s + late_s * random.integers(2)
        pitch = np.clip(self.pitch + random.integers(-4, 5), 0, 127)
        release_s = np.maximum(release_s, onset_s + 0.001)
        return type(self)(onset_s, release_s, pitch, orders[kind], self.targets)

    def as_heard(self) -> tuple[Floats, Floats]:
        """Features and targets, in the order of arrival."""
        time_s = np.r_[self.onset_s, self.release_s].round(5)
        is_strike = np.repeat([1, 0], len(self.pitch))
        arrival = np.lexsort((np.tile(self.order, 2), is_strike, time_s))
        pitch = np.tile(self.pitch, 2)[arrival]
        features = Past().replay(time_s[arrival], pitch, is_strike[arrival])
        return features, self.targets[arrival[arrival < len(self.pitch)]]


class Member(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Linear(FEATURES, ENTRY)
        self.memory = nn.LSTM(ENTRY, CELLS, batch_first=True)
        self.exit = nn.Linear(ENTRY + CELLS, TARGETS)

    def forward(self, features: Tensor) -> Tensor:
        entered = torch.relu(self.entry(self._thinned(features, 0.12)))
        remembered = self.memory(self._thinned(entered, 0.2))[0]
        guesses: Tensor = self.exit(torch.cat((entered, remembered), dim=-1))
        return guesses

    def _thinned(self, units: Tensor, share: float) -> Tensor:
        """Dropout of the same units all through a passage, which the memory cannot fill in."""
        return units * nn.functional.dropout(
            torch.ones_like(units[..., :1, :]), share, self.training
        )

    def weights(self) -> dict[str, Floats]:
        """As `Touch` reads them."""
        p = {name: values.numpy() for name, values in self.state_dict().items()}
        bias = p["memory.bias_ih_l0"] + p["memory.bias_hh_l0"]
        return {
            "entry": np.c_[p["entry.weight"], p["entry.bias"]],
            "gates": np.c_[p["memory.weight_ih_l0"], p["memory.weight_hh_l0"], bias],
            "exit": np.c_[p["exit.weight"], p["exit.bias"]][:1],
        }


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.members = [Member() for _ in range(MEMBERS)]
        self.registered = nn.ModuleList(self.members)

    def forward(self, features: Tensor) -> Tensor:
        """Each member's guesses."""
        return torch.stack([member(features) for member in self.members])

    def level(self, features: Floats) -> Floats:
        with torch.no_grad():
            level: Floats = self(torch.from_numpy(features))[..., 0].sum(dim=0).numpy()
        return level

    def weights(self) -> dict[str, Floats]:
        each = [member.weights() for member in self.members]
        return {layer: np.stack([weights[layer] for weights in each]) for layer in LAYERS}


def batch(passages: list[Passage], random: np.random.Generator) -> tuple[Tensor, Tensor]:
    features = np.zeros((BATCH, NOTES, FEATURES), np.float32)
    targets = np.full((BATCH, NOTES, TARGETS), np.nan, np.float32)
    chance = np.sqrt([len(passage.pitch) for passage in passages])
    for row, i in enumerate(random.choice(len(passages), BATCH, p=chance / chance.sum())):
        first = max(int(random.integers(-NOTES // 4, len(passages[i].pitch) - NOTES // 2)), 0)
        cut = take_rows(passages[i], slice(first, first + NOTES))
        count = len(cut.pitch)
        features[row, :count], targets[row, :count] = cut.at_a_keyboard(random).as_heard()
        if first:
            targets[row, :16] = np.nan  # the net has not heard what led up to these
    return torch.from_numpy(features), torch.from_numpy(targets)


def fit(passages: list[Passage], steps: int) -> Net:
    torch.manual_seed(0)
    random, net = np.random.default_rng(0), Net()
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.2)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, steps, pct_start=0.1)
    importance = torch.tensor([1.0] + [SIDE_TASKS] * (TARGETS - 1))
    for _ in range(steps):
        features, targets = batch(passages, random)
        known = targets.isfinite()
        errors = (net(features) - targets.nan_to_num()) * known
        # A whole passage's level is mostly the composer's word, which the past cannot tell.
        errors = errors - 0.4 * errors.mean(dim=-2, keepdim=True) * known
        optimiser.zero_grad()
        torch.autograd.backward((errors.square() * importance).mean())
        nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    return net.eval()


def calibrated(net: Net, corpus: list[Piece], passages: list[Passage]) -> dict[str, Floats]:
    """Regression shrinks towards the mean, so scale the net up to a pianist's range, in dB."""
    levels, weights = [net.level(passage.as_heard()[0]) for passage in passages], net.weights()
    usual_db = np.median([piece.usual_size("dynamics") for piece in corpus]) / VELOCITY_PER_DB
    weights["exit"][0, 0, -1] -= np.median([level.mean() for level in levels])
    weights["exit"] *= RANGE_SHARE * usual_db / np.median([level.std() for level in levels])
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("--steps", type=int, default=1400)
    parser.add_argument("-o", "--output", type=Path, default=weights_path("touch"))
    args = parser.parse_args()
    torch.set_num_threads(1)
    corpus = pieces(args.train)
    passages = [Passage.of(piece) for piece in corpus]
    weights = calibrated(fit(passages, args.steps), corpus, passages)
    halved = {name: matrix.astype(np.float16) for name, matrix in weights.items()}
    save_weights(args.output, {**halved, "credit": np.array(CREDIT)})


if __name__ == "__main__":
    main()

"""The pianist net in torch; models/pianist/layers.py is the same net in numpy."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from ...models.pianist.inputs import Inputs
from ...models.pianist.layers import NOTE_ANSWERS, ONSET_ANSWERS

Names = tuple[list[str], list[str]]  # of the columns for notes, and for onsets


class Batch(NamedTuple):
    """Passages of equally many onsets, end to end."""

    notes: Tensor
    onset: Tensor
    release: Tensor
    before: Tensor
    after: Tensor
    onsets: Tensor  # [passage, onset, column]
    top: Tensor
    bottom: Tensor
    share: Tensor  # each note's share of its onset

    @classmethod
    def of(cls, passages: Sequence[Inputs]) -> Self:
        first_note = np.cumsum([0, *(len(p.notes) for p in passages)])
        first_onset = np.arange(len(first_note)) * len(passages[0].onsets)

        def joined(name: str, first: np.ndarray) -> Tensor:
            links = [getattr(p, name) + first[i] for i, p in enumerate(passages)]
            return torch.from_numpy(np.concatenate(links))

        onset = joined("onset", first_onset)
        return cls(
            torch.from_numpy(np.concatenate([p.notes for p in passages])),
            onset,
            joined("release", first_onset),
            joined("before", first_note),
            joined("after", first_note),
            torch.from_numpy(np.stack([p.onsets for p in passages])),
            joined("top", first_note),
            joined("bottom", first_note),
            1 / torch.bincount(onset)[onset, None],
        )


class Dropout(nn.Module):
    """Cuts masks out of one long one, since drawing them would take longer than the layers do."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.masks = ((torch.rand(1 << 23) >= rate) / (1 - rate)).bfloat16()

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        first = int(torch.randint(len(self.masks) - x.numel(), ()))
        return x * self.masks[first : first + x.numel()].view(x.shape)


class PianistNet(nn.Module):
    def __init__(
        self,
        note_columns: int,
        onset_columns: int,
        width: int,
        memory: int,
        dropout: tuple[float, float],
    ) -> None:
        super().__init__()
        self.note_in = nn.Linear(note_columns, width)
        self.line = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(3))
        self.line_out = nn.ModuleList(nn.Linear(width, width) for _ in range(3))
        self.onset_in = nn.Linear(onset_columns + 3 * width, 2 * memory)
        self.lstm = nn.ModuleList(
            nn.LSTM(2 * memory, memory, bidirectional=True, batch_first=True) for _ in range(2)
        )
        self.at_onset = nn.Linear(2 * memory, width)
        self.at_release = nn.Linear(2 * memory, width)
        self.note_out = nn.Linear(width, len(NOTE_ANSWERS))
        self.onset_hidden = nn.Linear(2 * memory, 2 * width)
        self.onset_out = nn.Linear(2 * width, len(ONSET_ANSWERS))
        self.drop_notes, self.drop_onsets = map(Dropout, dropout)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        def along_lines(i: int, notes: Tensor) -> Tensor:
            beside = (notes.index_select(0, link) for link in (batch.before, batch.after))
            hidden = self.line[i](torch.cat((notes, *beside), dim=1)).relu()
            change: Tensor = self.line_out[i](self.drop_notes(hidden))
            return notes + change

        notes = along_lines(0, self.drop_notes(self.note_in(batch.notes).relu()))
        columns = batch.onsets.flatten(0, 1).to(notes.dtype)
        mean = torch.zeros(len(columns), notes.shape[1]).index_add(
            0, batch.onset, notes * batch.share
        )
        outer = (notes.index_select(0, link) for link in (batch.top, batch.bottom))
        onsets = self.onset_in(torch.cat((columns, mean.to(notes.dtype), *outer), dim=1)).relu()
        for lstm in self.lstm:
            remembered = lstm(self.drop_onsets(onsets).unflatten(0, batch.onsets.shape[:2]))[0]
            onsets = onsets + remembered.flatten(0, 1)
        onsets = self.drop_onsets(onsets)
        notes = notes + self.at_onset(onsets).index_select(0, batch.onset)
        notes = notes + self.at_release(onsets).index_select(0, batch.release)
        notes = along_lines(2, along_lines(1, notes))
        return self.note_out(notes).float(), self.onset_out(
            self.onset_hidden(onsets).relu()
        ).float()


def as_arrays(nets: Sequence[PianistNet], names: Names) -> dict[str, np.ndarray]:
    """As `Ensemble.from_arrays` reads them."""
    states = [net.state_dict() for net in nets]
    layers = {name: torch.stack([s[name] for s in states]).half().numpy() for name in states[0]}
    return layers | {"note_names": np.array(names[0]), "onset_names": np.array(names[1])}

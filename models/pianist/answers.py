"""Ask the trained nets about a piece."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...score.arrays import Floats
from ..weights import load_weights
from .inputs import Inputs
from .layers import NOTE_ANSWERS, ONSET_ANSWERS, USUAL_SIZE, Weights, forward

# A long piece is read a passage at a time, which bounds the memory. The margins are read and
# thrown away; they are as long as the passages that the net was trained on.
PASSAGE_ONSETS, MARGIN_ONSETS = 3000, 112

Answers = dict[str, Floats]  # by name, for each note or onset of the outline


@dataclass(frozen=True, eq=False)
class Ensemble:
    note_names: list[str]
    onset_names: list[str]
    members: list[Weights]

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """Each layer's array holds that layer of every member."""
        layers = {name: a.astype(np.float32) for name, a in arrays.items() if "." in name}
        members = [
            dict(zip(layers, own, strict=True)) for own in zip(*layers.values(), strict=True)
        ]
        return cls(arrays["note_names"].tolist(), arrays["onset_names"].tolist(), list(members))

    def answer(self, inputs: Inputs) -> Answers:
        count = len(inputs.onsets)
        notes = np.zeros((len(inputs.notes), len(NOTE_ANSWERS)))
        onsets = np.zeros((count, len(ONSET_ANSWERS)))
        for first in range(0, count, PASSAGE_ONSETS):
            kept = slice(first, min(first + PASSAGE_ONSETS, count))
            read = slice(max(first - MARGIN_ONSETS, 0), min(kept.stop + MARGIN_ONSETS, count))
            passage, rows = inputs.passage(read), inputs.note_rows(kept)
            within = slice(kept.start - read.start, kept.stop - read.start)
            for weights in self.members:
                of_notes, of_onsets = forward(weights, passage)
                notes[rows] += of_notes[passage.note_rows(within)]
                onsets[kept] += of_onsets[within]
        return named(notes / len(self.members), onsets / len(self.members))


def named(notes: Floats, onsets: Floats) -> Answers:
    return dict(zip((*NOTE_ANSWERS, *ONSET_ANSWERS), (*notes.T, *onsets.T), strict=True))


def size_of(answers: Answers, aspect: str) -> float:
    """The standard deviation that a pianist would give this aspect of the piece."""
    return USUAL_SIZE[aspect] * float(np.exp(np.clip(answers[f"{aspect} size"].mean(), -0.8, 0.7)))


def chance(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


@cache
def trained() -> Ensemble:
    return Ensemble.from_arrays(load_weights("pianist"))

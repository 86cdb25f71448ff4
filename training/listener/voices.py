"""Examples and loss for the voice net, from chorales and from the layers of piano scores."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ...models.listening.voice_frames import FAR, INPUTS, Strands, voice_frames
from ...models.listening.voices import TIMINGS, VOICES_A_PART, timing
from ...score.arrays import Floats, Ints, kernel, take_rows
from ...score.score import Score
from ..keys_corpus import Chorale, Labelled
from .fitting import Example
from .torch_net import Shape, TorchNet
from .variation import vary

SHAPE = Shape(1, INPUTS, 0, 48, 0, 3, 12, looks_ahead=True)
PIANO_NOTES = 200  # from each piece, in an epoch
NEW_VOICE_IN_TRAINING = 10.0


class VoiceNet(TorchNet):
    def __init__(self, dropout: float) -> None:
        super().__init__(SHAPE, dropout)
        self.timing_prices = nn.Parameter(torch.tensor([0.0, 3, 5, 7, 1, 1, 1, 2, 2, 3, 4, 20]) / 4)
        self.leap_prices = nn.Parameter(torch.arange(FAR + 1.0).repeat(2, 1) / 16)

    def prices(self) -> Tensor:
        """[timing, leap]. Leaps have one set of prices in legato, and another elsewhere."""
        return 4 * (self.timing_prices[:, None] + self.leap_prices[[0] + [1] * (TIMINGS - 1)])

    def loss(self, outputs: Tensor, targets: Tensor) -> Tensor:
        """Each note chooses among the voices' latest notes, and a new voice."""
        origin, goal = outputs[:, :, 0].chunk(2, dim=-1)
        (back, price), own = targets[..., :-1].chunk(2, dim=-1), targets[..., -1]
        steps, streams = (
            torch.arange(len(back))[:, None, None],
            torch.arange(back.shape[1])[:, None],
        )
        seen = (back > 0) & (back <= steps)
        cost = (goal[(steps - back).clamp(min=0), streams] - origin[:, :, None]).square().sum(-1)
        cost = (cost + self.prices().flatten()[price]).masked_fill(~seen, 1e4)
        cost = nn.functional.pad(cost, (0, 1), value=NEW_VOICE_IN_TRAINING)
        own = own.masked_fill(cost.gather(2, own[..., None])[..., 0] >= 1e4, -1)
        return cross_entropy(-cost.flatten(0, 1), own.flatten(), ignore_index=-1)

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | {"prices": self.prices().detach().double().numpy()}


def epoch_of(
    chorales: list[Chorale], piano: list[Labelled], rng: np.random.Generator
) -> Iterator[Example]:
    for score, lines in chorales:
        yield _example(_some_voices(score, lines, 4, rng), rng)
        yield _example(_some_voices(score, lines, int(rng.integers(1, 5)), rng), rng)
    for piece in piano:
        start = rng.integers(max(len(piece.key) - PIANO_NOTES, 1))
        rows = np.arange(len(piece.key))[start : start + PIANO_NOTES]
        yield _example(_voiced(piece.score, rows, _lines_in_layers(piece, rows)), rng)


def _some_voices(score: Score, lines: list[Ints], count: int, rng: np.random.Generator) -> Labelled:
    voice = np.full(len(score.notes), -1)
    for v in rng.permutation(4)[:count]:
        voice[lines[v]] = v
    if rng.random() < 0.5:  # upside down, it is still good part-writing
        pitch = 128 - score.notes.pitch
        score = replace(score, notes=replace(score.notes, pitch=pitch))
    return _voiced(score, np.flatnonzero(voice >= 0), voice[voice >= 0])


def _lines_in_layers(piece: Labelled, rows: Ints) -> Ints:
    """A layer's chords are split into lines, counted from the outside of the texture."""
    layer, onset = piece.layer[rows], piece.score.onsets.of_note[rows]
    inwards = np.where(layer < 4, -1, 1) * piece.score.notes.pitch[rows]
    same_chord = (layer[:, None] == layer) & (onset[:, None] == onset)
    line = layer * 16 + (same_chord & (inwards < inwards[:, None])).sum(axis=1)
    return np.unique(line, return_inverse=True)[1] % VOICES_A_PART


def _voiced(score: Score, rows: Ints, voice: Ints) -> Labelled:
    none = np.full(len(rows), -1)
    return Labelled(
        "", replace(score, notes=take_rows(score.notes, rows)), none, none, none > 0, voice
    )


def _example(piece: Labelled, rng: np.random.Generator) -> Example:
    piece = vary(piece, rng)
    strands = Strands.of(piece.score)
    targets = np.zeros((len(piece.layer), 2 * VOICES_A_PART + 1), np.int64)
    _candidates(piece.layer[strands.note], *strands[2:], np.full(VOICES_A_PART, -1), targets)
    return voice_frames(strands), targets


@kernel
def _candidates(
    voice: Ints, pitch: Ints, onset_s: Floats, end_s: Floats, latest: Ints, targets: Ints
) -> None:
    """A note's row: how far back each voice's latest note is, each link's price, and the answer."""
    chord = 0
    for j in range(len(voice)):
        while onset_s[chord] < onset_s[j]:
            latest[voice[chord]] = chord
            chord += 1
        for v, i in enumerate(latest):
            if i >= 0:
                kind, leap = timing(onset_s[i], end_s[i], onset_s[j]), abs(pitch[j] - pitch[i])
                targets[j, v], targets[j, VOICES_A_PART + v] = (
                    j - i,
                    kind * (FAR + 1) + min(leap, FAR),
                )
        targets[j, -1] = voice[j] if latest[voice[j]] >= 0 else VOICES_A_PART

"""Examples and losses for the two nets that hear key and chord."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...models.listening import live_frames, piece_frames
from ...models.listening.live_frames import STRIKE, blank_state, hear
from ...models.listening.outputs import MODES, OUTPUTS, PHRASE_END, QUALITIES, ROOT
from ...models.listening.replay import message_columns
from ...score.analysis import DIMINISHED, MAJOR, MINOR
from ...score.arrays import Floats, Ints, kernel
from ..keys_corpus import Labelled
from .fitting import Example
from .torch_net import Shape
from .variation import medley, vary

LIVE = Shape(12, live_frames.INPUTS, live_frames.TONE_INPUTS, 64, 4, 3, OUTPUTS, looks_ahead=False)
WHOLE = Shape(
    12, piece_frames.INPUTS, piece_frames.TONE_INPUTS, 48, 4, 3, OUTPUTS, looks_ahead=True
)
SONG_MEDLEYS, CHORALE_MEDLEYS = 0.12, 0.4  # in an epoch, for each song or chorale
LIVE_CHORDS = 0.7
STEADINESS = 2.0  # the price of wavering between keys while the analyst does not
Make = Callable[[Labelled, np.random.Generator], Example]


class Repertoire(NamedTuple):
    piano: list[Labelled]
    songs: list[Labelled]
    chorales: list[Labelled]


def epoch_of(make: Make, repertoire: Repertoire, rng: np.random.Generator) -> Iterator[Example]:
    pieces = repertoire.piano + repertoire.songs
    for short, share in ((repertoire.songs, SONG_MEDLEYS), (repertoire.chorales, CHORALE_MEDLEYS)):
        pairs = rng.permutation(len(short))[: 2 * int(share * len(short))].reshape(-1, 2)
        pieces += [medley(short[a], short[b], rng) for a, b in pairs]
    return (make(vary(piece, rng), rng) for piece in pieces)


def live_example(piece: Labelled, rng: np.random.Generator) -> Example:
    time_s, kind, note = message_columns(piece.score)
    frames = np.zeros((len(piece.key) + 1, 12, live_frames.INPUTS), np.float32)
    _hear_all(time_s, kind, piece.score.notes.pitch[note], *blank_state(), frames)
    return frames[:-1], _targets(piece)


def whole_example(piece: Labelled, rng: np.random.Generator) -> Example:
    frames = piece_frames.PieceFrames(piece.score, on_grid=rng.random() < 0.75)(slice(None))
    return frames, _targets(piece)[piece.score.onsets.first_note]


def harmony_loss(outputs: Tensor, targets: Tensor, *, is_live: bool) -> Tensor:
    """Live, no path is smoothed afterwards, so the key counts for more and must hold by itself."""
    belief = outputs[..., MODES].flatten(2).softmax(2)
    wavering = belief.diff(dim=0).square().sum(2) * (targets[..., 0].diff(dim=0) == 0)
    outputs = outputs.flatten(0, 1)
    key, root, quality, phrase_end = targets.flatten(0, 1).T
    at_root = outputs[torch.arange(len(root)), root, QUALITIES]
    chord = cross_entropy(outputs[..., ROOT], root, ignore_index=-1, reduction="sum")
    chord += 0.5 * cross_entropy(at_root, quality, ignore_index=-1, reduction="sum")
    ending = binary_cross_entropy_with_logits(outputs[..., PHRASE_END].mean(1), phrase_end.float())
    keys = cross_entropy(outputs[..., MODES].mT.flatten(1), key)
    if is_live:
        return keys + STEADINESS * wavering.mean() + LIVE_CHORDS * chord / len(root) + ending
    return keys + chord / len(root) + ending


def _targets(piece: Labelled) -> Ints:
    return np.column_stack([piece.key, piece.chord_root, _qualities(piece), piece.phrase_end])


def _qualities(piece: Labelled) -> Ints:
    """The analysts' roots come without qualities, so take the third and fifth heard over each."""
    chord = np.cumsum(np.diff(piece.chord_root, prepend=piece.chord_root[0]) != 0)
    above = (piece.score.notes.pitch - piece.chord_root) % 12
    heard = np.bincount(chord * 12 + above, piece.score.duration_s, 12 * chord[-1] + 12)
    minor, major, _, tritone, fifth = heard.reshape(-1, 12).T[3:8]
    quality = np.select(
        [major > minor, (minor > major) & (tritone > fifth), minor > major],
        [MAJOR, DIMINISHED, MINOR],
        -1,
    )
    return np.where(piece.chord_root >= 0, quality[chord], -1)


@kernel
def _hear_all(
    time_s: Floats,
    kind: Ints,
    pitch: Ints,
    keys: Floats,
    tones: Floats,
    scalars: Floats,
    frames: Floats,
) -> None:
    struck = 0
    for i in range(len(time_s)):
        hear(time_s[i], kind[i], pitch[i], keys, tones, scalars, frames[struck])
        struck += kind[i] == STRIKE

"""Examples and loss for the phrase net. It reads what was heard, mistakes and all."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...models.listening.outer_lines import find_outer_lines
from ...models.listening.phrase_frames import INPUTS, Moments, phrase_frames
from ...models.listening.repeats import find_repeats
from ...models.listening.whole_piece import hear_whole_piece
from ..keys_corpus import Labelled
from .fitting import Example
from .torch_net import Shape
from .variation import vary

SHAPE = Shape(1, INPUTS, 0, 64, 0, 4, 1, looks_ahead=True)
VERSIONS = 8  # of each piece, made once, as listening to them takes longer than an epoch
BLANKED = 0.1  # the share of inputs that a piece goes without


def versions_of(piece: Labelled, rng: np.random.Generator) -> list[Example]:
    return [_example(vary(piece, rng, slips=False), on_grid=n > 0) for n in range(VERSIONS)]


def epoch_of(pieces: list[list[Example]], rng: np.random.Generator) -> Iterator[Example]:
    for versions in pieces:
        frames, targets = versions[rng.integers(VERSIONS)]
        yield frames * (rng.random(INPUTS) > BLANKED), targets


def phrase_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    return 4 * binary_cross_entropy_with_logits(outputs.flatten(), targets.flatten().float())


def _example(piece: Labelled, on_grid: bool) -> Example:
    score = piece.score
    is_melody, _ = find_outer_lines(score)
    harmony, repeats = hear_whole_piece(score, on_grid), find_repeats(score, is_melody)
    ends = np.maximum.reduceat(piece.phrase_end, score.onsets.first_note)
    ends[:-1] &= ~(ends[1:] & (np.diff(score.onsets.at_s) < 0.06))  # once for a spread chord
    return phrase_frames(Moments.of(score, harmony, is_melody, repeats, on_grid)), ends.astype(
        np.int64
    )

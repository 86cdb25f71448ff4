"""The default listener with a whole file at hand, when it hears what comes next as well."""

import numpy as np

from ...score.analysis import Harmony
from ...score.arrays import take_rows
from ...score.score import Score
from ..weights import load_weights
from .listener import KEYS
from .memory_net import MemoryNet, softmax
from .outputs import MODES, QUALITIES, ROOT
from .piece_frames import PieceFrames
from .steady import steady_path

KEY_CHANGE_COST = 8.0  # in logits, summed over onsets
CHORD_CHANGE_COST = 0.15  # in probability, summed over onsets


def hear_whole_piece(score: Score, on_grid: bool) -> Harmony:
    """For a score with notes and without drums."""
    net = MemoryNet(load_weights("listener_whole"))
    outputs = net.over_piece(PieceFrames(score, on_grid), len(score.onsets))
    onsets = np.arange(len(outputs))

    key_logits = outputs[..., MODES].transpose(0, 2, 1).reshape(-1, KEYS)
    probabilities = softmax(key_logits)
    # Every onset's answer leans to the main key, and a sum over onsets would count that each time.
    key = steady_path(key_logits - probabilities.mean(axis=0), KEY_CHANGE_COST)
    root = steady_path(softmax(outputs[..., ROOT]), CHORD_CHANGE_COST)
    # One quality for as long as a root lasts would miss a turn from major to minor.
    quality = steady_path(softmax(outputs[onsets, root, QUALITIES]), CHORD_CHANGE_COST)
    harmony = Harmony(
        key, probabilities[onsets, key].astype(np.float64), probabilities, root, quality
    )
    return take_rows(harmony, score.onsets.of_note)

"""Fits the few weights that turn a paper's activations into probabilities of keys."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from ...models.key_reader import Model
from ...score.arrays import Floats
from ..keys_corpus import Labelled, read_labelled

OPENING = 400  # notes of a piece, so that sonatas do not outweigh all else


def read_training_pieces(data: Path) -> list[Labelled]:
    return [p for name in ("songs", "piano") for p in read_labelled(data / "keys" / name / "train")]


def fit_readout(make_model: Callable[[], Model], pieces: list[Labelled]) -> Floats:
    """By logistic regression, so that the listener's confidence means what it says."""
    heard = []
    for piece in pieces:
        model, score = make_model(), piece.score
        notes = zip(score.onset_s[:OPENING].tolist(), score.notes.pitch.tolist(), strict=False)
        heard += [model.hear(time_s, pitch).evidence for time_s, pitch in notes]
    key = np.concatenate([piece.key[:OPENING] for piece in pieces])[::4]
    evidence = np.concatenate((heard[::4], np.ones((len(key), 1, 24))), axis=1)
    evidence = evidence.reshape(len(key), -1, 2, 12)

    def loss(readout: Floats) -> tuple[float, Floats]:
        log_odds = np.einsum("nsmt,sm->nmt", evidence, readout.reshape(-1, 2)).reshape(-1, 24)
        log_chances = log_softmax(log_odds, axis=1)
        error = (np.exp(log_chances) - np.eye(24)[key]).reshape(-1, 2, 12) / len(key)
        slope = np.einsum("nsmt,nmt->sm", evidence, error).ravel()
        return -log_chances[np.arange(len(key)), key].mean(), slope

    fitted: Floats = minimize(loss, np.zeros(2 * evidence.shape[1]), jac=True).x
    return fitted.reshape(-1, 2)

"""Choosing at random with a set amount of uncertainty."""

import numpy as np

from ...score.arrays import Floats

SHARPNESS = np.geomspace(300.0, 0.01, 48)[:, None]
FREEST = 0.8  # of the entropy of a blind choice; beyond it there is no melody left


def with_entropy(odds: Floats, entropy: float) -> Floats:
    """Sharpen or flatten positive odds, keeping their order, to an entropy from 0 to 1."""
    liking = np.log(odds / odds.max())
    if entropy == 0:
        return np.asarray(np.arange(len(odds)) == liking.argmax(), np.float64)
    tried = np.exp(SHARPNESS * liking)
    totals = tried.sum(1)
    nats = np.log(totals) - SHARPNESS[:, 0] * (tried @ liking) / totals
    wanted = entropy * FREEST * np.log(len(odds))
    chance = np.exp(np.interp(wanted, nats, SHARPNESS[:, 0]) * liking)
    return np.asarray(chance / chance.sum())


def choose(odds: Floats, entropy: float, dice: np.random.Generator) -> int:
    return int(dice.choice(len(odds), p=with_entropy(odds, entropy)))

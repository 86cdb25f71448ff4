"""Kohonen's self-organising map: a sheet of units on which like patterns come to lie together."""

import numpy as np

from ..score.arrays import Floats, Ints

LAST_RATE = 0.05
ORDERING = 0.75  # the share of the training in which neighbours learn; then only winners do


def organise(
    patterns: Floats,
    side: int,
    *,
    radius: float,
    rate: float = 0.3,
    cycles: int = 200,
    seed: int = 0,
) -> Floats:
    """The weights [unit, input] of a square map, whose units run row by row.

    A cycle presents every pattern, in random order. The rate and the radius shrink together.
    """
    random = np.random.default_rng(seed)
    weights = random.uniform(patterns.min(), patterns.max(), (side**2, patterns.shape[1]))
    where = places(side**2)
    apart = np.linalg.norm(where[:, None] - where, axis=2)
    for left in np.linspace(1, 0, cycles):
        reach = radius * (left - 1 + ORDERING) / ORDERING
        pull = np.exp(-2 * (apart / reach) ** 2) if reach > 0 else np.eye(side**2)
        pull *= LAST_RATE + (rate - LAST_RATE) * left
        for pattern in random.permutation(patterns):
            error = pattern - weights
            weights += pull[np.argmin((error**2).sum(axis=1)), :, None] * error
    return weights


def places(units: int) -> Floats:
    """The row and column of each unit of a square map."""
    return np.column_stack(np.divmod(np.arange(units), round(units**0.5))).astype(np.float64)


def winners(weights: Floats, patterns: Floats) -> Ints:
    nearest: Ints = np.argmax(2 * patterns @ weights.T - (weights**2).sum(axis=1), axis=1)
    return nearest


def quantisation_error(weights: Floats, patterns: Floats) -> float:
    return float(np.linalg.norm(patterns - weights[winners(weights, patterns)], axis=1).mean())

"""Ridge regression over many small tables, each held towards zero by its own prior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...score.arrays import Floats, Ints

MOST_STEPS, TOLERANCE = 60, 1e-5


@dataclass(frozen=True, eq=False)
class Design:
    """Each observation meets one entry of each term, with some strength."""

    entry: Ints  # [term, observation], counted through all the terms in turn
    strength: Floats  # [term, observation]
    term: Ints  # of each entry
    weight: Floats  # of each observation: 1 over its noise

    def predict(self, values: Floats) -> Floats:
        predicted: Floats = np.einsum("ij,ij->j", values[self.entry], self.strength)
        return predicted

    def gather(self, errors: Floats) -> Floats:
        return self._by_entry(self._weighted * errors)

    def _by_entry(self, shares: Floats) -> Floats:
        sums = np.bincount(self.entry.ravel(), shares.ravel(), len(self.term))
        return sums.astype(np.float64, copy=False)

    @cached_property
    def _weighted(self) -> Floats:
        return self.strength * self.weight

    @cached_property
    def evidence(self) -> Floats:
        """How much of the data bears on each entry."""
        return self._by_entry(self._weighted * self.strength)

    def solve(self, targets: Floats, prior: Floats) -> Floats:
        """The likeliest entries, where each term's have the variance `prior` times the noise's.

        By conjugate gradients, so that time grows only with the number of observations.
        """
        stiffness = 1 / prior[self.term]
        scale = 1 / (self.evidence + stiffness)
        values, residual = np.zeros(len(self.term)), self.gather(targets)
        direction = scale * residual
        left = first = residual @ direction
        for _ in range(MOST_STEPS):
            if left <= TOLERANCE * first:
                break
            pull = self.gather(self.predict(direction)) + stiffness * direction
            step = left / (direction @ pull)
            values += step * direction
            residual -= step * pull
            left, before = residual @ (scale * residual), left
            direction = scale * residual + left / before * direction
        return values

"""Keys that do not flicker."""

import numpy as np

from ...score.arrays import Floats, Ints, kernel
from .listener import KEYS


class SteadyKey:
    """Live: smooths the keys' probabilities, and changes key only for one that clearly leads.

    A first guess deserves no loyalty, so the lead that is needed grows over `settling_notes`.
    """

    def __init__(self, rate: float, lead: float, settling_notes: int = 1) -> None:
        self._rate, self._full_lead, self._growth = rate, lead, lead / settling_notes
        self._lead = 0.0
        self._smoothed = np.zeros(KEYS, np.float32)
        self._key = 0

    def follow(self, probabilities: Floats) -> int:
        smoothed = self._smoothed
        is_first = not smoothed[self._key]
        smoothed += (1.0 if is_first else self._rate) * (probabilities - smoothed)
        best = int(smoothed.argmax())
        if is_first or smoothed[best] - smoothed[self._key] > self._lead:
            self._key = best
        self._lead = min(self._lead + self._growth, self._full_lead)
        return self._key


def steady_path(evidence: Floats, change_cost: float) -> Ints:
    """With hindsight: the choice at each step that gathers most evidence, less its changes."""
    path = np.zeros(len(evidence), np.int64)
    stayed = np.zeros(evidence.shape, np.bool_)
    _viterbi(
        np.ascontiguousarray(evidence, np.float32),
        change_cost,
        np.zeros(evidence.shape[1]),
        stayed,
        path,
    )
    return path


@kernel
def _viterbi(
    evidence: Floats, change_cost: float, total: Floats, stayed: np.ndarray, path: Ints
) -> None:
    leader = 0
    for t in range(len(path)):
        after_change = total[leader] - change_cost
        for k in range(len(total)):
            stayed[t, k] = total[k] >= after_change
            total[k] = max(total[k], after_change) + evidence[t, k]
        for k in range(len(total)):
            if total[k] > total[leader]:
                leader = k
        path[t] = leader
    for t in range(len(path) - 1, 0, -1):
        if stayed[t, path[t]]:
            path[t - 1] = path[t]

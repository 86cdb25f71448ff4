"""The nets that learn a pianist in Bresin, De Poli and Vidolin (1992, section 4).

They read the four inputs of the paper's first net and the edges of phrases. The ecological net
(figure 4.1) also hears what it has just played.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...score.arrays import Floats
from ..backprop import Net, train
from ..padova import INPUTS, PAPERS_INPUTS, patterns

HIDDEN, EPOCHS, DECAY = 8, 600, 1e-3
MOST_PATTERNS = 4000  # a longer take is thinned, as so small a net learns no more from it
LISTENING_ROUNDS = 4
SCORE_INPUTS = PAPERS_INPUTS + 1
UNITS: Floats = np.array([0.2, 12.0])  # what an output of 1 means: log duration, and velocity
LARGEST_OUTPUT = 4.0


def inputs_of(cues: Mapping[str, Floats], phrase_edge: Floats) -> Floats:
    """A row for each event. `phrase_edge` is -1 at a phrase's start and 1 at its end."""
    return np.column_stack((patterns(cues, INPUTS["time"][:PAPERS_INPUTS], None), phrase_edge))


@dataclass(frozen=True, eq=False)
class PaperNet:
    net: Net

    @classmethod
    def learn(cls, inputs: Floats, played: Floats, ecological: bool, seed: int = 0) -> Self:
        """`played` is [event, 2] in the units of `play`, with NaN where it is not known."""
        learner = cls(teach(inputs, played, seed))
        # It will perform hearing itself, so it learns from all that it has played so far.
        heard = []
        for rounds in range(1, 1 + LISTENING_ROUNDS * ecological):
            heard.append(hearing(inputs, learner.play(inputs)))
            learner = cls(teach(np.concatenate(heard), np.tile(played, (rounds, 1)), seed))
        return learner

    def play(self, inputs: Floats) -> Floats:
        """For each event: the log of its duration over the written, and the velocity added."""
        if len(self.net.to_hidden) == inputs.shape[1]:
            return UNITS * np.clip(self.net(inputs), -LARGEST_OUTPUT, LARGEST_OUTPUT)
        outputs, last = np.zeros((len(inputs), len(UNITS))), np.zeros(len(UNITS))
        for i, pattern in enumerate(inputs):
            heard = np.concatenate((pattern, last))
            outputs[i] = last = self.net(heard).clip(-LARGEST_OUTPUT, LARGEST_OUTPUT)
        return UNITS * outputs


def hearing(inputs: Floats, played: Floats) -> Floats:
    """The inputs, with what was played at the event before each."""
    before = np.vstack((np.zeros(len(UNITS)), np.nan_to_num(played[:-1] / UNITS)))
    return np.hstack((inputs, before))


def teach(inputs: Floats, played: Floats, seed: int = 0) -> Net:
    rows = np.flatnonzero(np.isfinite(played).any(axis=1))
    rows = rows[:: 1 + len(rows) // MOST_PATTERNS]
    targets, known = np.nan_to_num(played[rows] / UNITS), 1.0 * np.isfinite(played[rows])
    return train(
        inputs[rows], targets, HIDDEN, epochs=EPOCHS, decay=DECAY, importance=known, seed=seed
    )

"""The net of the papers: one hidden layer of sigmoids, taught by back-propagation with momentum.

After Rumelhart, Hinton and Williams (1986). Inputs should lie within about -1 to 1.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..score.arrays import Floats


def sigmoid(x: Floats) -> Floats:
    squashed: Floats = 0.5 + 0.5 * np.tanh(0.5 * x)  # this form cannot overflow
    return squashed


@dataclass(frozen=True, eq=False)
class Net:
    """The hidden sigmoids run from -1 to 1 (tanh), which learns faster than from 0 to 1."""

    to_hidden: Floats  # [input, hidden]
    hidden_bias: Floats
    to_output: Floats  # [hidden, output]
    output_bias: Floats
    squashed: bool  # the outputs are sigmoids from 0 to 1, not linear

    def __call__(self, inputs: Floats) -> Floats:
        """The outputs for one pattern, or for each row of patterns."""
        return self.output(self.hidden(inputs))

    def hidden(self, inputs: Floats) -> Floats:
        return np.tanh(inputs @ self.to_hidden + self.hidden_bias)

    def output(self, hidden: Floats) -> Floats:
        sums = hidden @ self.to_output + self.output_bias
        return sigmoid(sums) if self.squashed else sums

    def arrays(self, prefix: str = "") -> dict[str, Floats]:
        """For `np.savez`, or for TOML after `tolist`. Prefixes let several nets share a file."""
        return {prefix + f.name: np.asarray(getattr(self, f.name)) for f in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, ArrayLike], prefix: str = "") -> Self:
        a, b, c, d, squashed = (np.asarray(arrays[prefix + f.name], float) for f in fields(cls))
        return cls(a, b, c, d, bool(squashed))


def train(
    inputs: Floats,
    targets: Floats,
    hidden: int,
    *,
    squashed: bool = False,
    epochs: int = 1000,
    rate: float = 0.1,
    momentum: float = 0.9,
    batch: int | None = None,
    decay: float = 0.0,
    importance: Floats | None = None,
    seed: int = 0,
) -> Net:
    """Fit rows of `inputs` to rows of `targets`, a shuffled batch a step (by default, all rows).

    The loss is the squared error, or the cross-entropy for `squashed` outputs, so that neither
    stalls. It is a mean over the batch. `decay` pulls the weights towards 0. `importance` has the
    shape of `targets` and weighs each error; 0 leaves a target out.
    """
    random = np.random.default_rng(seed)
    (count, width), outputs = inputs.shape, targets.shape[1]
    net = Net(
        random.normal(0, width**-0.5, (width, hidden)),
        np.zeros(hidden),
        random.normal(0, 0.1 * hidden**-0.5, (hidden, outputs)),
        np.zeros(outputs),
        squashed,
    )
    weights = (net.to_hidden, net.hidden_bias, net.to_output, net.output_bias)
    steps = [np.zeros_like(each) for each in weights]
    size = batch or max(count, 1)
    for _ in range(epochs):
        order = random.permutation(count)
        for start in range(0, count, size):
            rows = order[start : start + size]
            patterns = inputs[rows]
            activity = net.hidden(patterns)
            error = (net.output(activity) - targets[rows]) / len(rows)
            if importance is not None:
                error *= importance[rows]
            blame = (error @ net.to_output.T) * (1 - activity**2)
            slopes = (
                patterns.T @ blame + decay * net.to_hidden,
                blame.sum(axis=0),
                activity.T @ error + decay * net.to_output,
                error.sum(axis=0),
            )
            for each, step, slope in zip(weights, steps, slopes, strict=True):
                step *= momentum
                step -= rate * slope
                each += step
    return net

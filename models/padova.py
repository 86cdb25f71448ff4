"""The nets of Bresin, De Poli and Vidolin (1992, figure 3.1): one for time, one for loudness."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..score.arrays import Floats
from .backprop import Net
from .weights import load_weights

WEIGHTS = "padova"
TAUGHT_K = (1.0, 5.0, 9.0)
# The paper's four inputs come first. They leave the rules undetermined, so each net has two more:
# a leap also changes the note that it leaves, high loud needs the pitch, and duration contrast
# spares pairs in the ratio 2:1.
INPUTS = {
    "time": ("duration", "charge", "leap presence", "leap size", "next leap", "two to one"),
    "loudness": (
        "duration",
        "smoothed charge",
        "leap presence",
        "leap size",
        "height",
        "two to one",
    ),
}
PAPERS_INPUTS = 4
# What an output of 1 means: a share of the note's length, and decibels
UNITS = {"time": 0.2, "loudness": 8.0}


def _root_of_leap(semitones: Floats) -> Floats:
    coded: Floats = np.sign(semitones) * np.sqrt(np.minimum(np.abs(semitones), 24)) / 3
    return coded


# Each brings an input to about -1 to 1, and holds it within what the nets were taught.
CODES: Mapping[str, Callable[[Floats], Floats]] = {
    "duration": lambda ms: np.log(np.clip(ms, 50, 3000) / 350),
    "charge": lambda charge: charge / 3 - 1,
    "smoothed charge": lambda charge: charge / 3 - 1,
    "leap presence": lambda present: present,
    "leap size": _root_of_leap,
    "next leap": _root_of_leap,
    "height": lambda semitones: np.clip(semitones, -24, 24) / 10,
    "two to one": lambda spared: spared,
}


def patterns(cues: Mapping[str, Floats], inputs: Sequence[str], k: float | None) -> Floats:
    """A row for each note. K, where a net reads it, is the last input."""
    columns = [CODES[name](cues[name]) for name in inputs]
    if k is not None:
        columns.append(np.full(len(columns[0]), (k - 5) / 4))
    return np.column_stack(columns)


def deviation(quantity: str, cues: Mapping[str, Floats], k: float) -> Floats:
    """For each note at this K: the share added to its "time", or its "loudness" in decibels."""
    net = Net.from_arrays(load_weights(WEIGHTS), f"{quantity}_")
    return UNITS[quantity] * net(patterns(cues, INPUTS[quantity], k))[:, 0]

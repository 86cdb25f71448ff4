"""Gradual changes: hairpins, ritardandos and accelerandos."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats


class Span(NamedTuple):
    start_q: float
    end_q: float
    direction: float  # 1 or -1


def progress(spans: Sequence[Span], at_q: Floats) -> Floats:
    """How far each position is through its span, with the span's sign; 0 outside them."""
    start_q, end_q, direction = np.array([(-2.0, -1.0, 0.0), *spans]).T
    i = np.searchsorted(start_q, at_q, side="right") - 1
    through = (at_q - start_q[i]) / (end_q[i] - start_q[i])
    return np.where(through < 1, through * direction[i], 0.0)

"""The net that says by what interval the missing voice moves."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from ...score.arrays import Floats, Ints
from ..weights import load_weights
from .features import Scene
from .voices import compass

WIDEST_LEAP = 19  # an octave and a fifth; the outputs are the intervals up to this either way
Weights = Mapping[str, Floats]


@cache
def shipped_weights() -> Weights:
    return {name: w.astype(np.float32) for name, w in load_weights("harmoniser").items()}


def interval_scores(weights: Weights, inputs: Floats) -> Floats:
    hidden = np.maximum(inputs @ weights["first"] + weights["first_bias"], 0)
    for layer in ("second", "third"):
        hidden += np.maximum(hidden @ weights[layer] + weights[f"{layer}_bias"], 0)
    scores: Floats = hidden @ weights["last"] + weights["last_bias"]
    return scores


def next_pitch(weights: Weights, scene: Scene, last_pitch: Ints) -> Floats:
    """[step, pitch of the voice's compass]: the probability of each."""
    scores = interval_scores(weights, scene.seen_from(last_pitch))
    leap = compass(scene.voice) - last_pitch[:, None]
    scores = np.take_along_axis(scores, np.clip(leap, -WIDEST_LEAP, WIDEST_LEAP) + WIDEST_LEAP, 1)
    odds = np.exp(scores - scores.max(1, keepdims=True)) * (np.abs(leap) <= WIDEST_LEAP) + 1e-9
    found: Floats = odds / odds.sum(1, keepdims=True)
    return found

"""ART2 (Carpenter and Grossberg 1987): categories that appear as they are needed.

This is the form with a preprocessing field. The category's feedback enters the test for a reset
but not the pattern that is learned, where it would hold each node to its first example.
"""

import numpy as np

from ...score.arrays import Floats, Ints
from .memories import unit

C, D = 0.1, 0.9  # the gains of the top-down signal in the reset, and of an active node
NOISE = 0.03  # θ. The usual 1/√12 would erase the rarer notes of the scale.


def contrast(patterns: Floats) -> Floats:
    """The input field at rest: normalised, cleared of noise, and normalised again."""
    scaled = unit(patterns)
    return unit(scaled * (scaled >= NOISE))


def resonance(pattern: Floats, node: Floats) -> float:
    """|r|, which must reach the vigilance. It is 1 for a perfect match, and is not a cosine."""
    primed = C * (pattern + D * node)
    return float(np.linalg.norm(pattern + primed) / (1 + np.linalg.norm(primed)))


def learn_categories(
    patterns: Floats, vigilance: float, *, rate: float = 0.6, cycles: int = 5, seed: int = 0
) -> Floats:
    """The exemplars [node, input] of the nodes still in use in the last cycle, at length 1.

    `patterns` is [example, input], or [example, version, input] to learn the version that fits
    best: given a pattern's twelve transpositions, one node then stands for all twelve.
    """
    random = np.random.default_rng(seed)
    examples = contrast(patterns).reshape(len(patterns), -1, patterns.shape[-1])
    nodes = np.empty((0, patterns.shape[-1]))
    used: set[int] = set()
    for _ in range(cycles):
        used.clear()
        for versions in random.permutation(examples):
            # Resonance rises with the cosine, so if the best node is reset, all the others are.
            fit = versions @ unit(nodes).T
            version, node = divmod(int(fit.argmax()), len(nodes)) if len(nodes) else (0, -1)
            if node >= 0 and resonance(versions[version], nodes[node]) >= vigilance:
                nodes[node] += rate * D * (versions[version] - (1 - D) * nodes[node])
            else:
                node, nodes = len(nodes), np.vstack((nodes, versions[0] / (1 - D)))
            used.add(node)
    return unit(nodes[sorted(used)])


def categorise(exemplars: Floats, patterns: Floats) -> Ints:
    chosen: Ints = np.argmax(contrast(patterns) @ exemplars.T, axis=-1)
    return chosen


def count_labels(exemplars: Floats, patterns: Floats, labels: Ints, kinds: int) -> Floats:
    """[node, label]: what each node wins. Learning is unsupervised; this only names the nodes."""
    counts = np.zeros((len(exemplars), kinds))
    np.add.at(counts, (categorise(exemplars, patterns), labels), 1)
    return counts


def transpositions(patterns: Floats) -> Floats:
    """From [example, pitch class] to [example, semitones up, pitch class]."""
    return np.stack([np.roll(patterns, up, axis=-1) for up in range(12)], axis=1)


def learn_yoked(patterns: Floats, vigilance: float, cycles: int = 5) -> Floats:
    """Exemplars in sets of twelve transpositions, which learn together as Bharucha's chords do."""
    nodes = learn_categories(transpositions(patterns), vigilance, rate=0.1, cycles=cycles)
    return transpositions(nodes).reshape(-1, 12)

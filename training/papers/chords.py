"""Tillmann and Bharucha: the learned network beside the hand-wired one."""

from collections.abc import Iterator

import numpy as np

from ...models.kohonen import places, quantisation_error
from ...models.listening.names import tonic_name
from ...models.musact.maps import Hierarchy, key_patterns
from ...models.musact.network import CHORDS, KEYS, Network, triads
from ...score.arrays import Floats
from .rhymes import beside_fifths

MAJOR_CHORDS, MINOR_CHORDS = slice(12, 24), slice(24, 36)


def report() -> Iterator[str]:
    maps, wired = Hierarchy.learn(), Network.hand_wired()
    learned = maps.network
    yield "Tillmann. Paper: errors under .01; 6 chords a tone; 3 keys a chord; fifths; r = .999"
    errors = (
        quantisation_error(maps.chord_map, triads()),
        quantisation_error(maps.key_map, key_patterns(maps.chord_map)),
    )
    yield f"Quantisation error: {errors[0]:.1g} for chords, {errors[1]:.1g} for keys"
    yield f"Chords a tone: {_counts(learned.tone_links)}"
    yield f"Keys a chord: {_counts(learned.key_links)}"
    fifths = beside_fifths(places(len(maps.key_map))[maps.key_units])
    yield f"Keys beside a fifth on the map: {fifths} of 12"

    prime = triads()[0]
    layers = {"keys": KEYS, "major chords": MAJOR_CHORDS, "minor": MINOR_CHORDS, "all 24": CHORDS}
    for way, ours, theirs in (
        ("fed forward", learned.spread(prime, 2), wired.spread(prime, 2)),
        ("at rest", prime @ learned.at_rest, prime @ wired.at_rest),
    ):
        found = (
            f"{name} {np.corrcoef(ours[u], theirs[u])[0, 1]:.4f}" for name, u in layers.items()
        )
        yield f"r with MUSACT after C major, {way}: {', '.join(found)}"
    for name, network in (("Hand-wired", wired), ("Learned", learned)):
        primed = (prime @ network.at_rest)[MAJOR_CHORDS]
        order = (f"{tonic_name(int(root))} {primed[root]:.3f}" for root in np.argsort(-primed))
        yield f"{name} priming: {', '.join(order)}"


def _counts(links: Floats) -> list[int]:
    """The numbers of links that units have, not counting those that have all but vanished."""
    return sorted(set((links > 0.01 * links.max()).sum(axis=0).tolist()))

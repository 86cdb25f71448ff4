"""The net that all the trained listeners share: layers of gated, leaky memories.

A frame has a row for each place on a ring. For harmony the ring is the twelve pitch classes: every
place has the same weights and sees the others by their interval from itself, so no transposition
can change an answer. Each memory takes in a share of its input that the input itself decides.
"""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...score.arrays import Bools, Floats, fast_kernel

LEAK = 0.0625  # of negative inputs; it also keeps memories from fading into slow, denormal numbers
STRETCH, MARGIN = 1024, 96  # frames worked on at once, and overheard on either side of them


class _Bench(NamedTuple):
    """Working arrays. The first two and `mixed` share their memory, as they take turns."""

    first: Floats
    spread: Floats
    gated: Floats
    mixed: Floats
    hidden: Floats
    hidden_by_place: Floats
    gated_by_step: Floats
    ring: Floats


class MemoryNet:
    """A layer reads a place's own inputs, the first few of each place round the ring, and a 1."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._entry, self._gates, self._mixes, self._exit = (
            weights[name].astype(np.float32) for name in ("entry", "gates", "mixes", "exit")
        )
        self._places = int(weights["places"])
        layers, _, _, self._width = self._gates.shape
        self._looks_ahead = np.tile(weights["looks_ahead"], self._places)
        self._memories = np.zeros((layers, self._places * self._width), np.float32)
        self._layers = list(zip(self._gates, self._mixes, self._memories, strict=True))
        self._bench = self._bench_for(1)

    def forget(self) -> None:
        self._memories[:] = 0.0

    def __call__(self, frames: Floats) -> Floats:
        """From [frame, place, input] to [frame, place, output]. The memories carry on."""
        steps = len(frames)
        if len(self._bench.hidden_by_place) != steps:
            self._bench = self._bench_for(steps)
        first, spread, gated, mixed, hidden, by_place, by_step, ring = self._bench
        _round_the_ring(frames, ring, first)
        np.matmul(first, self._entry, out=hidden)
        for gates, mix, memory in self._layers:
            _round_the_ring(by_place, ring, spread)
            np.matmul(spread, gates, out=gated)
            _remember(by_step, self._looks_ahead, memory)
            hidden += np.matmul(gated[1], mix, out=mixed)
        outputs: Floats = hidden @ self._exit
        return outputs.reshape(steps, self._places, -1)

    def over_piece(self, frames_in: Callable[[slice], Floats], count: int) -> Floats:
        """The outputs for `count` frames, which are made a stretch at a time to bound memory."""
        outputs = np.empty((count, self._places, self._exit.shape[1]), np.float32)
        edges = np.linspace(0, count, -(-count // STRETCH) + 1).astype(np.int64).tolist()
        for start, stop in pairwise(edges):
            first = max(start - MARGIN, 0)
            self.forget()
            heard = self(frames_in(slice(first, min(stop + MARGIN, count))))
            outputs[start:stop] = heard[start - first : stop - first]
        return outputs

    def _bench_for(self, steps: int) -> _Bench:
        """Cut from one block, which the allocator keeps: fresh pages cost as much as the sums."""
        rows, width, inputs = steps * self._places, self._width, self._gates.shape[2]
        sizes = rows * np.array([max(len(self._entry), inputs), 2 * width, width])
        wide, gated, hidden = np.split(np.empty(sizes.sum(), np.float32), sizes.cumsum()[:-1])
        return _Bench(
            wide[: rows * len(self._entry)].reshape(rows, len(self._entry)),
            wide[: rows * inputs].reshape(rows, inputs),
            gated.reshape(2, rows, width),
            wide[: rows * width].reshape(rows, width),
            hidden.reshape(rows, width),
            hidden.reshape(steps, self._places, width),
            gated.reshape(2, steps, self._places * width),
            np.empty(2 * max(len(self._entry), inputs), np.float32),
        )


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return probabilities


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


@fast_kernel
def _round_the_ring(frames: Floats, twice_round: Floats, spread: Floats) -> None:
    steps, places, own = frames.shape
    ring = spread.shape[1] - own - 1
    shared = ring // places
    for t in range(steps):
        for place in range(places):
            for c in range(shared):
                twice_round[place * shared + c] = frames[t, place, c]
                twice_round[place * shared + c + ring] = frames[t, place, c]
        for place in range(places):
            row = spread[t * places + place]
            for c in range(own):
                row[c] = frames[t, place, c]
            others, seen = row[own:], twice_round[place * shared :]
            for c in range(ring):
                others[c] = seen[c]
            row[-1] = 1.0


@fast_kernel
def _remember(gated: Floats, looks_ahead: Bools, memory: Floats) -> None:
    """Gates are in `gated[0]`. Inputs are in `gated[1]`, and are replaced by the memories."""
    half, one, leak = np.float32(0.5), np.float32(1.0), np.float32(LEAK)
    steps = gated.shape[1]
    for backwards in range(1 + looks_ahead[-1]):
        for step in range(steps):
            t = steps - 1 - step if backwards else step
            gate, value = gated[0, t], gated[1, t]
            for c in range(len(memory)):
                before = memory[c] * (step > 0 or not backwards)
                share = half + half * gate[c] * (one + gate[c] * gate[c]) ** -half
                memory[c] = before + share * (max(value[c], leak * value[c]) - before)
                value[c] = memory[c] if looks_ahead[c] == backwards else value[c]

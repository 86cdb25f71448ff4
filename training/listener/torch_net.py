"""`MemoryNet` in torch, in bfloat16, with its loop over time and that loop's gradient compiled."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...models.listening.memory_net import LEAK
from ...score.arrays import fast_kernel

Array = np.ndarray


class Shape(NamedTuple):
    places: int
    inputs: int
    shared_inputs: int  # the first so many are seen from every place on the ring
    width: int
    shared: int
    layers: int
    outputs: int
    looks_ahead: bool


class TorchNet(nn.Module):
    def __init__(self, shape: Shape, dropout: float = 0.0) -> None:
        super().__init__()
        self.shape, self.dropout = shape, dropout
        places, width = shape.places, shape.width
        self.looks_ahead = (np.arange(width) % 2 == 1) & shape.looks_ahead

        def matrix(rows: int, columns: int, size: float = 1.0) -> nn.Parameter:
            return nn.Parameter(size * torch.randn(rows, columns) / rows**0.5)

        layers, seen = range(shape.layers), width + places * shape.shared
        self.entry = matrix(shape.inputs + places * shape.shared_inputs, width)
        self.gates = nn.ParameterList(matrix(seen, width, 0.5) for _ in layers)
        self.values = nn.ParameterList(matrix(seen, width) for _ in layers)
        self.mixes = nn.ParameterList(matrix(width, width, 0.5) for _ in layers)
        self.exit = matrix(width, shape.outputs, 0.1)
        # Memories start out lasting from one frame to, in the last layer, a few hundred.
        starts = [torch.linspace(2.5, -2.0 - 4.0 * (n + 1) / shape.layers, width) for n in layers]
        self.gate_biases = nn.Parameter(torch.stack(starts))
        self.biases = nn.Parameter(torch.zeros(shape.layers + 1, width))

    def matrices(self) -> list[Tensor]:
        return [self.entry, *self.gates, *self.values, *self.mixes]

    def forward(self, frames: Tensor, is_first: Array, memories: Array) -> Tensor:
        """Frames are [time, stream, place, input]; `is_first[time, stream]` starts a piece."""
        shape = self.shape
        hidden = self._layer(
            frames, frames[..., : shape.shared_inputs], self.entry, self.biases[-1]
        )
        ahead = np.tile(self.looks_ahead, shape.places)
        for n in range(shape.layers):
            shared = hidden[..., : shape.shared].contiguous()
            gate = self._layer(hidden, shared, self.gates[n], self.gate_biases[n])
            value = self._layer(hidden, shared, self.values[n], self.biases[n])
            kept = np.ones((frames.shape[1], shape.width), np.float32)
            if self.training:  # the same memories are dropped at every time and place
                kept = (torch.rand(kept.shape) > self.dropout).numpy() * kept / (1 - self.dropout)
            remembered = _Remember.apply(  # type: ignore[no-untyped-call]
                gate, value, is_first, ahead, np.tile(kept, shape.places), memories[n]
            )
            hidden = torch.addmm(
                hidden.flatten(0, 2), remembered.flatten(0, 2), self.mixes[n].bfloat16()
            ).view(hidden.shape)
        outputs: Tensor = (hidden @ self.exit.bfloat16()).float()
        return outputs

    def blank_memories(self, streams: int) -> Array:
        return np.zeros((self.shape.layers, streams, self.shape.places * self.shape.width), "f")

    def _layer(self, own: Tensor, shared: Tensor, weights: Tensor, bias: Tensor) -> Tensor:
        """What each place sees round the ring is one product with a circulant matrix."""
        places, inputs, width = self.shape.places, own.shape[-1], self.shape.width
        if places == 1:
            return nn.functional.linear(own, weights.T.bfloat16(), bias.bfloat16())
        interval = (torch.arange(places)[:, None] - torch.arange(places)) % places
        ring = weights[inputs:].view(places, shared.shape[-1], width)[interval]
        circulant = ring.transpose(1, 2).reshape(-1, places * width).bfloat16()
        total = torch.addmm(
            bias.repeat(places).bfloat16(), shared.flatten(2).flatten(0, 1), circulant
        )
        total = torch.addmm(total.view(-1, width), own.flatten(0, 2), weights[:inputs].bfloat16())
        return total.view(*own.shape[:3], width)

    def arrays(self) -> dict[str, Array]:
        """The weights as `MemoryNet` reads them."""
        gates = [
            torch.stack([torch.vstack([gate, gate_bias]), torch.vstack([value, bias])])
            for gate, gate_bias, value, bias in zip(
                self.gates, self.gate_biases, self.values, self.biases[:-1], strict=True
            )
        ]
        weights = {
            "entry": torch.vstack([self.entry, self.biases[-1]]),
            "gates": torch.stack(gates),
            "mixes": torch.stack(list(self.mixes)),
            "exit": self.exit,
        }
        halved = {name: w.detach().half().numpy() for name, w in weights.items()}
        return halved | {"places": np.array(self.shape.places), "looks_ahead": self.looks_ahead}


class _Remember(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        gate: Tensor,
        value: Tensor,
        is_first: Array,
        ahead: Array,
        kept: Array,
        memory: Array,
    ) -> Tensor:
        remembered, before = torch.empty_like(gate), torch.empty_like(gate)
        ctx.saved = saved = (_bits(gate), _bits(value), _bits(before), is_first, ahead, kept)
        _forwards(*saved, memory, _bits(remembered))
        return remembered

    @staticmethod
    def backward(ctx: Any, slope: Tensor) -> tuple[Tensor | None, ...]:
        slope = slope.contiguous()
        for_gate, for_value = torch.empty_like(slope), torch.empty_like(slope)
        gate, value, before, is_first, ahead, kept = ctx.saved
        _backwards(
            gate,
            value,
            before,
            is_first,
            ahead,
            kept,
            _bits(slope),
            _bits(for_gate),
            _bits(for_value),
        )
        del ctx.saved
        return for_gate, for_value, None, None, None, None


def _bits(tensor: Tensor) -> Array:
    """Numba has no bfloat16, but that is only the upper half of a float32."""
    return tensor.detach().flatten(2).view(torch.uint16).numpy()


@fast_kernel
def _widen(bits: Any) -> Any:
    return np.uint32(np.uint32(bits) << np.uint32(16)).view(np.float32)


@fast_kernel
def _narrow(value: Any) -> Any:
    return np.uint16((np.float32(value).view(np.uint32) + np.uint32(0x8000)) >> np.uint32(16))


HALF, ONE, SLOPE_BELOW_ZERO = np.float32(0.5), np.float32(1.0), np.float32(LEAK)


@fast_kernel
def _forwards(
    gate: Array,
    value: Array,
    before: Array,
    is_first: Array,
    ahead: Array,
    kept: Array,
    memory: Array,
    remembered: Array,
) -> None:
    steps, streams, width = gate.shape
    for s in range(streams):
        m, k = memory[s], kept[s]
        for backwards in range(1 + ahead[-1]):
            for step in range(steps):
                t = steps - 1 - step if backwards else step
                fresh = (step == 0 or is_first[t + 1, s]) if backwards else is_first[t, s]
                carried = np.float32(not fresh)
                gs, vs, bs, out = gate[t, s], value[t, s], before[t, s], remembered[t, s]
                for c in range(width):
                    g, v, old = _widen(gs[c]), _widen(vs[c]), m[c] * carried
                    share = HALF + HALF * g * (ONE + g * g) ** -HALF
                    m[c] = old + share * (max(v, SLOPE_BELOW_ZERO * v) - old)
                    if ahead[c] >= backwards:  # the second pass overwrites its own memories
                        bs[c], out[c] = _narrow(old), _narrow(m[c] * k[c])


@fast_kernel
def _backwards(
    gate: Array,
    value: Array,
    before: Array,
    is_first: Array,
    ahead: Array,
    kept: Array,
    slope: Array,
    for_gate: Array,
    for_value: Array,
) -> None:
    steps, streams, width = gate.shape
    owed = np.zeros(width, np.float32)
    for s in range(streams):
        k = kept[s]
        for backwards in range(1 + ahead[-1]):
            for step in range(steps):
                t = step if backwards else steps - 1 - step
                carried = np.float32(step > 0 and not is_first[t + 1 - backwards, s])
                gs, vs, bs, ss = gate[t, s], value[t, s], before[t, s], slope[t, s]
                to_gate, to_value = for_gate[t, s], for_value[t, s]
                for c in range(width):
                    g, v = _widen(gs[c]), _widen(vs[c])
                    inverse = (ONE + g * g) ** -HALF
                    share, tilt = HALF + HALF * g * inverse, ONE if v > 0 else SLOPE_BELOW_ZERO
                    total = owed[c] * carried + _widen(ss[c]) * k[c]
                    owed[c] = total * (ONE - share)
                    if ahead[c] >= backwards:
                        change = total * (v * tilt - _widen(bs[c]))
                        to_gate[c] = _narrow(change * HALF * inverse * inverse * inverse)
                        to_value[c] = _narrow(total * share * tilt)

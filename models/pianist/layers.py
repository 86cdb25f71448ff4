"""The net's forward pass. training/pianist/model.py is the same net in torch.

Each note hears its neighbours in its line. The notes of an onset are then gathered, and two
bidirectional LSTMs run over the onsets. Each note reads their state where it starts and where it
ends, and hears its neighbours twice more.
"""

from collections.abc import Mapping

import numpy as np

from ...score.arrays import Floats, fast_kernel
from .inputs import Inputs

NOTE_ANSWERS = ("dynamics", "articulation", "asynchrony", "joined", "pedal at release")
# The sizes are the log of how much pianists vary in such music, over how much they usually do.
USUAL_SIZE = {
    "dynamics": 14.5,  # velocity
    "rubato": 0.135,  # log
    "timing": 0.19,
    "articulation": 0.66,
    "asynchrony": 0.015,  # seconds
}
PEDAL_MIDDLE, PEDAL_UNIT = 64, 45  # controller values, to the scale of "pedal at release"
ONSET_ANSWERS = ("stretch", "pedal", "pedal change", *(f"{name} size" for name in USUAL_SIZE))

Weights = Mapping[str, Floats]


def forward(weights: Weights, inputs: Inputs) -> tuple[Floats, Floats]:
    """The answers for each note and for each onset."""

    def linear(name: str, x: Floats) -> Floats:
        y: Floats = x @ weights[f"{name}.weight"].T
        y += weights[f"{name}.bias"]
        return y

    def rectified(name: str, x: Floats) -> Floats:
        y = linear(name, x)
        return np.maximum(y, 0, out=y)

    def along_lines(i: int, notes: Floats) -> Floats:
        beside = np.c_[np.arange(len(notes)), inputs.before, inputs.after]
        hidden = rectified(f"line.{i}", notes.take(beside, axis=0).reshape(len(notes), -1))
        notes += linear(f"line_out.{i}", hidden)
        return notes

    notes = along_lines(0, rectified("note_in", inputs.notes))
    size = np.diff(inputs.first_note, append=len(notes)).astype(np.float32)
    mean = np.add.reduceat(notes, inputs.first_note) / size[:, None]
    gathered = np.hstack((inputs.onsets, mean, notes[inputs.top], notes[inputs.bottom]))
    onsets = rectified("onset_in", gathered)
    for i in range(2):
        onsets += np.hstack([_lstm(weights, i, onsets, backwards) for backwards in (False, True)])
    notes += linear("at_onset", onsets)[inputs.onset]
    notes += linear("at_release", onsets)[inputs.release]
    notes = along_lines(2, along_lines(1, notes))
    return linear("note_out", notes), linear("onset_out", rectified("onset_hidden", onsets))


def _lstm(weights: Weights, layer: int, x: Floats, backwards: bool) -> Floats:
    def of(name: str) -> Floats:
        return weights[f"lstm.{layer}.{name}_l0{'_reverse' if backwards else ''}"]

    gates = x @ of("weight_ih").T
    gates += of("bias_ih") + of("bias_hh")
    recurrent = np.ascontiguousarray(of("weight_hh").T)
    memory = len(recurrent)
    states = np.zeros((len(x), memory), np.float32)
    _remember(gates, recurrent, np.zeros(memory, np.float32), states, -1 if backwards else 1)
    return states


@fast_kernel
def _squash(x: np.float32) -> np.float32:
    """tanh to 0.0001, as a ratio of polynomials, which vectorises."""
    f = np.float32
    x = f(4.97) if x > f(4.97) else f(-4.97) if x < f(-4.97) else x
    s = x * x
    above = f(135135) + s * (f(17325) + s * (f(378) + s))
    return x * above / (f(135135) + s * (f(62370) + s * (f(3150) + s * f(28))))


@fast_kernel
def _remember(gates: Floats, recurrent: Floats, cell: Floats, states: Floats, step: int) -> None:
    n, half, one = len(cell), np.float32(0.5), np.float32(1)
    for count in range(len(gates)):
        t = count if step > 0 else len(gates) - 1 - count
        if count:
            for i in range(0, n, 4):  # four rows a pass, so that the sums are stored less often
                a, b = states[t - step, i], states[t - step, i + 1]
                c, d = states[t - step, i + 2], states[t - step, i + 3]
                for j in range(4 * n):
                    near = a * recurrent[i, j] + b * recurrent[i + 1, j]
                    gates[t, j] += near + c * recurrent[i + 2, j] + d * recurrent[i + 3, j]
        for j in range(n):
            enter = half * (one + _squash(half * gates[t, j]))
            keep = half * (one + _squash(half * gates[t, n + j]))
            show = half * (one + _squash(half * gates[t, 3 * n + j]))
            cell[j] = keep * cell[j] + enter * _squash(gates[t, 2 * n + j])
            states[t, j] = show * _squash(cell[j])

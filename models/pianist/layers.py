"""The net's forward pass. training/pianist/model.py is the same net in torch.

Each note hears its neighbours in its line. The notes of an onset are then gathered, and two
bidirectional LSTMs run over the onsets. Each note reads their state where it starts and where it
ends, and hears its neighbours twice more.
"""

from collections.abc import Mapping

import numpy as np

from ...score.arrays import Floats, Ints, fast_kernel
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

    beside = np.c_[np.arange(len(inputs.notes)), inputs.before, inputs.after]

    def along_lines(i: int, notes: Floats) -> Floats:
        return rectified(f"line.{i}", notes.take(beside, axis=0).reshape(len(notes), -1))

    notes = rectified("note_in", inputs.notes)
    notes += linear("line_out.0", along_lines(0, notes))
    columns = inputs.onsets.shape[1]
    gathered = np.zeros((len(inputs.onsets), columns + 3 * notes.shape[1]), np.float32)
    gathered[:, :columns] = inputs.onsets
    _gather(notes, np.append(inputs.first_note, len(notes)), inputs.top, inputs.bottom, gathered)
    onsets = rectified("onset_in", gathered)
    for i in range(2):
        onsets += np.hstack([_lstm(weights, i, onsets, backwards) for backwards in (False, True)])
    notes += linear("at_onset", onsets)[inputs.onset]
    notes += linear("at_release", onsets)[inputs.release]
    notes += linear("line_out.1", along_lines(1, notes))
    # Nothing lies between the last two layers, so they are cheaper as one.
    out, last = weights["note_out.weight"], along_lines(2, notes)
    of_notes = linear("note_out", notes) + out @ weights["line_out.2.bias"]
    of_notes += last @ (out @ weights["line_out.2.weight"]).T
    return of_notes, linear("onset_out", rectified("onset_hidden", onsets))


@fast_kernel
def _gather(notes: Floats, edges: Ints, top: Ints, bottom: Ints, gathered: Floats) -> None:
    """Ends each onset's row with the mean of its notes, its top note and its bottom note."""
    width = notes.shape[1]
    for i in range(len(gathered)):
        row, share = gathered[i, -3 * width :], np.float32(1 / (edges[i + 1] - edges[i]))
        for note in range(edges[i], edges[i + 1]):
            for j in range(width):
                row[j] += share * notes[note, j]
        for j in range(width):
            row[width + j], row[2 * width + j] = notes[top[i], j], notes[bottom[i], j]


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

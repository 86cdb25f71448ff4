"""How far the net's answers are from the pianists', on the curves that judge a performance."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...models.pianist.layers import PEDAL_MIDDLE, PEDAL_UNIT, USUAL_SIZE
from ...score.arrays import Floats
from .model import Batch
from .targets import Stretches, Targets

WEIGHTS = {
    "dynamics": 1.0,
    "rubato": 1.0,
    "timing": 1.0,
    "articulation": 1.0,
    "asynchrony": 0.8,
    "joined": 0.3,
    "pedal at release": 0.5,
    "pedal": 0.5,
    "pedal change": 0.5,
    "sizes": 0.3,
    "drift": 0.05,
}
CORRELATION = 2.0  # beside the squared error, which ties the passages of a piece to one scale

Passage = tuple[Targets, slice, slice]  # with its onsets and its notes


def tempo_size(size: dict[str, float]) -> float:
    return float(np.sqrt(size["rubato"] * size["timing"]))


def loss(notes: Tensor, onsets: Tensor, batch: Batch, passages: Sequence[Passage]) -> Tensor:
    count = len(passages)
    each = torch.arange(count)
    of_note = each.repeat_interleave(torch.tensor([n.stop - n.start for _, _, n in passages]))
    of_onset = each.repeat_interleave(len(onsets) // count)
    wanted = _joined([t.notes[n] for t, _, n in passages])
    pedal = _joined([t.onsets[o] for t, o, _ in passages])
    size = {a: torch.tensor([t.size[a] for t, _, _ in passages]) for a in passages[0][0].size}
    size["tempo"] = torch.tensor([tempo_size(t.size) for t, _, _ in passages])

    def miss(aspect: str, ours: Tensor, theirs: Tensor, passage: Tensor) -> Tensor:
        scale = size[aspect][passage]
        return _curve_loss(ours / scale, theirs / scale, passage, count)

    # Dynamics and tempo are answered in units of the piece's own size, which is guessed apart.
    stretch = (onsets[:, 0] * size["tempo"][of_onset]).clamp(-2, 2)
    tempo = tempo_curves(stretch, passages)
    sizes = torch.stack([(size[a] / USUAL_SIZE[a]).log() for a in USUAL_SIZE], dim=1)
    chord = torch.zeros(len(onsets)).index_add(0, batch.onset, notes[:, 2] * batch.share[:, 0])
    late = notes[:, 2] - chord[batch.onset]
    parts = {
        "dynamics": miss(
            "dynamics", notes[:, 0] * size["dynamics"][of_note], wanted[:, 0], of_note
        ),
        "rubato": miss("rubato", *tempo["rubato"]),
        "timing": miss("timing", *tempo["timing"]),
        "articulation": miss("articulation", notes[:, 1], wanted[:, 1], of_note),
        "asynchrony": miss("asynchrony", late * size["asynchrony"][of_note], wanted[:, 2], of_note),
        "pedal at release": _curve_loss(
            notes[:, 4], (wanted[:, 4] - PEDAL_MIDDLE) / PEDAL_UNIT, of_note, count
        ),
        "joined": _choice_loss(notes[:, 3], wanted[:, 3]),
        "pedal": _choice_loss(onsets[:, 1], pedal[:, 0]),
        "pedal change": _choice_loss(onsets[:, 2], pedal[:, 1]),
        "sizes": (onsets[:, 3:] - sizes[of_onset]).square().mean(),
        "drift": onsets[:, 0].view(count, -1).mean(dim=1).square().mean(),
    }
    return torch.stack([WEIGHTS[name] * part for name, part in parts.items()]).sum()


def tempo_curves(
    stretch: Tensor, passages: Sequence[Passage]
) -> dict[str, tuple[Tensor, Tensor, Tensor]]:
    """From the log stretch of each gap: our curve, the pianists', and each value's passage."""
    gap_s = _joined([t.gap_s[o] for t, o, _ in passages])
    beat, written, wanted, passage = _lengthening(stretch, gap_s, passages, "beats")
    rubato = _clip(written + beat), wanted, passage
    around, written, wanted, passage = _lengthening(stretch, gap_s, passages, "surroundings")
    return {"rubato": rubato, "timing": (_clip(written + stretch - around), wanted, passage)}


def _joined(arrays: list[Floats]) -> Tensor:
    return torch.from_numpy(np.concatenate(arrays, dtype=np.float32))


def _clip(curve: Tensor) -> Tensor:
    """As the measure clips, but with a slope left to come back by."""
    return 0.9 * curve.clamp(-1, 1) + 0.1 * curve


def _lengthening(
    stretch: Tensor, gap_s: Tensor, passages: Sequence[Passage], which: str
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """For each span: the log of its stretch, the written and wanted curves, and its passage."""
    length = len(stretch) // len(passages)
    columns = []
    for i, (targets, onsets, _) in enumerate(passages):
        spans: Stretches = getattr(targets, which)
        inside = (spans.start >= onsets.start) & (spans.end <= onsets.stop)
        inside &= spans.end > spans.start
        rows = inside if which == "beats" else onsets
        edges = (np.clip(edge[rows] - onsets.start, 0, length - 1e-3) for edge in spans[:2])
        wanted = np.where(inside, spans.wanted, np.nan)[rows]
        columns.append(np.c_[*edges, spans.written[rows], wanted, np.full(len(wanted), i)])
    start, end, written, theirs, passage = _joined(columns).T
    first = passage.long() * length

    def seconds(gaps_s: Tensor) -> Tensor:
        ends_s = gaps_s.view(len(passages), -1).cumsum(dim=1).flatten()
        at = [(first + edge.long(), 1 - edge.frac()) for edge in (start, end)]
        start_s, end_s = (ends_s[i] - left * gaps_s[i] for i, left in at)
        return torch.clamp(end_s - start_s, min=1e-3)

    return (seconds(gap_s * stretch.exp()) / seconds(gap_s)).log(), written, theirs, passage.long()


def _curve_loss(ours: Tensor, theirs: Tensor, passage: Tensor, count: int) -> Tensor:
    known = theirs.isfinite()
    a, b, passage = ours[known], theirs[known], passage[known]
    terms = torch.stack((torch.ones_like(a), a, b, a * a, b * b, a * b), dim=1)
    n, *sums = torch.zeros(count, 6).index_add(0, passage, terms).T
    a, b, aa, bb, ab = (total / (n + 1) for total in sums)
    # The passage's own spread is left out of the divisor: a calm passage counts for less.
    agreement = (ab - a * b) / (aa - a * a + 0.05).sqrt()
    return torch.mean(0.5 * (aa - 2 * ab + bb) - CORRELATION * agreement)


def _choice_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    known = wanted.isfinite()
    return binary_cross_entropy_with_logits(logits[known], wanted[known], reduction="sum") / (
        known.sum() + 1
    )

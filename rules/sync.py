"""One timing line for all voices, so that the timing rules cannot pull them apart."""

from dataclasses import replace

import numpy as np

from ..score.arrays import Floats, take_rows
from . import Sync
from .line import Line

SAME_MOMENT_Q = 1e-6
SHORTEST_MS = 1e-3


def timing_line(voices: Line, sync: Sync) -> Line:
    """An event at every onset of any voice, and a rest only where all of them rest.

    Of the notes that start together, "top" follows the highest and "melodic" the quickest.
    """
    order = np.argsort(voices.onset_q, kind="stable")
    is_new = np.diff(voices.onset_q[order], prepend=-1) > SAME_MOMENT_Q
    starts, moment = np.flatnonzero(is_new), np.cumsum(is_new) - 1
    claim = np.where(voices.is_note, _claim(voices, sync), -np.inf)[order]
    best = np.flatnonzero(claim == np.maximum.reduceat(claim, starts)[moment])
    leader = order[best[np.diff(moment[best], prepend=-1) > 0]]

    end_ms = voices.onset_ms + voices.written_ms
    sounding_until_ms = np.maximum.accumulate((end_ms * voices.is_note)[order])[starts]
    kept = voices.is_note[leader] | (sounding_until_ms < voices.onset_ms[leader] + SHORTEST_MS)
    written_ms = lengths_ms(np.diff(voices.onset_ms[leader[kept]], append=end_ms.max()))
    return replace(
        take_rows(voices, leader[kept]),
        voice=np.zeros(len(written_ms), np.int64),
        written_ms=written_ms,
        ioi_ms=written_ms,
        phrase_starts=np.logical_or.reduceat(voices.phrase_starts[order], starts)[kept],
        phrase_ends=np.maximum.reduceat(voices.phrase_ends[order], starts)[kept],
    )


def _claim(voices: Line, sync: Sync) -> Floats:
    if sync == "top":
        return voices.pitch
    next_note = voices.after(voices.soonest(voices.is_note), fill=len(voices)).astype(np.int64)
    end_ms = (voices.onset_ms + voices.written_ms)[voices.last]
    next_ms = np.where(
        next_note <= voices.last, voices.onset_ms.take(next_note, mode="clip"), end_ms
    )
    return voices.charge / 10 - np.round(next_ms - voices.onset_ms)


def lengths_ms(exact_ms: Floats) -> Floats:
    """Rounded, so that equal note values compare equal, and never nothing."""
    return np.maximum(np.round(exact_ms, 4), SHORTEST_MS)


def lateness_ms(timing: Line, ioi_ms: Floats, at_ms: Floats) -> Floats:
    """How far behind the written time a line played with `ioi_ms` is at each written time."""
    edges_ms = np.append(timing.onset_ms, timing.onset_ms[-1] + timing.written_ms[-1])
    claim: Floats = np.interp(at_ms, edges_ms, np.append(0, np.cumsum(ioi_ms - timing.written_ms)))
    return claim

"""Each note's neighbours along its line, and what sounds around it, whatever the tracks say."""

from typing import NamedTuple

import numpy as np

from ...score.arrays import Floats, Ints, kernel
from .outline import Outline

LOOK = 4  # onsets searched across a rest
REST_SEMITONES = 5  # a note one onset further off must be this much nearer in pitch
FAR = 20  # semitones; nothing further away continues a line


class Lines(NamedTuple):
    """A note with no neighbour is its own."""

    before: Ints
    after: Ints


def find_lines(outline: Outline) -> Lines:
    onset, pitch = outline.score.onsets.of_note, outline.score.notes.pitch
    return Lines(
        _nearest(outline.release, onset, pitch, -1), _nearest(onset, outline.release, pitch, 1)
    )


def _nearest(filed_at: Ints, sought_at: Ints, pitch: Ints, direction: int) -> Ints:
    """For each note, the nearest in pitch of those filed at the onset that it seeks, or beyond."""
    order = np.argsort(filed_at * 256 + pitch, kind="stable")
    keys = (filed_at * 256 + pitch)[order]
    best, best_cost = np.arange(len(pitch)), np.full(len(pitch), FAR)
    open_ = np.arange(len(pitch))
    for step in range(LOOK):
        wanted = (sought_at[open_] + direction * step) * 256 + pitch[open_]
        above = np.searchsorted(keys, wanted)
        for candidate in (np.maximum(above - 1, 0), np.minimum(above, len(keys) - 1)):
            cost = np.abs(keys[candidate] - wanted) + step * REST_SEMITONES
            better = cost < best_cost[open_]
            best[open_[better]], best_cost[open_[better]] = order[candidate[better]], cost[better]
        open_ = open_[best_cost[open_] > (step + 1) * REST_SEMITONES]
    return best


def sounding_range(outline: Outline) -> tuple[Ints, Ints]:
    """The lowest and the highest pitch that sounds at each onset, held notes included."""
    onsets = outline.score.onsets
    low, high = np.zeros((2, len(onsets)), np.int64)
    pitch, ends = outline.score.notes.pitch.astype(np.int64), np.zeros(128, np.int64)
    _sounding_range(onsets.of_note, outline.release, pitch, ends, low, high)
    return low, high


@kernel
def _sounding_range(
    onset: Ints, release: Ints, pitch: Ints, ends: Ints, low: Ints, high: Ints
) -> None:
    lowest, highest = 127, 0
    for i in range(len(pitch)):
        if release[i] > ends[pitch[i]]:
            ends[pitch[i]] = release[i]
        if pitch[i] < lowest:
            lowest = pitch[i]
        if pitch[i] > highest:
            highest = pitch[i]
        while ends[lowest] <= onset[i]:
            lowest += 1
        while ends[highest] <= onset[i]:
            highest -= 1
        low[onset[i]], high[onset[i]] = lowest, highest


def same_key_gaps_s(outline: Outline) -> tuple[Floats, Floats]:
    """The time since each note's key was last struck, and until it is next; infinite if never."""
    pitch = outline.score.notes.pitch
    order = np.argsort(pitch.astype(np.uint8), kind="stable")
    gaps_s = np.where(np.diff(pitch[order]) == 0, np.diff(outline.score.onset_s[order]), np.inf)
    since_s, until_s = np.full((2, len(pitch)), np.inf)
    since_s[order[1:]], until_s[order[:-1]] = gaps_s, gaps_s
    return since_s, until_s

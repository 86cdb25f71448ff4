"""The lines of a hymn, which its verse makes about equally long.

A long note or a cadence within a line sounds like an end, so the ends are chosen all together.
"""

import numpy as np

from ...score.analysis import PHRASE, SECTION, SUBPHRASE
from ...score.arrays import Floats, Ints
from .nesting import Ends
from .phrase_frames import Moments

FEWEST_NOTES, MOST_NOTES = 5, 18  # in a line
USUAL_NOTES = np.arange(6, 19)  # the line lengths that are tried, in notes of the usual value
LENGTH_EVIDENCE, END_COST, UNEVEN_COST = 0.5, 0.2, 1.5
CONFIDENCE = 0.8


def as_hymn_lines(ends: Ends, moments: Moments) -> Ends:
    """`ends` with its phrases and sub-phrases replaced by the lines."""
    sung = np.flatnonzero(moments.is_melody)
    if len(sung) < 2 * FEWEST_NOTES:
        return ends
    edges_s = np.append(moments.at_s[sung], moments.end_s.max())
    usual_s = np.median(np.diff(edges_s))
    held = np.log2(np.maximum(np.diff(edges_s) / usual_s, 1))
    heard = np.maximum.reduceat(np.maximum(ends[PHRASE], ends[SUBPHRASE]), sung)
    last_notes = _best_division(heard + LENGTH_EVIDENCE * held - END_COST, edges_s / usual_s)

    # The other voices may move on under the melody's last note.
    lines = np.zeros(len(moments.at_s))
    lines[np.append(sung, len(lines))[last_notes + 1] - 1] = np.maximum(
        heard[last_notes], CONFIDENCE
    )
    return {**ends, SECTION: ends[SECTION] * (lines > 0), PHRASE: lines, SUBPHRASE: lines}


def _best_division(evidence: Floats, edges: Floats) -> Ints:
    """Each line's last note, by dynamic programming over all the usual lengths at once."""
    best = np.full((len(edges), len(USUAL_NOTES)), -np.inf)
    best[0] = 0
    start = np.zeros(best.shape, np.int64)
    for end in range(FEWEST_NOTES, len(edges)):
        starts = np.arange(max(end - MOST_NOTES, 0), end - FEWEST_NOTES + 1)
        uneven = np.abs(np.log((edges[end] - edges[starts, None]) / USUAL_NOTES))
        merit = best[starts] + evidence[end - 1] - UNEVEN_COST * np.sqrt(uneven)
        best[end], start[end] = merit.max(axis=0), starts[merit.argmax(axis=0)]
    usual, ends = best[-1].argmax(), [len(evidence)]
    while earlier := int(start[ends[-1], usual]):
        ends.append(earlier)
    return np.array([end - 1 for end in reversed(ends)])

"""A cue for the long-term model: what followed the recent moments that were like this one.

The tables match relative to a window that moves, which blurs the literal parallels of a short tune.
"""

import math

import numpy as np

from ...score.arrays import Floats, fast_kernel
from .patterns import choice_of
from .state import CHOICES, Record

KEPT = 64  # notes
# The ways of being alike: what is kept of the likeness at each note, and what is added to it for
# the same pitch, for nearly the same step, and for the same gap.
WAYS = np.array(
    [[0.6, 3, 0, 1], [0.85, 1, 0, 0.7], [0.7, 0, 2, 1.2], [0.85, 0, 0, 1.5]], np.float32
)
PARALLELS = len(WAYS)
FAINT = 30.0  # less support than this is not to be believed

PAST = np.dtype(
    [
        ("pitch", "i4", KEPT + 1),  # these three are newest first
        ("step", "i4", KEPT + 1),
        ("gap_s", "f4", KEPT + 1),
        ("likeness", "f4", (PARALLELS, KEPT + 1)),  # to the moment so many notes ago
        ("count", "i4"),
        ("last_s", "f8"),
    ],
    align=True,
)


@fast_kernel
def draw_parallels(note: Record, past: Record, cues: Floats, moment: Floats) -> None:
    """Fill the first `PARALLELS` cues of each candidate, and of the moment."""
    pitch, step, gap_s, likeness = past["pitch"], past["step"], past["gap_s"], past["likeness"]
    count = past["count"]
    for ago in range(count, 0, -1):
        pitch[ago], step[ago], gap_s[ago] = pitch[ago - 1], step[ago - 1], gap_s[ago - 1]
    pitch[0], step[0] = note["pitch"], note["step"]
    gap_s[0] = note["time_s"] - past["last_s"] if count else 0.0
    past["count"], past["last_s"] = min(count + 1, KEPT), note["time_s"]

    for way in range(PARALLELS):
        kept, for_pitch, for_step, for_gap = WAYS[way, 0], WAYS[way, 1], WAYS[way, 2], WAYS[way, 3]
        support = 0.0
        for ago in range(1, count + 1):
            like_step = (abs(step[0] - step[ago]) <= 1) & ((step[0] == 0) == (step[ago] == 0))
            like_gap = abs(gap_s[0] - gap_s[ago]) < 0.1 * gap_s[0]
            added = for_pitch * (pitch[0] == pitch[ago]) + for_step * like_step + for_gap * like_gap
            likeness[way, ago] = kept * likeness[way, ago] + added + 1e-20
            if likeness[way, ago] > 2:
                vote = math.exp(likeness[way, ago])
                then = pitch[ago - 1] - pitch[0] if for_pitch else step[ago - 1]
                cues[choice_of(then), way] += vote
                support += vote
        for c in range(CHOICES):
            cues[c, way] /= support + FAINT
        moment[way] = math.log(support + 1) / 8

"""Where phrases end."""

import numpy as np

from ...score.analysis import MOTIF, PHRASE, SECTION, SUBPHRASE, Harmony, Repeats, Voices
from ...score.arrays import Floats
from ...score.score import Score
from .nesting import Spacing, pick_ends

SPACINGS = {
    PHRASE: Spacing(0.6, 4.0, 10.0),
    SUBPHRASE: Spacing(0.4, 1.5, 4.0),
    MOTIF: Spacing(0.2, 0.7, 2.0),
}


def find_phrase_ends(
    score: Score, harmony: Harmony, voices: Voices, repeats: Repeats, on_grid: bool
) -> dict[int, Floats]:
    at_s = score.onsets.at_s
    melody = score.onsets.of_note[voices.is_melody]
    gap_s = np.diff(at_s[melody], append=at_s[-1] + 1)
    strength = np.zeros(len(at_s))
    strength[melody] = gap_s / (gap_s + 2 * np.median(gap_s))
    ends, given = {}, np.zeros(len(at_s), np.bool_)
    for level, spacing in SPACINGS.items():
        given = pick_ends(strength, at_s, spacing, given)
        ends[level] = strength * given
    sections = pick_ends(ends[PHRASE], at_s, Spacing(0.6, 20, 40), np.zeros(len(at_s), np.bool_))
    return ends | {SECTION: strength * sections}

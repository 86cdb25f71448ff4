"""Selecting a voice, and moving the focus of attention to it."""

import math

import numpy as np

from ...score.arrays import Floats, Ints, kernel
from ...score.notes import CHORD_SPREAD_S
from .state import VOICES, Records

FADE_S = 2.0
THEME = 0.5  # a returning theme draws as much as a very salient note
TWICE_AS_PLAIN = 30  # semitones higher; the ear follows an upper voice more readily
LEAD = 1.3  # another voice must be this much more interesting, or attention would flit


class Focus:
    """A voice's interest is the fading sum of its notes' saliency, and of the themes it brings."""

    def __init__(self) -> None:
        self._interest = np.zeros((2, VOICES))  # and when each was last brought up to date
        self._voice = np.zeros(1, np.int64)

    def move(self, notes: Records) -> None:
        _move(notes, self._interest, self._voice)


@kernel
def _move(notes: Records, state: Floats, focus: Ints) -> None:
    interest, last_s = state[0], state[1]
    for i in range(len(notes)):
        note = notes[i]
        voice, held = note["voice"], focus[0]
        gap_s = FADE_S if note["is_first"] else max(note["time_s"] - last_s[voice], CHORD_SPREAD_S)
        # Weighing by time keeps a busy accompaniment from winning by its number of notes.
        draw = (0.1 + note["saliency"] + THEME * note["returning"]) * math.sqrt(min(gap_s, 0.5))
        draw *= 2 ** (note["pitch"] / TWICE_AS_PLAIN)
        interest[voice] = interest[voice] * math.exp(-gap_s / FADE_S) + draw
        last_s[voice] = note["time_s"]
        rival = interest[held] * math.exp(min(last_s[held] - note["time_s"], 0.0) / FADE_S)
        if interest[voice] > LEAD * rival:
            focus[0] = voice
        note["focus"] = focus[0]

"""The attention loop: establish a note's properties, select a voice, learn, and predict."""

import math
from typing import NamedTuple

import numpy as np

from ...score.analysis import Attention, Repeats, Voices
from ...score.arrays import Floats, kernel
from ...score.score import Score
from .cues import Cues
from .focus import Focus
from .long_term import log_odds
from .patterns import PatternTables, choice_of, weighted_vote
from .saliency import Windows, saliency_of
from .state import CHOICES, LEAP, NOTE, REACH, STEPS, VOICES, Records, pitched_notes

BLOCK = 128  # notes; their cues stay in the processor's cache
# A voice's first note, or one after a wide leap, is expected near the middle of the keyboard.
ANYWHERE = (1 + ((np.arange(128) - 67) / 8) ** 2) ** -2
ANYWHERE /= ANYWHERE.sum()


class Noticed(NamedTuple):
    saliency: float
    next_pitch: int
    surprise_bits: float
    attended: bool
    focus: int  # the attended voice


class Mood:
    """Give it no drums. Its memory never grows. Without `long_term`, the tables predict alone."""

    def __init__(self, *, long_term: bool = True) -> None:
        self._windows, self._focus, self._tables = Windows(), Focus(), PatternTables()
        self._cues = Cues() if long_term else None
        self._expected = np.zeros((VOICES, CHOICES))
        self._note = np.zeros(1, NOTE)  # the live note, and two views of it
        self._played = self._note[
            ["time_s", "pitch", "velocity", "voice", "duration_s", "returning"]
        ]
        self._answer = self._note[["saliency", "next_pitch", "surprise_bits", "focus"]]

    def note_on(
        self, time_s: float, pitch: int, velocity: int, voice: int, returning: bool = False
    ) -> Noticed:
        """`returning` is the repeat finder's word that the note belongs to a theme heard before."""
        voice %= VOICES
        self._played[0] = (time_s, pitch, velocity, voice, -1, returning)
        self.hear(self._note)
        saliency, next_pitch, surprise_bits, focus = self._answer.item()
        return Noticed(saliency, next_pitch, surprise_bits, focus == voice, focus)

    def hear(self, notes: Records, at_once: int = BLOCK) -> None:
        """Fill in the next notes' records. Each is answered from itself and those before it."""
        for start in range(0, len(notes), at_once):
            block = notes[start : start + at_once]
            ballots = self.vote(block)
            if self._cues:
                odds = log_odds(*self._cues.after(block, ballots))
            else:
                odds = np.log(weighted_vote(ballots), dtype=np.float32)
            _expect(block, odds, self._expected)

    def vote(self, notes: Records) -> Records:
        """The paper's part of the loop, which ends in the tables' ballots."""
        self._windows.establish(notes)
        self._focus.move(notes)
        return self._tables.learn_and_vote(notes)


def attend(
    score: Score, voices: Voices, repeats: Repeats | None = None, *, live: bool = False
) -> Attention:
    """Returning themes draw the attention. Drums get zeros, and expect their own pitch again.

    A `live` row uses only the notes up to itself. Otherwise saliency knows the note's length too.
    """
    rows, notes = pitched_notes(score, voices, repeats)
    # The size of a block sways its rounding, and a live row must owe nothing to later notes.
    Mood().hear(notes, 1 if live else BLOCK)

    count = len(score.notes)
    saliency = np.zeros(count) if live else saliency_of(score, voices)
    if live:
        saliency[rows] = notes["saliency"]
    next_pitch, surprise_bits = score.notes.pitch.copy(), np.zeros(count)
    next_pitch[rows], surprise_bits[rows] = notes["next_pitch"], notes["surprise_bits"]
    attended = np.zeros(count, np.bool_)
    attended[rows] = notes["focus"] == notes["voice"]
    return Attention(saliency, next_pitch, surprise_bits, attended)


@kernel
def _expect(notes: Records, odds: Floats, expected: Floats) -> None:
    """Measure each note against what its voice expected, then keep the new expectation."""
    for i in range(len(notes)):
        note = notes[i]
        pitch, chances = note["pitch"], expected[note["voice"]]
        choice = choice_of(note["step"])
        chance = 1.0 if note["is_first"] else chances[choice]
        if note["is_first"] or choice == LEAP:
            chance *= ANYWHERE[pitch]
        note["surprise_bits"] = -math.log2(chance)

        best = REACH
        for c in range(max(REACH - pitch, 0), min(128 + REACH - pitch, STEPS)):
            best = c if odds[i, c] > odds[i, best] else best
        note["next_pitch"] = pitch + best - REACH
        total = 0.0
        for c in range(CHOICES):
            chances[c] = math.exp(odds[i, c] - odds[i, best]) + 1e-6
            total += chances[c]
        for c in range(CHOICES):
            chances[c] /= total

"""A piece without its drums and keyswitches, which is all that is listened to, and the way back."""

from dataclasses import replace

import numpy as np

from ...score.analysis import Harmony, Repeats, Voices
from ...score.arrays import Bools, Floats, Ints, take_rows
from ...score.score import Score
from .listener import KEYS


class Pitched:
    """`score` holds only the pitched notes. The methods turn its rows into the whole piece's."""

    def __init__(self, whole: Score, is_pitched: Bools) -> None:
        self._whole, self._is_pitched = whole, is_pitched
        self._rows = np.flatnonzero(is_pitched)
        self.score = whole
        if not is_pitched.all():
            self.score = replace(
                whole,
                notes=take_rows(whole.notes, is_pitched),
                marks=whole.marks and take_rows(whole.marks, is_pitched),
                drum_switches=dict.fromkeys(range(len(np.unique(whole.part[is_pitched]))), False),
            )

    def harmony(self, heard: Harmony) -> Harmony:
        """The other notes carry what is in force. Before the first pitch, no key is known."""
        if self.score is self._whole:
            return heard
        from_silence = Harmony(
            np.r_[0, heard.key],
            np.r_[1 / KEYS, heard.confidence],
            np.r_[np.full((1, KEYS), 1 / KEYS, np.float32), heard.key_probabilities],
            np.r_[0, heard.chord_root],
            np.r_[0, heard.chord_quality],
        )
        return take_rows(from_silence, np.cumsum(self._is_pitched))

    def voices(self, heard: Voices) -> Voices:
        return Voices(
            self.column(heard.voice, -1),
            self._links(heard.next_note),
            self.column(heard.is_melody, False),
            self.column(heard.is_bass, False),
        )

    def repeats(self, heard: Repeats) -> Repeats:
        times_heard = np.r_[0, heard.times_heard][np.cumsum(self._is_pitched)]
        return Repeats(self._links(heard.source), times_heard)

    def ends(self, confidence: Floats) -> Floats:
        """By onset. The last is left out: the drums may play on, and belong to the last phrase."""
        onsets = self._whole.onsets
        at = onsets.of_note[self._rows[self.score.onsets.first_note]]
        among_all = np.zeros(len(onsets))
        np.maximum.at(among_all, at[:-1], confidence[:-1])
        return among_all

    def column(self, heard: np.ndarray, for_others: int) -> np.ndarray:
        whole = np.full(len(self._is_pitched), for_others, heard.dtype)
        whole[self._rows] = heard
        return whole

    def _links(self, to_note: Ints) -> Ints:
        return self.column(np.append(self._rows, -1)[to_note], -1)

"""Adding the missing voice to three that are being played."""

import numpy as np

from .features import BEHIND, OTHERS, OWN, Scene, Task
from .net import Weights, next_pitch, shipped_weights
from .voices import REST, compass, middle, parallels, share_out

PARALLEL_ODDS = 0.02  # a move that makes fifths or octaves keeps this share of its probability
FORGET_AFTER_S = 8.0


class Follower:
    """Constant time and memory for each change of keys."""

    def __init__(self, voice: int, weights: Weights | None = None) -> None:
        self._voice, self._weights = voice, weights or shipped_weights()
        self._roll = np.zeros((BEHIND + 1, 4), np.int64)
        self._changed_s = 0.0
        self._is_singing = False

    def hear(self, time_s: float, pitches_down: tuple[int, ...]) -> int | None:
        """The pitch that should sound now, given all the keys that are down.

        It comes in with a chord of three. Under two it stays, as they may hold a unison.
        """
        roll, down = self._roll, set(pitches_down)
        if not self._is_singing and time_s - self._changed_s > FORGET_AFTER_S:
            roll.fill(REST)  # a new piece, perhaps in a new key
        self._changed_s = time_s
        self._is_singing = len(down) >= (2 if self._is_singing else 3)
        if not self._is_singing:
            return None
        if not down <= set(roll[-1, OTHERS].tolist()):  # a key let go early is no new chord
            self._move(share_out(pitches_down, roll[-1].tolist()))
        return int(roll[-1, OWN])

    def _move(self, others: tuple[int, ...]) -> None:
        roll, pitches = self._roll, compass(self._voice)
        roll[:-1] = roll[1:]
        roll[-1, OTHERS] = others
        scene = Scene.of(roll, np.array([BEHIND]), self._voice, Task.LIVE)
        last = roll[-2, OWN] or middle(self._voice)
        chance = next_pitch(self._weights, scene, np.array([last]))[0]
        faults = parallels(np.asarray(roll[-2, OWN]), pitches, roll[-2, OTHERS], roll[-1, OTHERS])
        roll[-1, OWN] = pitches[np.argmax(chance * np.where(faults.any(-1), PARALLEL_ODDS, 1))]

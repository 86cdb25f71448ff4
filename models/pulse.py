"""When a player's next tap will come, from the taps so far and the style's own rubato.

All is in the log of tapped over styled time. The shares were chosen on data/pianists/train.
"""

import math
from collections import deque
from statistics import median
from typing import NamedTuple

REMEMBERED = 8  # taps, whose median is the tempo
WOBBLE = 0.1  # a beat within this of the tempo is mostly chance; a larger change is meant
WOBBLE_SHARE, CHANGE_SHARE = 0.43, 0.8  # of each, how much the next beat keeps
ALIKE, SUDDEN = 0.1, 0.2  # three beats so alike, and so far from the tempo are a new tempo
REPEAT_SHARE = 0.38  # of what the player did here, the last time that this passage came
HABIT_SHARE, HABIT_KEPT, HABIT_DOUBT = 0.5, 0.85, 1.5  # and at beats of the same kind
MOST_SURPRISE = 0.5
# A tap this many times later than usual ends a pause, and says nothing of the tempo.
PAUSE, SHORTEST_PAUSE_S = 3.0, 1.2


class Beat(NamedTuple):
    """What lies between one tap and the next."""

    number: int
    source: int  # the earlier beat that it repeats, or -1
    kind: int  # beats with the same place in the bar and the same rhythm around them are one kind
    styled_s: float


class Pulse:
    def __init__(self) -> None:
        self._slowness: deque[float] = deque(maxlen=REMEMBERED)
        self._surprises: dict[int, float] = {}  # by beat
        self._habits: dict[int, tuple[float, float]] = {}  # by kind: a fading sum, and its count
        self._last: tuple[float, Beat, float] | None = None  # its time, and what was expected
        self._paused = False

    def interrupt(self) -> None:
        """The next tap starts afresh, at the tempo so far."""
        self._last = None

    def tap(self, now_s: float, beat: Beat) -> float:
        """How long this beat will last."""
        self._learn(now_s)
        total, count = self._habits.get(beat.kind, (0.0, 0.0))
        foreseen = HABIT_SHARE * total / (count + HABIT_DOUBT)
        foreseen += REPEAT_SHARE * self._surprises.get(beat.source, 0.0)
        slowness = self._going_on()
        self._last = now_s, beat, slowness
        return beat.styled_s * math.exp(slowness + foreseen)

    def _going_on(self) -> float:
        if not self._slowness:
            return 0.0
        tempo = median(self._slowness)
        change = self._slowness[-1] - tempo
        wobble = min(max(change, -WOBBLE), WOBBLE)
        return tempo + WOBBLE_SHARE * wobble + CHANGE_SHARE * (change - wobble)

    def _learn(self, now_s: float) -> None:
        if not self._last:
            return
        last_s, beat, expected = self._last
        slowness = math.log(max(now_s - last_s, 0.02) / beat.styled_s)
        usual_s = beat.styled_s * math.exp(max(expected, median(self._slowness or [0.0])))
        self._paused = now_s - last_s > max(PAUSE * usual_s, SHORTEST_PAUSE_S) and not self._paused
        if self._paused:
            return
        history = self._slowness
        if history:
            surprise = min(max(slowness - expected, -MOST_SURPRISE), MOST_SURPRISE)
            total, count = self._habits.get(beat.kind, (0.0, 0.0))
            self._habits[beat.kind] = HABIT_KEPT * total + surprise, HABIT_KEPT * count + 1
            self._surprises[beat.number] = surprise
        history.append(slowness)
        latest, tempo = list(history)[-3:], median(history)
        if max(latest) - min(latest) < ALIKE and min(abs(x - tempo) for x in latest) > SUDDEN:
            self._slowness = deque(latest, REMEMBERED)

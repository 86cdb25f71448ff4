"""When a player's next tap will come, from the taps so far and the style's own rubato.

Slowness is the log of tapped over styled time. The shares were fitted on data/pianists/train.
"""

import math
from collections import defaultdict, deque
from statistics import median
from typing import NamedTuple

REMEMBERED = 8  # taps, whose median is the tempo
WOBBLE = 0.15  # a beat within this of the tempo is mostly chance; a larger change is meant
WOBBLE_SHARE, CHANGE_SHARE = 0.46, 0.93  # of each, how much the next beat keeps
ALIKE, SUDDEN = 0.1, 0.2  # three beats so alike, and so far from the tempo, are a new tempo
REPEAT_SHARE = 0.47  # of the way to what the player did when this passage came before
TEXTURE_SHARE = 0.19  # and to the last beats with as many notes, where that number changes
HABIT_SHARE, HABIT_KEPT, HABIT_DOUBT = 0.46, 0.85, 1.5  # of the surprises at beats of this kind
MOST_PULL = 0.5
# A tap this many times later than usual ends a pause, and says nothing of the tempo.
PAUSE, SHORTEST_PAUSE_S = 3.0, 1.2


class Beat(NamedTuple):
    """What lies between one tap and the next."""

    number: int
    source: int  # the earlier beat that it repeats, or -1
    onsets: int
    kind: int  # beats with the same place in the bar and the same rhythm around them are one kind
    styled_s: float


class Pulse:
    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=REMEMBERED)
        self._by_beat: dict[int, float] = {}
        self._than_before: deque[float] = deque(maxlen=3)
        self._by_onsets: defaultdict[int, deque[float]] = defaultdict(lambda: deque(maxlen=3))
        self._habits: dict[int, tuple[float, float]] = {}  # by kind: a fading sum, and its count
        self._last: tuple[float, Beat, float] | None = None  # its time, and what was expected
        self._paused = False

    def interrupt(self) -> None:
        """The next tap starts afresh, at the tempo so far."""
        self._last = None

    def tap(self, now_s: float, beat: Beat) -> float:
        """How long this beat will last."""
        if self._last:
            self._learn(now_s - self._last[0], *self._last[1:])
        tempo = median(self._recent or [0.0])
        change = self._recent[-1] - tempo if self._recent else 0.0
        wobble = _within(change, WOBBLE)
        going_on = tempo + WOBBLE_SHARE * wobble + CHANGE_SHARE * (change - wobble)

        total, count = self._habits.get(beat.kind, (0.0, 0.0))
        pull = HABIT_SHARE * total / (count + HABIT_DOUBT)
        if beat.source in self._by_beat:
            slower = median(self._than_before or [0.0])  # a repeat may be taken at another tempo
            again = self._by_beat[beat.source] + slower * (abs(slower) > WOBBLE)
            pull += REPEAT_SHARE * _within(again - going_on)
        if self._last and self._last[1].onsets != beat.onsets:
            pull += TEXTURE_SHARE * _within(median(self._by_onsets[beat.onsets] or [tempo]) - tempo)
        self._last = now_s, beat, going_on
        return beat.styled_s * math.exp(going_on + pull)

    def _learn(self, taken_s: float, beat: Beat, expected: float) -> None:
        usual_s = beat.styled_s * math.exp(max(expected, median(self._recent or [0.0])))
        self._paused = taken_s > max(PAUSE * usual_s, SHORTEST_PAUSE_S) and not self._paused
        if self._paused:
            return
        slowness = math.log(max(taken_s, 0.02) / beat.styled_s)
        if self._recent:
            total, count = self._habits.get(beat.kind, (0.0, 0.0))
            surprise = _within(slowness - expected)
            self._habits[beat.kind] = HABIT_KEPT * total + surprise, HABIT_KEPT * count + 1
        self._recent.append(slowness)
        latest, tempo = list(self._recent)[-3:], median(self._recent)
        if max(latest) - min(latest) < ALIKE and min(abs(x - tempo) for x in latest) > SUDDEN:
            self._recent = deque(latest, REMEMBERED)
            self._by_onsets.clear()
        if beat.source in self._by_beat:
            self._than_before.append(slowness - self._by_beat[beat.source])
        self._by_beat[beat.number] = slowness
        self._by_onsets[beat.onsets].append(slowness)


def _within(value: float, most: float = MOST_PULL) -> float:
    return min(max(value, -most), most)

"""When a player's next tap will come, from the taps so far and the style's own rubato."""

import math
from collections import deque
from statistics import median

REMEMBERED = 8
PAUSE = 5.0  # a tap this many times later than expected ends a pause, and says nothing of tempo


class Pulse:
    def __init__(self) -> None:
        self._slowness: deque[float] = deque(maxlen=REMEMBERED)  # log of tapped over styled time
        self._last: tuple[float, float, float] | None = None  # its time, styled and expected span

    def interrupt(self) -> None:
        """The next tap starts afresh, at the tempo so far."""
        self._last = None

    def tap(self, now_s: float, styled_s: float, plain_s: float) -> float:
        """The time until the next tap, given that time with the style's rubato and without."""
        if self._last:
            last_s, last_styled_s, expected_s = self._last
            if 0 < now_s - last_s < PAUSE * expected_s:
                self._slowness.append(math.log((now_s - last_s) / last_styled_s))
        slowness = (self._slowness[-1] + median(self._slowness)) / 2 if self._slowness else 0.0
        self._last = now_s, styled_s, styled_s * math.exp(slowness)
        return self._last[2]

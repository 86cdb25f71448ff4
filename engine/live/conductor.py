"""The pace of a player who taps the beats or the chords."""

import math
from typing import NamedTuple

import numpy as np

from ...models.touch.pulse import Pulse
from ...score.notes import FLAT_VELOCITY
from ..realtime.playhead import Playhead
from ..realtime.schedule import SAME_PLACE_Q

HURRIED_GAP_S = 0.05  # between notes that an early tap has overtaken: a quick run, not a burst
MOST_BEHIND_S = 1.0  # taps are not heeded while the music is this far behind them
LOUDNESS_SHARE = 0.8  # of a tap's velocity, away from a middling one


class Leg(NamedTuple):
    """A stretch of the piece, and when it is played. Inside it, the style sets the timing."""

    from_q: float
    to_q: float
    from_s: float
    to_s: float


class Conductor:
    def __init__(self, head: Playhead, by_chord: bool) -> None:
        self._head, self._by_chord = head, by_chord
        self._pulse = Pulse()
        self._legs: list[Leg] = []
        self._next_tap = 0

    @property
    def next_tap_q(self) -> float:
        taps_q = self._taps_q()
        return float(taps_q[self._next_tap]) if self._next_tap < len(taps_q) else math.inf

    def start(self, now_s: float) -> None:
        self._legs = []
        self._next_tap = int(self._taps_q().searchsorted(self._head.position_q - SAME_PLACE_Q))
        self._pulse.interrupt()

    def carry_on(self, now_s: float) -> None:
        here_q = self._head.position_q
        if self._legs:
            *earlier, last = self._legs
            last = last._replace(to_q=max(self._gate_q(), here_q, last.from_q))
            first, *later = [leg for leg in earlier if leg.to_s > now_s] + [last]
            ends = max(first.to_q, here_q), max(first.to_s, now_s)
            self._legs = [Leg(here_q, ends[0], now_s, ends[1]), *later]

    def time_of(self, position_q: float) -> float:
        for leg in self._legs:
            if position_q < leg.to_q:
                start, end = self._seconds(leg.from_q), self._seconds(leg.to_q)
                share = max(self._seconds(position_q) - start, 0.0) / max(end - start, 1e-9)
                return leg.from_s + share * (leg.to_s - leg.from_s)
        return math.inf

    def position_at(self, now_s: float) -> float:
        for leg in self._legs:
            if now_s < leg.to_s:
                start, end = self._seconds(leg.from_q), self._seconds(leg.to_q)
                share = max(now_s - leg.from_s, 0.0) / max(leg.to_s - leg.from_s, 1e-9)
                return float(self._head.schedule.tempo.quarters(start + share * (end - start)))
        return self._legs[-1].to_q if self._legs else 0.0

    def tap(self, now_s: float, velocity: int | None) -> float:
        """Set out for the next tap, and return the time at which it is expected."""
        here_q, schedule = self.next_tap_q, self._head.schedule
        if self._legs and (here_q == math.inf or self._legs[-1].from_s > now_s + MOST_BEHIND_S):
            return self._legs[-1].to_s
        if velocity is not None:
            self._head.louder = round(LOUDNESS_SHARE * (velocity - FLAT_VELOCITY))
        here_q = here_q if here_q < math.inf else self._head.position_q
        self._next_tap += 1
        next_q = min(self.next_tap_q, max(schedule.end_q, here_q + SAME_PLACE_Q))
        styled_s = self._seconds(next_q) - self._seconds(here_q)
        plain_s = float(np.diff(schedule.plain_tempo.seconds(np.array([here_q, next_q])))[0])
        beat_s = self._pulse.tap(now_s, styled_s, plain_s)

        start_q = max(schedule.start_of(here_q), self._head.position_q)
        self._legs = self._catching_up(start_q, now_s, beat_s / styled_s)
        start_s = self._legs[-1].to_s if self._legs else now_s
        end_s = max(now_s + beat_s, start_s + 0.7 * beat_s)
        self._legs.append(Leg(start_q, max(self._gate_q(), start_q), start_s, end_s))
        return end_s

    def _catching_up(self, goal_q: float, now_s: float, slowness: float) -> list[Leg]:
        """Through the onsets that are still to come before a tap's place."""
        schedule, from_q = self._head.schedule, self._head.position_q
        onsets = schedule.piece.score.onsets
        first, last = onsets.at_q.searchsorted((from_q - SAME_PLACE_Q, goal_q - SAME_PLACE_Q))
        owed = [i for i in range(first, last) if not self._head.has_struck(onsets.first_note[i])]
        stops_q = [max(schedule.start_of(onsets.at_q[i]), from_q) for i in owed]
        legs: list[Leg] = []
        for to_q in (*stops_q, goal_q):
            styled_s = self._seconds(to_q) - self._seconds(from_q)
            gap_s = min(HURRIED_GAP_S, 0.8 * max(slowness, 0.7) * styled_s)
            gap_s = gap_s if legs else 0.0  # the first is owed now, or is the tap's own
            legs.append(Leg(from_q, to_q, now_s, now_s + gap_s))
            from_q, now_s = to_q, now_s + gap_s
        return legs

    def _gate_q(self) -> float:
        """The music waits here for the next tap; after the last one it runs to its end."""
        schedule, next_q = self._head.schedule, self.next_tap_q
        if next_q == math.inf:
            return schedule.end_q + SAME_PLACE_Q
        return schedule.start_of(next_q) - SAME_PLACE_Q

    def _taps_q(self) -> np.ndarray:
        piece = self._head.schedule.piece
        return piece.chords_q if self._by_chord else piece.beats_q

    def _seconds(self, position_q: float) -> float:
        return self._head.schedule.seconds(position_q)

"""The pace of a player who taps the beats or the chords."""

import math
from dataclasses import replace
from typing import NamedTuple

from ...models.pulse import Pulse
from ...score.notes import FLAT_VELOCITY
from ..controls import Controls, Curve
from ..realtime.playhead import Playhead
from ..realtime.schedule import SAME_PLACE_Q
from .taps import Taps

HURRIED_GAP_S = 0.045  # between notes that an early tap has overtaken: a quick run, not a burst
MOST_BEHIND_S = 1.0  # taps are not heeded while the music is this far behind them
LATEST_NOTE_Q = 0.5  # no style delays a note by more
LOUDNESS_SHARE = 0.8  # of a tap's velocity, away from a middling one
STYLES_RUBATO = 0.45  # the share of it that a player can be expected to have in common with it


def as_conducted(controls: Controls) -> Controls:
    timing = controls.timing
    if isinstance(timing, Curve):
        points = tuple((at_q, STYLES_RUBATO * amount) for at_q, amount in timing.points)
        return replace(controls, timing=Curve(points))
    return replace(controls, timing=STYLES_RUBATO * timing)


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
        self._next_tap, self._tapped_q = 0, 0.0

    @property
    def next_tap_q(self) -> float:
        taps_q = self._taps().at_q
        return float(taps_q[self._next_tap]) if self._next_tap < len(taps_q) else math.inf

    def start(self, now_s: float) -> None:
        self._legs = []
        self._next_tap = int(self._taps().at_q.searchsorted(self._head.position_q - SAME_PLACE_Q))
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
        if self._legs and (here_q == math.inf or self._is_far_behind(now_s)):
            return self._legs[-1].to_s
        if velocity is not None:
            self._head.louder = round(LOUDNESS_SHARE * (velocity - FLAT_VELOCITY))
        number = self._next_tap
        here_q = here_q if here_q < math.inf else self._head.position_q
        self._next_tap, self._tapped_q = number + 1, here_q
        next_q = min(self.next_tap_q, max(schedule.end_q, here_q + SAME_PLACE_Q))
        styled_s = max(self._seconds(next_q) - self._seconds(here_q), 1e-9)
        beat_s = self._pulse.tap(now_s, self._taps().beat(number, styled_s))

        self._legs = self._route(here_q, now_s, beat_s / styled_s)
        return self._legs[-1].to_s

    def _route(self, tap_q: float, now_s: float, slowness: float) -> list[Leg]:
        """Onset by onset until the music is level with the player, and then on to the next tap."""
        schedule, gate_q = self._head.schedule, self._gate_q()
        onsets = schedule.piece.score.onsets
        from_q, from_s, tap_s = self._head.position_q, now_s, self._seconds(tap_q)
        struck_s, struck_q = self._head.struck_s, -math.inf
        legs: list[Leg] = []

        def level_s(position_q: float) -> float:
            return now_s + slowness * (self._seconds(position_q) - tap_s)

        for i in range(onsets.at_q.searchsorted(from_q - LATEST_NOTE_Q), len(onsets)):
            if self._head.has_struck(onsets.first_note[i]):
                continue
            written_q = float(onsets.at_q[i])
            if (to_q := max(schedule.start_of(written_q), from_q)) >= gate_q:
                break
            gap_s = HURRIED_GAP_S
            if legs:  # a run that is quicker than that stays so
                styled_s = self._seconds(to_q) - self._seconds(struck_q)
                gap_s = min(gap_s, 0.8 * max(slowness, 0.7) * styled_s)
            elif written_q > tap_q - SAME_PLACE_Q:  # a tap that overtakes nothing sounds at once
                gap_s = 0.0
            is_later = written_q > tap_q + SAME_PLACE_Q
            to_s = max(struck_s + gap_s, from_s, level_s(to_q) if is_later else now_s)
            legs.append(Leg(from_q, to_q, from_s, to_s))
            from_q, from_s = struck_q, struck_s = to_q, to_s
            if is_later and to_s <= level_s(to_q):
                break
        gate_q = max(gate_q, from_q)
        rest_s = 0.7 * slowness * (self._seconds(gate_q) - self._seconds(from_q))
        return [*legs, Leg(from_q, gate_q, from_s, max(level_s(gate_q), from_s + rest_s))]

    def _is_far_behind(self, now_s: float) -> bool:
        return now_s + MOST_BEHIND_S < self.time_of(self._tapped_q) < math.inf

    def _gate_q(self) -> float:
        """The music waits here for the next tap; after the last one it runs to its end."""
        schedule, next_q = self._head.schedule, self.next_tap_q
        if next_q == math.inf:
            return schedule.end_q + SAME_PLACE_Q
        return schedule.start_of(next_q) - SAME_PLACE_Q

    def _taps(self) -> Taps:
        piece = self._head.schedule.piece
        return piece.chords if self._by_chord else piece.beats

    def _seconds(self, position_q: float) -> float:
        return self._head.schedule.seconds(position_q)

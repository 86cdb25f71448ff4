"""Play, pause, seek and loop. The transport is told the time, and leaves messages in an outbox."""

import math

from ..live.conductor import Conductor
from .clock import Clock
from .commands import Mode
from .hands import Hands, Outbox
from .pace import OwnPace, Pace
from .playhead import Playhead
from .schedule import SAME_PLACE_Q, Schedule

SHORTEST_LOOP_Q = 1 / 16
STALL_S = 1.0  # after a longer hold-up, such as a closed lid, go on from there instead of rushing
LONGEST_WAIT_S = 5.0  # for a conductor, with keys down; an organ would sound for ever


class Transport:
    def __init__(self, schedule: Schedule, outbox: Outbox) -> None:
        self._head = Playhead(schedule, Hands(outbox))
        self._pace: Pace = OwnPace(self._head)
        self._clock, self._sends_clock = Clock(outbox), False
        self._loop_q: tuple[float, float] | None = None
        self._rest_s = math.inf
        self.playing = False
        self.next_due_s = math.inf

    def position_q(self, now_s: float) -> float:
        moved_q = self._pace.position_at(now_s) if self.playing else 0.0
        return max(self._head.position_q, min(moved_q, self._next_q()))

    def step(self, now_s: float) -> None:
        """Send what is due."""
        if now_s - self.next_due_s > STALL_S and isinstance(self._pace, OwnPace):
            self._head.move_up_to(self._next_q())
            self._pace.start(now_s)
            self._plan()
        while (due_s := self.next_due_s) <= now_s:
            next_q = self._next_q()
            if due_s == self._rest_s:
                self._head.let_go(due_s)
                self._rest_s = math.inf
            elif next_q == self._loop_end_q() and self._loop_q:
                self._go_to(self._loop_q[0], due_s)
            elif next_q == self._clock.next_q:
                self._clock.tick(due_s)
            else:
                self._head.play_next(due_s)
            if self._is_over():
                self._halt(due_s)
                self._go_to(0.0, due_s)
            self._plan()

    def play(self, now_s: float) -> None:
        if not self.playing and self._next_q() < math.inf:
            self.playing = True
            self._set_out(now_s)
            self._plan()

    def pause(self, now_s: float) -> None:
        self._catch_up(now_s)
        self._halt(now_s)
        self._plan()

    def stop(self, now_s: float) -> None:
        self.pause(now_s)
        self.seek(self._loop_q[0] if self._loop_q else 0.0, now_s)

    def close(self, now_s: float) -> None:
        self.pause(now_s)
        self._head.undo_settings(now_s)

    def seek(self, position_q: float, now_s: float) -> None:
        self._go_to(min(max(position_q, 0.0), self._head.schedule.end_q), now_s)
        self._plan()

    def loop(self, span_q: tuple[float, float] | None, now_s: float) -> None:
        self._catch_up(now_s)
        schedule = self._head.schedule
        start_q, end_q = span_q or (0.0, 0.0)
        start_q = max(start_q, 0.0)
        is_loop = end_q - start_q >= SHORTEST_LOOP_Q and start_q < schedule.end_q
        self._loop_q = (start_q, end_q) if is_loop else None
        if is_loop and self._head.position_q >= end_q:
            self._go_to(start_q, now_s)
        self._fence()
        self.splice(schedule, now_s)

    def splice(self, schedule: Schedule, now_s: float) -> None:
        """Change to another performance of the same notes, with no jump."""
        self._catch_up(now_s)
        self._head.splice(schedule, now_s)
        if self._is_over():
            self._halt(now_s)
            self._go_to(0.0, now_s)
        self._pace.carry_on(now_s)
        self._plan()

    def follow(self, mode: Mode, now_s: float) -> None:
        """Take the pace from a conductor's taps, or from the performance again."""
        if mode.conducts or isinstance(self._pace, Conductor):
            self.pause(now_s)
            self._head.louder = 0
            by_chord = mode == Mode.CONDUCT_CHORDS
            self._pace = Conductor(self._head, by_chord) if mode.conducts else OwnPace(self._head)

    def tap(self, now_s: float, velocity: int | None) -> None:
        if not isinstance(self._pace, Conductor):
            return
        self._catch_up(now_s)
        self.play(now_s)
        if self._loop_q and self._pace.next_tap_q >= self._loop_end_q() - SAME_PLACE_Q:
            self._go_to(self._loop_q[0], now_s)
        if self.playing:
            self._rest_s = self._pace.tap(now_s, velocity) + LONGEST_WAIT_S
        self._plan()

    def send_clock(self, on: bool, now_s: float) -> None:
        self._catch_up(now_s)
        self._clock.stop(now_s)
        self._sends_clock = on
        if on and self.playing:
            self._clock.start(self._head.position_q, now_s)
        self._plan()

    def leave_instrument(self, now_s: float) -> None:
        """The messages of later calls go to another output."""
        self._catch_up(now_s)
        self._head.let_go(now_s)
        self._head.change_instrument()
        self._clock.stop(now_s)
        self._plan()

    def _catch_up(self, now_s: float) -> None:
        self.step(now_s)
        self._head.move_up_to(self.position_q(now_s))

    def _halt(self, now_s: float) -> None:
        self.playing, self._rest_s = False, math.inf
        self._head.let_go(now_s)
        self._clock.stop(now_s)

    def _go_to(self, position_q: float, now_s: float) -> None:
        self._head.seek(position_q, now_s)
        self._fence()
        if self.playing:
            self._clock.stop(now_s)
            self._set_out(now_s)

    def _set_out(self, now_s: float) -> None:
        self._head.settle(now_s)
        self._pace.start(now_s)
        if self._sends_clock:
            self._clock.start(self._head.position_q, now_s)

    def _fence(self) -> None:
        """A note from beyond the loop stays out, even where it is played early."""
        end_q, piece = self._loop_end_q(), self._head.schedule.piece
        self._head.last_note = piece.first_note_from(end_q) - 1

    def _loop_end_q(self) -> float:
        inside = self._loop_q and self._head.position_q <= self._loop_q[1]
        return self._loop_q[1] if self._loop_q and inside else math.inf

    def _is_over(self) -> bool:
        return self._head.next_q == math.inf == self._loop_end_q()

    def _next_q(self) -> float:
        return min(self._head.next_q, self._clock.next_q, self._loop_end_q())

    def _plan(self) -> None:
        due_s = self._pace.time_of(self._next_q()) if self.playing else math.inf
        self.next_due_s = min(due_s, self._rest_s)

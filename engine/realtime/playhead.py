"""The place reached in a schedule. It knows nothing of clock time."""

import math

from ...score.timeline import POSITION_GRAIN_Q
from .hands import Hands
from .schedule import Schedule


class Playhead:
    """Rows before `position_q` are past. Notes are followed one by one, because another schedule
    may put a note on the other side of the playhead, and it must still sound exactly once.
    """

    def __init__(self, schedule: Schedule, hands: Hands) -> None:
        self.schedule, self._hands = schedule, hands
        self.position_q = 0.0
        self.last_note = math.inf  # later ones are passed over, as they lie beyond the loop
        self.louder = 0  # velocity added by a conductor
        self.struck_s = -math.inf  # when the latest note was
        self._row = 0
        self._overdue: list[int] = []
        self._first_unstruck = 0
        self._struck: set[int] = set()  # those after the first unstruck
        self._sounding: set[int] = set()
        self._reached_q = 0.0  # the instrument has had the settings and sysex up to here
        self._settled = False  # and its settings are those of the playhead

    @property
    def next_q(self) -> float:
        if self._overdue:
            return self.position_q
        at_q = self.schedule.rows.at_q
        return float(at_q[self._row]) if self._row < len(at_q) else math.inf

    def has_struck(self, note: int) -> bool:
        return note < self._first_unstruck or note in self._struck

    def play_next(self, due_s: float) -> None:
        """Send everything at `next_q`."""
        self.settle(due_s)
        if self._overdue:
            overdue, self._overdue = self._overdue, []
            for row in overdue:
                self._play(row, due_s)
            return
        here_q = self.next_q
        while self.next_q == here_q:
            self._play(self._row, due_s)
            self._row += 1
        self.position_q = math.nextafter(here_q, math.inf)
        self._reached_q = max(self._reached_q, self.position_q)

    def move_up_to(self, position_q: float) -> None:
        """Between two rows."""
        self.position_q = max(self.position_q, min(position_q, self.next_q))

    def splice(self, schedule: Schedule, now_s: float) -> None:
        """Go on from the same place in another performance of the same notes."""
        if self._settled and schedule is not self.schedule:
            had, wanted = (s.added.in_force(self.position_q) for s in (self.schedule, schedule))
            kept = {_setting(message) for message in wanted}
            undone = self.schedule.added.undone(0.0, self.position_q)
            self._send(now_s, [m for m in undone if _setting(m) not in kept])
            self._send(now_s, [m for m in wanted if m not in had])
        self.schedule = schedule
        self._row = row = int(schedule.rows.at_q.searchsorted(self.position_q))
        begun = range(self._first_unstruck, schedule.earliest_row.searchsorted(row))
        missed = [n for n in begun if n not in self._struck and schedule.strike_row[n] < row]
        ended = [n for n in (*missed, *self._sounding) if schedule.release_row[n] < row]
        muted = [n for n in self._sounding if not schedule.audible[n]]
        self._overdue = sorted({*schedule.strike_row[missed], *schedule.release_row[ended + muted]})

    def seek(self, position_q: float, now_s: float) -> None:
        self.let_go(now_s)
        self.position_q = round(position_q / POSITION_GRAIN_Q) * POSITION_GRAIN_Q
        self._first_unstruck = self.schedule.piece.first_note_from(position_q)
        self._struck.clear()
        self.splice(self.schedule, now_s)

    def let_go(self, now_s: float) -> None:
        """Release keys and pedals, and leave no swell or tuning of ours behind."""
        self._sounding.clear()
        self._hands.let_go(now_s)
        if self._settled:
            self._send(now_s, self.schedule.added.undone(0.0, self.position_q))
        self._settled = False

    def change_instrument(self) -> None:
        """After `let_go`: the next one has heard nothing of the piece."""
        self._reached_q = 0.0

    def undo_settings(self, now_s: float) -> None:
        """Leave the instrument at rest for another piece."""
        self._send(now_s, self.schedule.piece.chase.undone(0.0, self._reached_q))

    def settle(self, now_s: float) -> None:
        """Give the instrument the programs, controllers and bends of this place."""
        if self._settled:
            return
        chase, here_q = self.schedule.piece.chase, self.position_q
        self._send(now_s, chase.sysex(self._reached_q, here_q))
        self._send(now_s, chase.undone(here_q, self._reached_q))
        self._send(now_s, chase.in_force(here_q) + self.schedule.added.in_force(here_q))
        self._reached_q, self._settled = here_q, True

    def _send(self, now_s: float, messages: list[bytes]) -> None:
        for message in messages:
            self._hands.send(now_s, message)

    def _play(self, row: int, due_s: float) -> None:
        schedule = self.schedule
        note, message = int(schedule.rows.note[row]), schedule.rows.message(row)
        if schedule.strikes[row]:
            if self.has_struck(note) or note > self.last_note:
                return
            self._struck.add(note)
            while self._first_unstruck in self._struck:
                self._struck.remove(self._first_unstruck)
                self._first_unstruck += 1
            if not schedule.audible[note]:
                return
            self._sounding.add(note)
            self.struck_s = due_s
            message = message[:2] + bytes([min(max(message[2] + self.louder, 1), 127)])
        elif note >= 0:
            if note not in self._sounding:
                return
            self._sounding.remove(note)
        if message:
            self._hands.send(due_s, message)


def _setting(message: bytes) -> bytes:
    """What a controller or a bend sets, without the value."""
    return message[: 2 if message[0] >> 4 == 0xB else 1]

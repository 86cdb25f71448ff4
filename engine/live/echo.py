"""Echo: a phrase is gathered until the player pauses, and then played back."""

import math
from collections import deque

from ..realtime.hands import Outbox
from ..realtime.schedule import Schedule
from ..realtime.snapshot import LiveNote
from ..realtime.transport import Transport
from .phrase import PAUSE_S
from .questions import Question

LONGEST_PHRASE = 2000  # notes; of a longer one, the end is echoed


class Echo:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._notes: dict[int, LiveNote] = {}
        self._pedals: deque[tuple[float, bytes]] = deque(maxlen=4 * LONGEST_PHRASE)
        self._ends_s = math.inf
        self._awaited: int | None = None
        self._transport: Transport | None = None

    @property
    def next_due_s(self) -> float:
        return min(self._ends_s, self._transport.next_due_s if self._transport else math.inf)

    def hear(self, note: LiveNote, now_s: float, keys_are_up: bool) -> None:
        """A note that began or ended. Playing again cuts an echo short."""
        self._hush(now_s)
        self._notes[note.number] = note
        if len(self._notes) > LONGEST_PHRASE:
            del self._notes[min(self._notes)]
        self._ends_s = now_s + PAUSE_S if keys_are_up else math.inf

    def pedal(self, now_s: float, message: bytes) -> None:
        if not self._notes:  # before a phrase, only where the pedal stands matters
            self._pedals.clear()
        if self._notes or message[2]:
            self._pedals.append((now_s, message))

    def play(self, last_note: int, schedule: Schedule, now_s: float) -> None:
        if last_note == self._awaited:
            self._transport = Transport(schedule, self._outbox)
            self._transport.play(now_s)

    def step(self, now_s: float) -> Question | None:
        if self._transport:
            self._transport.step(now_s)
        if now_s < self._ends_s:
            return None
        notes, pedals = tuple(sorted(self._notes.values())), tuple(self._pedals)
        self.let_go(now_s)
        self._awaited = notes[-1].number
        return Question(notes, now_s, True, pedals)

    def let_go(self, now_s: float) -> None:
        self._hush(now_s)
        self._notes.clear()
        self._pedals.clear()
        self._ends_s = math.inf

    def _hush(self, now_s: float) -> None:
        if self._transport:
            self._transport.pause(now_s)
        self._transport = self._awaited = None

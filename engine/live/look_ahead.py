"""Play through after a fixed delay, which lets the style see what comes next."""

import heapq
import itertools
import math
from collections import deque
from dataclasses import dataclass

from ..realtime.hands import Hands, Outbox, release, strike
from ..realtime.snapshot import LiveNote
from .questions import Advice, Question, Shading

CONTEXT_NOTES = 96  # the style is shown this many notes that have left, besides those to come
SHORTEST_NOTE_S = 0.03


def most_shift_s(delay_s: float) -> float:
    """A stream cannot fall behind for good, so its rubato is give and take."""
    return min(0.06, delay_s / 4)


@dataclass
class _Note:
    played: LiveNote
    shading: Shading  # from the past alone, until the style has had its say
    due_s: float | None = None


class LookAhead:
    def __init__(self, outbox: Outbox, delay_s: float) -> None:
        self._hands, self.delay_s = Hands(outbox), delay_s
        self._open: deque[_Note] = deque()  # still open to advice
        self._fixed: deque[_Note] = deque(maxlen=CONTEXT_NOTES)
        self._down: dict[tuple[int, int], _Note] = {}  # at the input
        self._sounding: dict[tuple[int, int], _Note | None] = {}  # at the output
        self._struck_s: dict[tuple[int, int], float] = {}
        self._due: list[tuple[float, int, bytes, _Note | None]] = []
        self._turn = itertools.count()
        self._ask_s = 0.0

    @property
    def next_due_s(self) -> float:
        due_s = self._due[0][0] if self._due else math.inf
        return min(due_s, self._fixing_s(self._open[0]), self._ask_s) if self._open else due_s

    def note_on(self, note: LiveNote) -> None:
        self.note_off(note.onset_s, note.channel, note.pitch)
        if not self._open:
            self._ask_s = note.onset_s + self.delay_s / 2
        self._open.append(_Note(note, Shading(note.heard_velocity)))
        self._down[note.channel, note.pitch] = self._open[-1]

    def note_off(self, now_s: float, channel: int, pitch: int) -> None:
        if note := self._down.pop((channel, pitch), None):
            note.played = note.played._replace(release_s=now_s)
            self._plan_release(note, now_s)

    def send(self, now_s: float, message: bytes) -> None:
        """Anything but a note."""
        self._push(now_s + self.delay_s, message, None)

    def take(self, advice: Advice) -> None:
        for note in self._open:
            note.shading = advice.notes.get(note.played.number, note.shading)

    def step(self, now_s: float) -> Question | None:
        while self._open and self._fixing_s(self._open[0]) <= now_s:
            self._fix(self._open.popleft(), now_s)
        while self._due and self._due[0][0] <= now_s:
            self._play(*heapq.heappop(self._due))
        if not self._open or now_s < self._ask_s:
            return None
        self._ask_s = now_s + max(self.delay_s / 4, 0.05)
        return Question(tuple(note.played for note in (*self._fixed, *self._open)), now_s, False)

    def let_go(self, now_s: float) -> None:
        for pending in self._open, self._down, self._sounding, self._struck_s, self._due:
            pending.clear()
        self._hands.let_go(now_s)

    def _fixing_s(self, note: _Note) -> float:
        return note.played.onset_s + self.delay_s - most_shift_s(self.delay_s)

    def _fix(self, note: _Note, now_s: float) -> None:
        key = note.played.channel, note.played.pitch
        due_s = note.played.onset_s + self.delay_s + note.shading.offset_s
        note.due_s = self._struck_s[key] = max(due_s, self._struck_s.get(key, due_s))
        self._push(note.due_s, strike(*key, note.shading.velocity), note)
        self._fixed.append(note)
        self._plan_release(note, now_s)

    def _plan_release(self, note: _Note, now_s: float) -> None:
        played = note.played
        if note.due_s is not None and played.release_s is not None:
            held_s = played.release_s - played.onset_s
            held_s = max(held_s * note.shading.length, min(held_s, SHORTEST_NOTE_S))
            self._push(max(note.due_s + held_s, now_s), release(played.channel, played.pitch), note)

    def _push(self, due_s: float, message: bytes, note: _Note | None) -> None:
        heapq.heappush(self._due, (due_s, next(self._turn), message, note))

    def _play(self, due_s: float, _: int, message: bytes, note: _Note | None) -> None:
        if note:
            key = note.played.channel, note.played.pitch
            sounding = self._sounding.get(key)
            is_release = message == release(*key)
            if is_release and sounding is not note:  # the key's next strike has ended it
                return
            if sounding and not is_release:
                self._hands.send(due_s, release(*key))
            self._sounding[key] = None if is_release else note
        self._hands.send(due_s, message)

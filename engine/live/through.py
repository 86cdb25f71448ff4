"""Play through: every message leaves at once, but a release may linger."""

import math

from ...score.events import SOSTENUTO, SUSTAIN
from ..realtime.hands import Hands, Outbox, is_control, is_release, is_strike


class Through:
    def __init__(self, outbox: Outbox) -> None:
        self._hands = Hands(outbox)
        self._lingering: dict[tuple[int, int], tuple[float, bytes]] = {}  # by channel and pitch
        self.next_due_s = math.inf

    def send(self, now_s: float, message: bytes, linger_s: float = 0.0) -> None:
        if self._lingering:
            if is_control(message, SUSTAIN, SOSTENUTO):  # it must not catch a key that is up
                self._end(list(self._lingering), now_s)
            elif is_strike(message) or is_release(message):
                self._end([(message[0] & 0x0F, message[1])], now_s)
        if linger_s:
            self._lingering[message[0] & 0x0F, message[1]] = now_s + linger_s, message
            self.next_due_s = min(self.next_due_s, now_s + linger_s)
        else:
            self._hands.send(now_s, message)

    def step(self, now_s: float) -> None:
        if self.next_due_s <= now_s:
            self._end([key for key, each in self._lingering.items() if each[0] <= now_s], now_s)

    def let_go(self, now_s: float) -> None:
        self._end(list(self._lingering), now_s)
        self._hands.let_go(now_s)

    def _end(self, keys: list[tuple[int, int]], now_s: float) -> None:
        for key in keys:
            if lingering := self._lingering.pop(key, None):
                self._hands.send(min(lingering[0], now_s), lingering[1])
        self.next_due_s = min((due_s for due_s, _ in self._lingering.values()), default=math.inf)

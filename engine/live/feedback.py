"""Our own messages, coming back through the input."""

from collections import deque

from ..realtime.hands import is_release, is_strike

ROUND_TRIP_S = 0.05  # longer than any cable's, shorter than any finger's
# Where the ports' names do not give a loop away, a key that comes back this often unreleased does.
PROOF = 5


class Feedback:
    def __init__(self, same_device: bool = False) -> None:
        self.is_loop = same_device
        self._echoes = same_device  # presumed, until a message of ours fails to come back
        self._is_proven = False
        self._sent: deque[bytes] = deque()
        self._sent_s: deque[float] = deque()
        self._returns: dict[tuple[int, int], int] = {}  # by channel and pitch

    def sent(self, now_s: float, message: bytes) -> None:
        self._forget(now_s)
        self._sent.append(message)
        self._sent_s.append(now_s)

    def is_echo(self, now_s: float, message: bytes) -> bool:
        """In a loop, each message that we sent excuses one that arrives."""
        self._forget(now_s)
        came_back = message in self._sent
        if is_release(message):
            self._returns.pop((message[0] & 0x0F, message[1]), None)
        elif came_back and is_strike(message):
            key = message[0] & 0x0F, message[1]
            self._returns[key] = self._returns.get(key, 0) + 1
            if self._returns[key] >= PROOF:
                self.is_loop = self._echoes = self._is_proven = True
        if came_back:
            place = self._sent.index(message)
            del self._sent[place], self._sent_s[place]
        return came_back and self._echoes

    def _forget(self, now_s: float) -> None:
        while self._sent_s and self._sent_s[0] < now_s - ROUND_TRIP_S:
            self._sent.popleft()
            self._sent_s.popleft()
            self._echoes = self._is_proven

"""The missing voice, sung along with the three that are played."""

import math
from collections.abc import Collection
from typing import Protocol

from ...models.touch.features import CHORD_S
from ..realtime.hands import Hands, Outbox, release, strike
from ..realtime.snapshot import LiveNote


class Follower(Protocol):
    def hear(self, time_s: float, pitches_down: tuple[int, ...]) -> int | None: ...


class FourthVoice:
    def __init__(self, outbox: Outbox, follower: Follower) -> None:
        self._hands, self._follower = Hands(outbox), follower
        self._struck = 0
        self.next_due_s = math.inf

    def keys_moved(self, now_s: float, is_strike: bool) -> None:
        """The answer waits for the rest of the chord."""
        self._struck += is_strike
        self.next_due_s = min(self.next_due_s, now_s + CHORD_S)

    def step(self, now_s: float, down: Collection[LiveNote]) -> None:
        if now_s < self.next_due_s:
            return
        pitches = tuple(sorted({note.pitch for note in down}))
        pitch = self._follower.hear(now_s, pitches)
        is_new_chord, self._struck, self.next_due_s = self._struck >= 3, 0, math.inf
        held = next(iter(self._hands.keys), None)
        if held and (held[1] != pitch or is_new_chord):
            if held[1] in pitches:  # the player has taken that key over, and will release it
                self._hands.keys.clear()
            else:
                self._hands.send(now_s, release(*held))
        if down and pitch is not None and pitch not in pitches and not self._hands.keys:
            velocity = round(sum(note.heard_velocity for note in down) / len(down))
            self._hands.send(now_s, strike(max(down).channel, pitch, velocity))

    def let_go(self, now_s: float) -> None:
        self._struck, self.next_due_s = 0, math.inf
        self._hands.let_go(now_s)

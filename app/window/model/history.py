"""Undo and redo. Set-ups are immutable, so the history is simply the set-ups that there were."""

from collections import deque
from typing import NamedTuple

from ....engine.setups import Setup

MOST_STEPS = 1000


class Step(NamedTuple):
    name: str
    setup: Setup  # the one that taking this step returns to


class History:
    def __init__(self, setup: Setup) -> None:
        self.present = setup
        self.past: deque[Step] = deque(maxlen=MOST_STEPS)
        self.future: list[Step] = []
        self._gesture: object = None

    def add(self, name: str, setup: Setup, gesture: object = None) -> None:
        if gesture is None or gesture != self._gesture:
            self.past.append(Step(name, self.present))
        self.present, self._gesture = setup, gesture
        self.future.clear()

    def undo(self) -> None:
        if self.past:
            self.future.append(self._take(self.past.pop()))

    def redo(self) -> None:
        if self.future:
            self.past.append(self._take(self.future.pop()))

    def withdraw(self, setup: Setup) -> None:
        """Put this in the place of a present that turned out to be impossible."""
        self.present, self._gesture = setup, None
        if self.past and self.past[-1].setup == setup:
            self.past.pop()

    def _take(self, step: Step) -> Step:
        back = Step(step.name, self.present)
        self.present, self._gesture = step.setup, None
        return back

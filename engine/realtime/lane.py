"""Slow work, done beside the thread that plays."""

import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")


class Lane:
    """One job at a time. A job that is still waiting when another comes is dropped.

    Only the playing thread calls this, and it also runs each `then`, from its own inbox.
    """

    def __init__(self, inbox: SimpleQueue[Any], failed: Callable[[Exception], None]) -> None:
        self._inbox, self._failed = inbox, failed
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Callable[[Any], None]]] = SimpleQueue()
        self._waiting: tuple[Callable[[], Any], Callable[[Any], None]] | None = None
        self.busy = False
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, job: Callable[[], Result], then: Callable[[Result], None]) -> None:
        if self.busy:
            self._waiting = job, then
        else:
            self.busy = True
            self._jobs.put((job, then))

    def _work(self) -> None:
        while True:
            job, then = self._jobs.get()
            try:
                self._inbox.put(partial(self._finish, then, job()))
            except Exception as error:
                self._inbox.put(partial(self._finish, self._failed, error))
            del job, then  # they may hold a large piece

    def _finish(self, then: Callable[[Any], None], result: Any) -> None:
        waiting, self._waiting, self.busy = self._waiting, None, False
        if waiting:
            self.submit(*waiting)
        then(result)

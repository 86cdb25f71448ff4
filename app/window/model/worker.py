"""Long jobs, off the window's thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

Result = TypeVar("Result")
Progress = Callable[[float], None]


class Cancelled(Exception):
    pass


@dataclass(eq=False)
class Job:
    title: str
    done: Callable[[Any], object]
    fraction: float | None = None  # until the work reports some
    is_cancelled: bool = False

    def progress(self, fraction: float) -> None:
        """Called by the work, on its thread. This is where a cancelled job stops."""
        if self.is_cancelled:
            raise Cancelled
        self.fraction = fraction


class Worker(QObject):
    """Runs jobs one at a time and in order. `done` and the signals come on the window's thread."""

    changed = Signal()
    failed = Signal(object)
    _finished = Signal(object, object, object)  # the job, its result and its error

    def __init__(self) -> None:
        super().__init__()
        self.jobs: list[Job] = []
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._finished.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    def run(
        self, title: str, work: Callable[[Progress], Result], done: Callable[[Result], object]
    ) -> None:
        job = Job(title, done)
        self.jobs.append(job)
        self._thread.submit(self._work, job, work)
        self.changed.emit()

    def cancel(self, *, only_first: bool = False) -> None:
        """Work that cannot be interrupted runs to its end, and its result is dropped."""
        for job in self.jobs[:1] if only_first else self.jobs:
            job.is_cancelled = True
        self.jobs = [job for job in self.jobs if not job.is_cancelled]
        self.changed.emit()

    def close(self) -> None:
        self.cancel()
        self._thread.shutdown()

    def _work(self, job: Job, work: Callable[[Progress], object]) -> None:
        try:
            if not job.is_cancelled:
                self._finished.emit(job, work(job.progress), None)
        except Exception as error:
            self._finished.emit(job, None, error)

    def _finish(self, job: Job, result: object, error: Exception | None) -> None:
        if job.is_cancelled:
            return
        self.jobs.remove(job)
        if error is None:
            job.done(result)
        else:
            self.failed.emit(error)
        self.changed.emit()

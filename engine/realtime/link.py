"""The pipes between the engine and its client. Both ends are ours, so values cross as pickles."""

import pickle
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from types import SimpleNamespace
from typing import IO, Any

from .commands import Command
from .snapshot import Hearing, Snapshot

ATTEMPTS = 20
SERVER_DIED = 3  # the engine's exit status when it needs a fresh start for that reason


@dataclass(frozen=True)
class Quit(Command):
    ring_s: float = 0.0  # for the synthesizer's last notes to die away


@dataclass(frozen=True)
class Flush(Command):
    """Write out the recording before reporting this as done."""


@dataclass(frozen=True)
class Report:
    snapshot: Snapshot  # with only the live notes and notices that are new or changed
    hearing: Hearing | None
    done: int  # commands carried out


def arrivals(pipe: IO[bytes]) -> Iterator[Any]:
    """Blocks for each value, and ends when the other side has gone."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


class Sender:
    """Writes from a thread of its own, so that neither side ever waits for the other."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self._values = pipe, SimpleQueue[Any]()
        self._thread = threading.Thread(target=self._write, daemon=True)
        self._thread.start()

    @property
    def backlog(self) -> int:
        return self._values.qsize()

    def send(self, value: object) -> None:
        self._values.put(value)

    def close(self, timeout_s: float) -> None:
        self._values.put(None)
        self._thread.join(timeout_s)

    def _write(self) -> None:
        with suppress(OSError), self._pipe:
            for value in iter(self._values.get, None):
                self._pipe.writelines(_pickled(value))
                self._pipe.flush()


def _pickled(value: object, attempts: int = ATTEMPTS) -> list[bytes]:
    """In parts, so that no large array is copied."""
    parts: list[bytes] = []
    try:
        pickle.dump(value, SimpleNamespace(write=parts.append), pickle.HIGHEST_PROTOCOL)
    except RuntimeError:  # another thread filled in a score's cached property meanwhile
        if not attempts:
            raise
        return _pickled(value, attempts - 1)
    return parts

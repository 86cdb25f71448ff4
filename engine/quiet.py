"""Keeping the chatter of C libraries off the terminal."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

STDERR = 2

_lock = threading.Lock()
_hidden: list[int] = []  # what standard error was before each use that is still under way


@contextmanager
def quiet_libraries() -> Iterator[None]:
    """ALSA and JACK print lines for every device that they fail to open; we say it in one.

    Uses in different threads may overlap: the last to end brings the terminal back.
    """
    with _lock, Path(os.devnull).open("wb") as nowhere:
        _hidden.append(os.dup(STDERR))
        os.dup2(nowhere.fileno(), STDERR)
    try:
        yield
    finally:
        with _lock:
            before = _hidden.pop()
            os.dup2(before, STDERR)
            os.close(before)

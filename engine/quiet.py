"""Keeping the chatter of C libraries off the terminal."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

STDERR = 2


@contextmanager
def quiet_libraries() -> Iterator[None]:
    """ALSA and JACK print lines for every device that they fail to open; we say it in one."""
    with Path(os.devnull).open("wb") as nowhere:
        terminal = os.dup(STDERR)
        os.dup2(nowhere.fileno(), STDERR)
        try:
            yield
        finally:
            os.dup2(terminal, STDERR)
            os.close(terminal)

"""Keys typed at the terminal, each as it is pressed."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Thread

STDIN = 0


@contextmanager
def on_any_key(act: Callable[[], None]) -> Iterator[None]:
    def listen() -> None:
        with suppress(OSError):
            while _next_key():
                act()

    with ExitStack() as stack:
        if sys.platform != "win32" and os.isatty(STDIN) and _is_in_front():
            import termios
            import tty

            stack.callback(termios.tcsetattr, STDIN, termios.TCSAFLUSH, termios.tcgetattr(STDIN))
            tty.setcbreak(STDIN)
        elif sys.platform != "win32" and os.isatty(STDIN):
            yield  # a job in the background is stopped if it reads the terminal
            return
        Thread(target=listen, daemon=True).start()
        yield


def _is_in_front() -> bool:
    with suppress(OSError):
        return sys.platform == "win32" or os.tcgetpgrp(STDIN) == os.getpgrp()
    return True  # it is not the terminal that controls us


def _next_key() -> bytes:
    if sys.platform == "win32" and os.isatty(STDIN):
        import msvcrt

        while not msvcrt.kbhit():  # a waiting `getch` would swallow Ctrl-C
            time.sleep(0.002)
        return msvcrt.getch()
    return os.read(STDIN, 256)

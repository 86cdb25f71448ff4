"""How numba is set up, and a word to the user while it works."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba.core import event


def compile_lazily(function: Callable[..., Any], fastmath: bool = False) -> Any:
    return numba.njit(cache=True, nogil=True, fastmath=fastmath, error_model="numpy")(function)


@cache
def _say_once() -> None:
    logging.getLogger(__name__).info("compiling for this computer; the next run will be quick")


class _Announcer(event.Listener):  # type: ignore[misc]
    """numba calls this only for a loop that is not in its cache."""

    def on_start(self, _: object) -> None:
        _say_once()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _Announcer())

"""The process of the `agogic` command, which `python -m agogic.app` also starts."""

import gc
import io
import logging
import os
import sys

from .cli import REFUSED, main


def start() -> int:
    # Our matrices are small: a pool of threads would only spin, on the cores that play.
    for pool in "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
        os.environ.setdefault(pool, "1")
    # Searching numba's many objects for garbage, as they load and again at the end, would take a
    # quarter of a short command's time.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot take every name
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.stderr and sys.stderr.isatty():  # a script is told only what went wrong
        logging.basicConfig(format="agogic: %(message)s")
        logging.getLogger("agogic").setLevel(logging.INFO)
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = REFUSED
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(start())

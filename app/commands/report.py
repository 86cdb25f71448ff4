"""Lines for the user's terminal."""

import sys


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)


def report(line: str) -> None:
    """On standard error, so that standard output holds only results."""
    if line:
        print(f"agogic: {printable(line)}", file=sys.stderr, flush=True)

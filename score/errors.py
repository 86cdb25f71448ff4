"""The error that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """Something that was asked cannot be done. The message is one line and names the cause."""


@contextmanager
def naming(subject: object) -> Iterator[None]:
    """Put the name of the file or setting at hand before any refusal."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{subject}: {refusal}") from refusal

"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from .errors import Refusal


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a path to write to. What is written there takes the place of `path` on success."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".agogic-{token_hex(6)}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(target)
    except OSError as error:
        raise Refusal(f"{path}: cannot be written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()

"""What the window has to tell the user, in plain words."""

import traceback
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ....score.errors import Refusal


def sentence(line: str) -> str:
    """A refusal's line with a capital and a full stop. A file's name keeps its own case."""
    begun = line[:1].upper() + line[1:] if line.partition(" ")[0].isalpha() else line
    return begun if begun.endswith((".", "?")) else f"{begun}."


class Offer(NamedTuple):
    text: str
    accept: Callable[[], object]


class Notice(NamedTuple):
    text: str
    is_trouble: bool = False
    offers: tuple[Offer, ...] = ()


class Notices(QObject):
    """Trouble stays until it is dismissed; newer notices only cover it."""

    changed = Signal()
    MOST = 8

    def __init__(self) -> None:
        super().__init__()
        self._stack: list[Notice] = []

    @property
    def top(self) -> Notice | None:
        return self._stack[-1] if self._stack else None

    def say(self, text: str, *offers: Offer) -> None:
        self._post(Notice(sentence(text), offers=offers))

    def warn(self, text: str, *offers: Offer) -> None:
        self._post(Notice(sentence(text), is_trouble=True, offers=offers))

    def report(self, error: BaseException) -> None:
        if isinstance(error, Refusal):
            self.warn(str(error))
        elif isinstance(error, MemoryError):
            self.warn("There is not enough memory for that.")
        else:
            traceback.print_exception(error)
            self.warn(f"Something went wrong in Agogic: {type(error).__name__}: {error}")

    def dismiss(self) -> None:
        del self._stack[-1:]
        self.changed.emit()

    def _post(self, notice: Notice) -> None:
        kept = [each for each in self._stack if each.is_trouble and each.text != notice.text]
        self._stack = [*kept, notice][-self.MOST :]
        self.changed.emit()

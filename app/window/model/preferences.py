"""The settings in force, saved whenever they change."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from ....score.errors import Refusal
from ...settings import Settings, read_settings, write_settings
from .notices import Notices


class Preferences(QObject):
    """Only what was changed here is written, as another window or an editor may have the file."""

    changed = Signal()

    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self._notices = notices
        self._has_warned = False
        self._unwritten: dict[str, Any] = {}
        self.now = self._read() or Settings()

    def change(self, **changes: Any) -> None:
        before, self.now = self.now, replace(self.now, **changes)
        if self.now != before:
            self._unwritten |= changes
            self.changed.emit()
            self._write()

    def add_recent(self, path: Path) -> None:
        kept = self.now
        if "recent" not in self._unwritten:
            with suppress(Refusal):
                kept = read_settings()
        self.change(recent=kept.with_recent(path))

    def _read(self) -> Settings | None:
        try:
            return read_settings()
        except Refusal as refusal:
            self._warn(f"{refusal}. Settings are not remembered until you mend or delete it.")
            return None

    def _write(self) -> None:
        if kept := self._read():
            try:
                write_settings(replace(kept, **self._unwritten))
            except Refusal as refusal:
                self._warn(str(refusal))
            else:
                self._unwritten, self._has_warned = {}, False

    def _warn(self, text: str) -> None:
        if not self._has_warned:
            self._notices.warn(text)
        self._has_warned = True

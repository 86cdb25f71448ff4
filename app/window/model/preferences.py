"""The settings in force, saved whenever they change."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ....score.errors import Refusal
from ...settings import Settings, read_settings, write_settings
from .notices import Notices


class Preferences(QObject):
    changed = Signal()

    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self._notices = notices
        self._has_warned = False
        try:
            self.now, self._is_damaged = read_settings(), False
        except Refusal as refusal:
            self.now, self._is_damaged = Settings(), True
            notices.warn(f"{refusal}. Settings are not remembered until you mend or delete it.")

    def change(self, **changes: Any) -> None:
        before, self.now = self.now, replace(self.now, **changes)
        if self.now == before:
            return
        self.changed.emit()
        try:
            if not self._is_damaged:
                write_settings(self.now)
        except Refusal as refusal:
            if not self._has_warned:
                self._notices.report(refusal)
            self._has_warned = True

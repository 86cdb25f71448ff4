"""A page of the drawer. It does no work while it is out of sight."""

from typing import ClassVar

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ..model.desk import Desk
from ..widgets.layout import Item, column

REFRESH_MS = 40  # changes within this time are shown together, after the stage has been drawn


class Panel(QWidget):
    about: ClassVar[str]

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self._timer = QTimer(self, singleShot=True, interval=REFRESH_MS)
        self._timer.timeout.connect(self.refresh)

    def refresh(self) -> None:
        raise NotImplementedError

    def fill(self, *items: Item) -> None:
        self.setLayout(column(*items, None, margins=(14, 4), spacing=7))

    def watch(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self._refresh_soon)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _refresh_soon(self) -> None:
        if self.isVisible() and not self._timer.isActive():
            self._timer.start()

"""A drop-down list of values under readable names."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate

from .layout import tip

WIDEST_LIST = 600
Value = TypeVar("Value")


class Choice(QComboBox, Generic[Value]):
    """`chosen` hears only what the user picks, never what `show_value` sets."""

    def __init__(
        self, name: str, names: Mapping[Value, str], chosen: Callable[[Value], object] | None = None
    ) -> None:
        super().__init__()
        self._names: dict[Value, str] = {}
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or it would eat the computer keyboard
        if not names:  # they will be the user's, and of any length
            self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.setMinimumContentsLength(9)
        self.setMaxVisibleItems(26)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores style sheets
        self.offer(names)
        if chosen is not None:
            self.activated.connect(lambda: chosen(self.value))

    @property
    def value(self) -> Value:
        return list(self._names)[self.currentIndex()]

    def offer(self, names: Mapping[Value, str], about: Mapping[Value, str] | None = None) -> None:
        if list(names.items()) == list(self._names.items()):
            return
        self._names = dict(names)
        self.clear()
        self.addItems(list(names.values()))
        for index, value in enumerate(names):
            self.setItemData(index, tip((about or names)[value]), Qt.ItemDataRole.ToolTipRole)

    def show_value(self, value: Value) -> None:
        self.setCurrentIndex(list(self._names).index(value) if value in self._names else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, WIDEST_LIST))
        super().showPopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isalpha():
            event.ignore()  # the letters are a piano; only an open list is searched by them
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change what it passes over

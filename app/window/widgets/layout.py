"""Short ways to put ordinary widgets together, each with its accessible name."""

import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from ..theme import font

Box = TypeVar("Box", bound=QBoxLayout)
Widget = TypeVar("Widget", bound=QWidget)
Button = TypeVar("Button", bound=QAbstractButton)
Item = QWidget | QLayout | int | None  # a number is a gap in pixels, and None takes up the slack


def row(*items: Item, margins: tuple[int, int] = (0, 0), spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margins, spacing)


def column(*items: Item, margins: tuple[int, int] = (0, 0), spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margins, spacing)


def _filled(box: Box, items: tuple[Item, ...], margins: tuple[int, int], spacing: int) -> Box:
    box.setContentsMargins(*margins, *margins)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def form(fields: Mapping[str, QWidget]) -> QFormLayout:
    made = QFormLayout()
    made.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields.items():
        title = label(name, role="dim")
        title.setContentsMargins(0, 3, 0, 0)  # level with the text in a drop-down list
        made.addRow(title, field)
    return made


def named(widget: Widget, name: str) -> Widget:
    widget.setAccessibleName(name)
    return widget


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def label(text: str = "", scale: float = 1.0, *, bold: bool = False, role: str = "") -> QLabel:
    """Always plain text, because titles and track names may look like markup."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    made.setFont(font(scale, bold=bold))
    made.setProperty("role", role)
    return made


def heading(text: str) -> QLabel:
    made = label(text, 1.05, bold=True)
    made.setContentsMargins(0, 10, 0, 0)
    return made


def caption(text: str = "") -> QLabel:
    made = label(text, 0.92, role="dim")
    made.setWordWrap(True)
    return made


def tip(text: str) -> str:
    """A tool tip that wraps, and that shows markup in the text as text."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def hairline(*, upright: bool = False) -> QFrame:
    line = QFrame()
    line.setProperty("role", "rule")
    (line.setFixedWidth if upright else line.setFixedHeight)(1)
    return line


def button(text: str, clicked: Callable[[], object], about: str = "") -> QPushButton:
    made = quiet(QPushButton(text), about)
    made.clicked.connect(lambda: clicked())
    return made


def switch(text: str, switched: Callable[[bool], object], about: str = "") -> QCheckBox:
    made = quiet(QCheckBox(text), about)
    made.clicked.connect(lambda: switched(made.isChecked()))
    return made


def quiet(made: Button, about: str = "") -> Button:
    """Only Tab gives it the focus, so that after a click the space bar still means Play."""
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setToolTip(tip(about))
    made.setAccessibleDescription(about)
    return made


class Lines(QLabel):
    """Sentences, each a paragraph of its own."""

    def __init__(self, when_empty: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._when_empty = when_empty
        self.setFont(font(0.92))
        self.setProperty("role", "dim")

    def show_lines(self, lines: list[str]) -> None:
        escaped = map(html.escape, lines or [self._when_empty])
        self.setText("".join(f'<p style="margin: 4px 0">{line}</p>' for line in escaped))


class Elided(QLabel):
    """One line of plain text that gives way, with an ellipsis, when there is no room."""

    def __init__(self, text: str = "", scale: float = 1.0, *, bold: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setFont(font(scale, bold=bold))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMinimumWidth(40)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)

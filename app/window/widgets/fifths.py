"""The circle of fifths: major keys outside and their relative minors inside."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ....models.listening.listener import KEYS, Heard
from ....models.listening.names import chord_name, key_name, roman_numeral, tonic_name
from ..theme import font, theme, tint

RINGS = ((104.0, 20.0), (66.0, 15.0))  # for major and minor: the radius of the ring, and of a key


class CircleOfFifths(QWidget):
    """A key glows with its probability, and the chord stands in the middle."""

    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(accessibleName="Circle of fifths")
        self._heard: Heard | None = None
        self._locked: int | None = None
        self.setFixedHeight(2 * round(sum(RINGS[0])) + 6)
        self.setToolTip("Click a key to lock it, and again to unlock it")

    def show_heard(self, heard: Heard | None, locked: int | None) -> None:
        self._heard, self._locked = heard, locked
        self.setAccessibleDescription(key_name(heard.key) if heard else "")
        self.update()

    def box_of(self, key: int) -> QRectF:
        ring, radius = RINGS[key // 12]
        angle = math.tau / 12 * 7 * (key + 3 * (key // 12))
        centre = QRectF(self.rect()).center() + QPointF(math.sin(angle), -math.cos(angle)) * ring
        return QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        under = [key for key in range(KEYS) if self.box_of(key).contains(event.position())]
        if under and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(under[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, heard, centre = theme(), self._heard, Qt.AlignmentFlag.AlignCenter
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for key in range(KEYS):
                glow = min(float(heard.key_probabilities[key]), 1.0) ** 0.5 if heard else 0.0
                is_locked = key == self._locked
                painter.setPen(QPen(QColor(colours.text), 2.5) if is_locked else Qt.PenStyle.NoPen)
                for fill in (QColor(colours.raised), tint(colours.accent, glow)):
                    painter.setBrush(fill)
                    painter.drawEllipse(self.box_of(key))
                painter.setPen(QColor(colours.on_accent if glow > 0.6 else colours.text))
                painter.setFont(
                    font(1.1 if key < 12 else 0.92, bold=bool(heard and heard.key == key))
                )
                name = tonic_name(key)
                painter.drawText(self.box_of(key), centre, name if key < 12 else name.lower())
            if heard:
                chord = (heard.chord_root, heard.chord_quality, heard.key)
                painter.setPen(QColor(colours.text))
                painter.setFont(font(2.0, bold=True))
                painter.drawText(self.rect().translated(0, -8), centre, chord_name(*chord))
                painter.setPen(QColor(colours.dim))
                painter.setFont(font(1.1))
                painter.drawText(self.rect().translated(0, 18), centre, roman_numeral(*chord))

"""Valence from left to right and activity from bottom to top, with a mood in each corner."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QRadialGradient,
)
from PySide6.QtWidgets import QWidget

from ..theme import font, theme, tint
from .fader import RESET_KEYS

Align = Qt.AlignmentFlag
CORNERS = {
    "Angry": Align.AlignLeft | Align.AlignTop,
    "Happy": Align.AlignRight | Align.AlignTop,
    "Sad": Align.AlignLeft | Align.AlignBottom,
    "Tender": Align.AlignRight | Align.AlignBottom,
}
ARROWS: dict[int, tuple[float, float]] = {
    Qt.Key.Key_Left: (-0.1, 0.0),
    Qt.Key.Key_Right: (0.1, 0.0),
    Qt.Key.Key_Up: (0.0, 0.1),
    Qt.Key.Key_Down: (0.0, -0.1),
}


class MoodPad(QWidget):
    moved = Signal(float, float)  # valence, activity

    def __init__(self) -> None:
        super().__init__()
        self.valence = self.activity = 0.0
        self.setAccessibleName("Mood")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedHeight(168)

    def show_value(self, valence: float, activity: float) -> None:
        self.valence, self.activity = valence, activity
        self.setAccessibleDescription(f"Valence {valence:.1f}, activity {activity:.1f}")
        self.update()

    def _move(self, valence: float, activity: float) -> None:
        self.show_value(*(round(min(max(axis, -1.0), 1.0), 2) for axis in (valence, activity)))
        self.moved.emit(self.valence, self.activity)

    def _reach(self) -> QPointF:
        return QPointF(self.width() / 2 - 12, self.height() / 2 - 12)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            offset, reach = event.position() - QRectF(self.rect()).center(), self._reach()
            self._move(offset.x() / reach.x(), -offset.y() / reach.y())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._move(0.0, 0.0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(event.key()):
            self._move(self.valence + step[0], self.activity + step[1])
        elif event.key() in RESET_KEYS:
            self._move(0.0, 0.0)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, box, reach = theme(), QRectF(self.rect()), self._reach()
        centre = box.center()
        puck = centre + QPointF(self.valence * reach.x(), -self.activity * reach.y())
        glow = QRadialGradient(puck, 90)
        glow.setStops([(0.0, tint(colours.accent, 0.3)), (1.0, tint(colours.accent, 0.0))])
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.accent if self.hasFocus() else colours.line))
            for fill in (QColor(colours.stage), glow):
                painter.setBrush(fill)
                painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            painter.setPen(QColor(colours.line))
            for arm in (QPointF(reach.x(), 0), QPointF(0, reach.y())):
                painter.drawLine(centre - arm, centre + arm)
            painter.setFont(font(0.95))
            painter.setPen(QColor(colours.dim))
            for mood, corner in CORNERS.items():
                painter.drawText(box.adjusted(24, 10, -24, -10), corner, mood)
            painter.setPen(QPen(QColor(colours.stage), 2))
            painter.setBrush(QColor(colours.accent))
            painter.drawEllipse(puck, 9, 9)

"""The one large control: how much expression."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from ....engine.controls import RANGES, TYPICAL_K
from ..theme import font, theme
from .fader import Fader

LANDMARKS = {0: "written", 1: "cool", 5: "pianist", 9: "romantic"}
TRACK_Y = 20.0


class KSlider(Fader):
    margin, thickness, knob = 36.0, 8.0, 12.0

    def __init__(self) -> None:
        super().__init__("K, the amount of expression", RANGES["k"], TYPICAL_K)
        self.setSingleStep(10)
        self.setPageStep(100)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(420)

    def sizeHint(self) -> QSize:
        return QSize(640, round(TRACK_Y) + 14 + 2 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        with QPainter(self) as painter:
            self.paint_track(painter, TRACK_Y, filled_from=0.0)
            painter.setFont(font(0.92))
            for k in range(10):
                x = self.x_of(k)
                painter.setPen(QColor(colours.text if abs(k - self.amount) < 0.5 else colours.dim))
                if k in LANDMARKS:
                    box = QRectF(x - 50, TRACK_Y + 13, 100, self.height())
                    painter.drawText(box, Qt.AlignmentFlag.AlignHCenter, f"{k}\n{LANDMARKS[k]}")
                else:
                    painter.drawLine(QPointF(x, TRACK_Y + 18), QPointF(x, TRACK_Y + 21))

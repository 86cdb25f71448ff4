"""One of the papers' self-organised maps, with its units lit by what was just heard."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ....score.arrays import Floats
from ..theme import font, theme, tint

MARGIN = 22


class MapView(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Map")
        self._units: list[tuple[float, float, str, float]] = []
        self.setFixedHeight(290)

    def show_units(self, x: Floats, y: Floats, labels: Sequence[str], activation: Floats) -> None:
        """Places and activations are from 0 to 1."""
        self._units = list(zip(x.tolist(), y.tolist(), labels, activation.tolist(), strict=True))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, side = theme(), min(self.width(), self.height()) - 2 * MARGIN
        corner = QRectF(self.rect()).center() - QPointF(side, side) / 2
        radius = min(0.5 * side / max(len(self._units), 1) ** 0.5, 16.0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for x, y, _, activation in self._units:
                for fill in (QColor(colours.raised), tint(colours.accent, activation)):
                    painter.setBrush(fill)
                    painter.drawEllipse(corner + QPointF(x, y) * side, radius, radius)
            painter.setFont(font(0.82))
            for x, y, name, activation in self._units:
                painter.setPen(QColor(colours.on_accent if activation > 0.6 else colours.text))
                box = QRectF(-30, -10, 60, 20).translated(corner + QPointF(x, y) * side)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)

"""The degree of the tune's note, large enough for the back of a room."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ...models.listening.names import degree_name, key_name, note_name
from .model.desk import Desk
from .theme import DARK, font, theme, tint

SCALES = ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10))


class Classroom(QWidget):
    """The scale as seven tiles. A note outside it takes over the tile of its letter."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(accessibleName="Degrees")
        self._desk = desk
        self.setMinimumHeight(90)
        for signal in (desk.present.changed, desk.preferences.changed):
            signal.connect(self.refresh)

    def sizeHint(self) -> QSize:
        return QSize(600, 150)

    def refresh(self) -> None:
        self.setVisible(self._desk.preferences.now.classroom)
        self.update()

    def tiles(self) -> list[tuple[str, str, bool]]:
        """Each degree's name, its note's name, and whether it sounds."""
        moment, system = self._desk.present.moment, self._desk.preferences.now.degree_system
        key = moment.heard.key if moment else 0
        pitches = [key + step for step in SCALES[key // 12]]
        lit = None
        if moment and moment.pitches:
            lit = int(degree_name(moment.pitches[0], key)[-1]) - 1
            pitches[lit] = moment.pitches[0]
        return [
            (degree_name(p, key, system), note_name(p, key), i == lit)
            for i, p in enumerate(pitches)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, moment = theme(), self._desk.present.moment
        width, centre = (self.width() - 16) / 8, Qt.AlignmentFlag.AlignCenter
        large = font(bold=True)
        large.setPixelSize(round(min(0.42 * width, 0.48 * self.height())))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(colours.stage))
            painter.setFont(font(2.2, bold=True))
            painter.setPen(QColor(colours.text))
            key = key_name(moment.heard.key).replace(" ", "\n") if moment else ""
            painter.drawText(QRectF(0, 0, width + 8, self.height()), centre, key)
            for i, (degree, note, is_lit) in enumerate(self.tiles()):
                box = QRectF(8 + (i + 1) * width, 12, width - 8, self.height() - 24)
                painter.setPen(QPen(tint(colours.categories[i], 0.7), 2))
                painter.setBrush(tint(colours.categories[i], 1.0 if is_lit else 0.08))
                painter.drawRoundedRect(box, 12, 12)
                painter.setPen(QColor(DARK.black_row if is_lit else colours.dim))
                painter.setFont(large)
                painter.drawText(box.adjusted(0, 0, 0, -26), centre, degree)
                painter.setFont(font(1.6))
                painter.drawText(box.adjusted(0, box.height() - 46, 0, 0), centre, note)

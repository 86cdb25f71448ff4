"""A slider for a real number, which fills from its resting value."""

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider

from ..theme import theme, tint

STEPS_PER_UNIT = 100
RESET_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class Fader(QSlider):
    """`moved` tells of the user's own movements. A double click or Delete sends it `home`."""

    moved = Signal(float)
    margin, thickness, knob = 9.0, 4.0, 6.5

    def __init__(self, name: str, span: tuple[float, float], rest: float) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.rest = self.home = rest
        self.setAccessibleName(name)
        self.setRange(*(round(end * STEPS_PER_UNIT) for end in span))
        self.setSingleStep(5)
        self.setPageStep(25)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # macOS would leave it out of clicks
        self.show_value(rest)
        self.valueChanged.connect(lambda steps: self.moved.emit(steps / STEPS_PER_UNIT))

    @property
    def amount(self) -> float:
        return self.value() / STEPS_PER_UNIT

    def show_value(self, amount: float) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(round(amount * STEPS_PER_UNIT))
            self.blockSignals(False)

    def x_of(self, amount: float) -> float:
        share = (amount * STEPS_PER_UNIT - self.minimum()) / (self.maximum() - self.minimum())
        return self.margin + share * (self.width() - 2 * self.margin)

    def sizeHint(self) -> QSize:
        return QSize(120, 20)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, self.sizeHint().height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - self.margin) / (self.width() - 2 * self.margin)
            self.setValue(round(self.minimum() + share * (self.maximum() - self.minimum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._go_home()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in RESET_KEYS:
            self._go_home()
        else:
            super().keyPressEvent(event)

    def _go_home(self) -> None:
        self.setValue(round(self.home * STEPS_PER_UNIT))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not move the faders that it passes over

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_track(painter, self.height() / 2, self.rest)

    def paint_track(self, painter: QPainter, y: float, filled_from: float) -> None:
        colours = theme()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(1.0 if self.isEnabled() else 0.35)
        knob = QPointF(self.x_of(self.amount), y)
        for colour, start, stop in (
            (colours.raised, self.margin, self.width() - self.margin),
            (colours.accent, self.x_of(filled_from), knob.x()),
        ):
            painter.setPen(QPen(QColor(colour), self.thickness, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QPointF(start, y), QPointF(stop, y))
        painter.setPen(QPen(tint(colours.accent, 0.45 if self.hasFocus() else 0.0), 5))
        painter.setBrush(QColor(colours.text))
        painter.drawEllipse(knob, self.knob, self.knob)

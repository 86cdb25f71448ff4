"""One band of the stage. Its picture is kept, so a moving playhead costs almost nothing."""

from typing import TypeVar

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from ....score.arrays import Floats, last_at_or_before
from ..theme import font, theme, tint
from .canvas import Canvas, rgba
from .scene import Scene
from .view import View

GUTTER = 80  # for the keys and the names of the lanes
NOTCH = 120  # Qt's unit for one click of a mouse wheel
Time = TypeVar("Time", float, Floats)


class Strip(QWidget):
    """Click to seek, drag to loop, turn the wheel to scroll, and with Ctrl to zoom."""

    def __init__(self, view: View, name: str) -> None:
        super().__init__()
        self.view = view
        self._picture: Canvas | None = None
        self._pressed_at: QPointF | None = None
        self._dragged_from: float | None = None
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        view.redrawn.connect(self.redraw)
        view.moved.connect(self.update)

    def draw(self, canvas: Canvas, scene: Scene) -> None:
        raise NotImplementedError

    def draw_over(self, painter: QPainter, scene: Scene) -> None:
        """What changes as the playhead moves."""

    def draw_gutter(self, painter: QPainter) -> None:
        raise NotImplementedError

    def clicked(self, at: QPointF) -> None:
        self.view.sought.emit(self.time_at(at.x()))

    @property
    def unit(self) -> float:
        """Pixels to a quarter, or to a second."""
        return max(self.width() - GUTTER, 1) / self.view.span

    def x_of(self, time: Time) -> Time:
        return GUTTER + (time - self.view.left) * self.unit

    def time_at(self, x: Time) -> Time:
        return self.view.left + (x - GUTTER) / self.unit

    def spaced(self, marks: Floats, room: float) -> range:
        """The marks in sight: each, or every second or fourth, so that they are `room` apart."""
        first, last = last_at_or_before(marks, np.array([self.view.left, self.view.right]))
        if last == first:
            return range(first, min(first + 1, len(marks)))
        apart = (marks[last] - marks[first]) * self.unit / (last - first)
        step = 2 ** max(int(np.ceil(np.log2(room / apart))), 0)
        return range(first - first % step, last + 1, step)

    def draw_bar_lines(self, canvas: Canvas, scene: Scene) -> None:
        bars = scene.backdrop.bars
        canvas.columns(self.x_of(bars[list(self.spaced(bars, 36))]), rgba(theme().line))

    def redraw(self) -> None:
        self._picture = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        view, colours = self.view, theme()
        with QPainter(self) as painter:
            painter.setFont(font(0.88))
            if view.scene is None:
                painter.fillRect(self.rect(), QColor(colours.stage))
                return
            shape = (self.width(), self.height(), self.devicePixelRatioF())
            picture = self._picture
            if picture is None or (picture.width, picture.height, picture.scale) != shape:
                picture = self._picture = Canvas(*shape, background=rgba(colours.stage))
                self.draw(picture, view.scene)
            painter.drawImage(0, 0, picture.image)
            if view.loop and not view.is_live:
                start, end = np.clip(self.x_of(np.array(view.loop)), 0, self.width())
                for outside in ((0, start), (end, self.width() - end)):
                    veil = QRectF(outside[0], 0, outside[1], self.height())
                    painter.fillRect(veil, tint(colours.stage, 0.62))
            self.draw_over(painter, view.scene)
            playhead = QRectF(self.x_of(view.playhead) - 0.75, 0, 1.5, self.height())
            painter.fillRect(playhead, tint(colours.text, 0.8))
            painter.fillRect(0, 0, GUTTER, self.height(), QColor(colours.stage))
            self.draw_gutter(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self.view.is_live:
            self._pressed_at = event.position() if event.position().x() >= GUTTER else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None or self.view.scene is None:
            return
        if self._dragged_from is None:
            if abs(event.position().x() - self._pressed_at.x()) < QApplication.startDragDistance():
                return
            self._dragged_from = self.time_at(self._pressed_at.x())
        notes = self.view.scene.backdrop
        ends = np.array(sorted((self._dragged_from, self.time_at(event.position().x()))))
        beats = np.r_[notes.beats, notes.length]
        start, end = beats[np.rint(np.interp(ends, beats, np.arange(len(beats)))).astype(np.int64)]
        self.view.loop = (float(start), float(end)) if end > start else None
        self.view.moved.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed_at, was_dragged = self._pressed_at, self._dragged_from is not None
        self._pressed_at = self._dragged_from = None
        if was_dragged:
            self.view.looped.emit(*(self.view.loop or (0.0, 0.0)))
        elif pressed_at is not None:
            self.clicked(pressed_at)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, view = event.angleDelta(), self.view
        notches = max(turn.x(), turn.y(), key=abs) / NOTCH
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            view.zoom(1.25**notches, self.time_at(event.position().x()))
        else:
            view.scroll_to(view.left - notches * view.span / 10)

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.view.zoom(2 ** event.value(), self.time_at(event.position().x()))
            return True
        return super().event(event)

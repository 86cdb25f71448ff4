"""Below the notes: tempo, dynamics and pedal, each shaded from its written course."""

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from ....score.arrays import Floats
from ..theme import theme
from .canvas import Canvas, rgba
from .scene import Scene
from .strip import GUTTER, Strip
from .view import View

PADDING = 4


class Lane(Strip):
    def __init__(self, view: View, name: str, height: int) -> None:
        super().__init__(view, f"{name} lane")
        self.name = name
        self.setMinimumHeight(height // 2)  # in a small window, the notes come first
        self.setMaximumHeight(height)

    def sizeHint(self) -> QSize:
        return QSize(GUTTER, self.maximumHeight())

    def heights(self, scene: Scene, time: Floats) -> tuple[Floats, Floats]:
        """The written and the performed course, from 0 at the lane's foot to 1 at its top."""
        raise NotImplementedError

    def ink(self) -> str:
        return theme().accent

    def reach(self, least: float) -> float:
        """How much time a point stands for: enough that a dense piece draws a line, not a smear."""
        return max(least, 2.5 / self.unit)

    def draw(self, canvas: Canvas, scene: Scene) -> None:
        self.draw_bar_lines(canvas, scene)
        canvas.boxes(0, self.width(), 0, 1, rgba(theme().line))
        notes = scene.backdrop
        start = notes.start[:1].min(initial=notes.length) if notes.is_live else 0.0
        first, last = np.clip(self.x_of(np.array([start, notes.length])), GUTTER, self.width())
        x = np.arange(np.floor(first), last + 1, 1 / canvas.scale)
        written, performed = (
            self.height() - PADDING - np.clip(share, 0, 1) * (self.height() - 2 * PADDING)
            for share in self.heights(scene, self.time_at(x))
        )
        top, bottom = np.minimum(written, performed), np.maximum(written, performed)
        canvas.boxes(x[:-1], x[1:], top[1:], bottom[1:], rgba(self.ink(), 0.2))
        canvas.curve(x, written, rgba(theme().dim, 0.5), thickness=1.0)
        canvas.curve(x, performed, rgba(self.ink()))

    def draw_gutter(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme().dim))
        box = QRect(12, 0, GUTTER - 12, self.height())
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, self.name)


class TempoLane(Lane):
    def __init__(self, view: View) -> None:
        super().__init__(view, "Tempo", 54)

    def heights(self, scene: Scene, time: Floats) -> tuple[Floats, Floats]:
        # The scale is fixed, so that K is seen to act; the far ends are squeezed to stay in sight.
        rubato = np.tanh(2 * scene.rubato.around(time, self.reach(0.4)))
        return np.full(len(time), 0.5), 0.5 + 0.5 * rubato

    def ink(self) -> str:
        return theme().cool


class DynamicsLane(Lane):
    def __init__(self, view: View) -> None:
        super().__init__(view, "Dynamics", 54)

    def heights(self, scene: Scene, time: Floats) -> tuple[Floats, Floats]:
        written, performed = (
            (steps.around(time, self.reach(0.25)) - 20) / 107
            for steps in (scene.backdrop.dynamics, scene.dynamics)
        )
        return written, performed


class PedalLane(Lane):
    def __init__(self, view: View) -> None:
        super().__init__(view, "Pedal", 24)

    def heights(self, scene: Scene, time: Floats) -> tuple[Floats, Floats]:
        return np.zeros(len(time)), scene.pedal.around(time, 1 / self.unit)

    def ink(self) -> str:
        return theme().dim

"""A lane in which K or the mood is drawn along the piece."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from ....engine.controls import RANGES, Controls, value_at
from ....score.arrays import Floats
from ..model.desk import Desk
from ..model.movements import MOVABLE, Point
from .lanes import PADDING, Lane
from .scene import Scene
from .view import View


class MovementLane(Lane):
    def __init__(self, view: View, desk: Desk, target: str) -> None:
        super().__init__(view, MOVABLE[target], 44)
        self._desk, self._target = desk, target
        self._stroke: list[Point] = []
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setToolTip(f"Drag to draw {self.name} along the piece")

    def heights(self, scene: Scene, time: Floats) -> tuple[Floats, Floats]:
        low, high = RANGES[self._target]
        usual, drawn = (
            (np.full(len(time), value_at(getattr(controls, self._target), time)) - low)
            / (high - low)
            for controls in (Controls(), self._desk.document.setup.controls)
        )
        return usual, drawn

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._stroke = []
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() & Qt.MouseButton.LeftButton:
            return
        at_q = max(self.time_at(event.position().x()), 0.0)
        reach = (self.height() - PADDING, PADDING)
        value = float(np.interp(-event.position().y(), np.negative(reach), RANGES[self._target]))
        is_new = not self._stroke
        if not is_new:  # going back over the stroke draws over it
            last = self._stroke[-1]
            low_q, high_q = sorted((last[0], at_q))
            self._stroke = [p for p in self._stroke if p is last or not low_q <= p[0] <= high_q]
        self._stroke.append((at_q, value))
        self._desk.steering.draw(self._target, self._stroke)

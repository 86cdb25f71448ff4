"""The piano roll: performed notes over the ghosts of the written ones."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QWheelEvent

from ....models.listening.names import degree_name
from ....score.arrays import Floats, Ints, last_at_or_before
from ..model.composing import Heat
from ..theme import DARK, LIGHT, font, theme, tint
from ..widgets.piano import BLACK_CLASSES, EBONY
from .canvas import Canvas, ramp, rgba
from .scene import Scene
from .strip import GUTTER, NOTCH, Strip
from .view import View

MOST_IN_DETAIL = 2500  # notes in sight; beyond this, ghosts and corners are too small to see
MOST_NAMED = 200
MOST_COATS = 3  # notes that would cover the roll more often than this are cut short
KEYS_WIDTH = 34


class Roll(Strip):
    def __init__(self, view: View) -> None:
        super().__init__(view, "Piano roll")
        self.setAccessibleDescription("The left and right arrow keys select a note")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(130)
        self.lit: dict[int, int] = {}  # by pitch, the colour of the note that sounds
        self._notches = 0.0

    @property
    def row(self) -> float:
        return self.height() / (self.view.high - self.view.low)

    def top_of(self, pitch: Ints) -> Floats:
        return (self.view.high - 1 - pitch) * self.row

    def box_of(self, scene: Scene, note: int) -> QRectF:
        left, right = (self.x_of(float(time[note])) for time in (scene.start, scene.end))
        left, right = max(left, 0), min(max(right, left + 2), self.width() + 9)
        return self._row_box(int(scene.backdrop.pitch[note]), left, right - left)

    def _row_box(self, pitch: int, left: float, width: float) -> QRectF:
        return QRectF(left, (self.view.high - 1 - pitch) * self.row, width, self.row)

    def draw(self, canvas: Canvas, scene: Scene) -> None:
        view, notes = self.view, scene.backdrop
        pitches, rows = view.high - view.low, len(canvas.pixels)
        from_top = np.arange(rows) * pitches // rows  # for each row of pixels
        seen = scene.between(view.left, view.right)
        left, right = self._edges(scene.start[seen], scene.end[seen])
        coats = (right - left).sum() / (self.width() * pitches)
        if len(seen) <= MOST_IN_DETAIL and coats <= 1:
            self._draw_paper(canvas, scene, from_top)
            if view.heat and not notes.is_live:
                self._draw_heat(canvas, view.heat)
            self._draw_near(canvas, scene, seen)
            return
        if coats > MOST_COATS:
            longest = MOST_COATS * self.width() * pitches / len(seen)
            right = np.minimum(right, left + max(longest, 1.0))
        # From afar, one row of pixels stands for a pitch, and is repeated afterwards.
        far = Canvas(self.width(), pitches / canvas.scale, canvas.scale, rgba(theme().stage))
        self._draw_paper(far, scene, np.arange(len(far.pixels)))
        top = (view.high - 1 - notes.pitch[seen]) / far.scale
        far.boxes(
            left, right, top, top + scene.audible[seen] / far.scale, view.colours(scene)[seen]
        )
        far.pixels.take(from_top, axis=0, out=canvas.pixels, mode="clip")

    def _draw_paper(self, canvas: Canvas, scene: Scene, from_top: Ints) -> None:
        is_black = np.isin((self.view.high - 1 - from_top) % 12, BLACK_CLASSES)
        canvas.pixels[is_black] = rgba(theme().black_row)
        beats = scene.backdrop.beats
        if (in_sight := self.spaced(beats, 22)).step == 1:
            canvas.columns(self.x_of(beats[list(in_sight)]), rgba(theme().line, 0.35))
        self.draw_bar_lines(canvas, scene)

    def _edges(self, start: Floats, end: Floats) -> tuple[Floats, Floats]:
        left = np.maximum(self.x_of(start), 0.0)
        return left, np.maximum(np.minimum(self.x_of(end) - 1, self.width() + 9), left + 2)

    def _draw_near(self, canvas: Canvas, scene: Scene, seen: Ints) -> None:
        notes, colours, row = scene.backdrop, theme(), self.row
        radius, inset = min(row / 3, 4.0), row / 9
        top = self.top_of(notes.pitch[seen])
        ghosts = self._edges(notes.start[seen], notes.end[seen])
        canvas.boxes(*ghosts, top, top + row, rgba(colours.dim, 0.26), radius + inset)
        heard = seen[scene.audible[seen]]
        left, right = self._edges(scene.start[heard], scene.end[heard])
        top, inks = self.top_of(notes.pitch[heard]), self.view.colours(scene)[heard]
        canvas.boxes(left, right, top + inset, top + row - inset, inks, radius)
        if self.view.settings.attention:
            on = notes.attended[heard]
            below = top[on] + row + 0.5
            canvas.boxes(left[on], right[on], below, below + 1.5, rgba(colours.text, 0.85))
            on = notes.salient[heard]
            x, above, size = left[on], top[on] - 1, min(row, 5.0)
            canvas.boxes(x, x + size, above - size, above, rgba(colours.text), radius=size)
        if self.view.colouring == "degree" and row >= 6:
            is_named = (right - left >= 9) & (notes.key[heard] >= 0)
            if is_named.sum() <= MOST_NAMED:
                self._draw_degrees(canvas, scene, heard[is_named])

    def _draw_degrees(self, canvas: Canvas, scene: Scene, named: Ints) -> None:
        notes, system = scene.backdrop, self.view.settings.degree_system
        is_inside = self.row >= 13  # on a thinner note, the name stands above it
        lettering = font(bold=True)
        lettering.setPixelSize(round(min(self.row * 0.8, 22)) if is_inside else 11)
        x = self.x_of(scene.start[named]) + 3 * is_inside
        y = self.top_of(notes.pitch[named]) + (0.78 * self.row if is_inside else -1)
        with QPainter(canvas.image) as painter:
            painter.setFont(lettering)
            painter.setPen(QColor(DARK.black_row if is_inside else theme().text))
            columns = (x, y, notes.pitch[named], notes.key[named])
            for left, base, pitch, key in zip(*(c.tolist() for c in columns), strict=True):
                painter.drawText(QPointF(left, base), degree_name(pitch, key, system))

    def _draw_heat(self, canvas: Canvas, heat: Heat) -> None:
        time = self.time_at(np.arange(self.width()) + 0.5)
        likely = heat.probabilities[last_at_or_before(heat.at_q, time)].T[::-1]
        glow = Canvas(self.width(), len(likely), 1.0)
        is_within = (time >= heat.at_q[0]) & (time < 2 * heat.at_q[-1] - heat.at_q[-2:][0])
        shades = ramp(("#00000000", theme().heat), 64)  # premultiplied, as the canvas is
        glow.pixels[:] = shades[(63 * np.sqrt(likely) * is_within).astype(np.int64)]
        box = self._row_box(heat.lowest_pitch + len(likely) - 1, 0, self.width())
        box.setHeight(len(likely) * self.row)
        with QPainter(canvas.image) as painter:
            painter.drawImage(box, glow.image)

    def draw_over(self, painter: QPainter, scene: Scene) -> None:
        view, colours = self.view, theme()
        sounding = view.sounding()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(tint(colours.text, 0.9), 1))
        for note in sounding:
            painter.drawRoundedRect(self.box_of(scene, note), 3, 3)
        if view.selected is not None and not view.is_live:
            painter.setPen(QPen(QColor(colours.text), 2))
            painter.drawRoundedRect(self.box_of(scene, view.selected).adjusted(-2, -2, 2, 2), 4, 4)
        if view.settings.attention and view.expected is not None:
            painter.setPen(QPen(QColor(colours.text), 1.2, Qt.PenStyle.DashLine))
            box = self._row_box(view.expected, self.x_of(view.playhead) + 5, 30)
            painter.drawRoundedRect(box, 3, 3)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def draw_gutter(self, painter: QPainter) -> None:
        colours, left = theme(), GUTTER - KEYS_WIDTH - 2
        ivory = QColor(LIGHT.raised if colours is LIGHT else DARK.dim)
        painter.fillRect(left, 0, KEYS_WIDTH, self.height(), ivory)
        painter.setPen(QColor(colours.dim))
        for pitch in range(self.view.low, self.view.high):
            if pitch in self.lit:
                painter.fillRect(self._row_box(pitch, left, KEYS_WIDTH), QColor(self.lit[pitch]))
            elif pitch % 12 in BLACK_CLASSES:
                painter.fillRect(self._row_box(pitch, left, 0.6 * KEYS_WIDTH), QColor(EBONY))
            if pitch % 12 in (0, 5):  # where two white keys meet
                foot = self._row_box(pitch, left, KEYS_WIDTH).bottom()
                painter.fillRect(QRectF(left, foot - 0.5, KEYS_WIDTH, 1), tint(EBONY, 0.4))
                if pitch % 12 == 0:
                    painter.drawText(QPointF(12, foot), f"C{pitch // 12 - 1}")

    def clicked(self, at: QPointF) -> None:
        scene = self.view.scene
        assert scene is not None
        near = scene.between(self.time_at(at.x() - 2), self.time_at(at.x() + 2))
        away = np.abs(self.top_of(scene.backdrop.pitch[near]) + self.row / 2 - at.y())
        if len(near) and away.min() <= max(self.row / 2, 4):
            self.view.picked.emit(int(near[away == away.min()][-1]))
        else:
            super().clicked(at)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        view, scene = self.view, self.view.scene
        step = (event.key() == Qt.Key.Key_Right) - (event.key() == Qt.Key.Key_Left)
        if not step or scene is None or view.is_live or not len(scene.start):
            event.ignore()
            return
        if view.selected is None:
            note = int(np.searchsorted(scene.backdrop.start, view.playhead))
        else:
            note = view.selected + step
        view.picked.emit(min(max(note, 0), len(scene.start) - 1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.position().x() >= GUTTER:
            super().wheelEvent(event)
            return
        self._notches += 2 * event.angleDelta().y() / NOTCH  # a trackpad sends small fractions
        rows = int(self._notches)
        self._notches -= rows
        is_zoom = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        self.view.move_pitches(rows, -rows if is_zoom else rows)

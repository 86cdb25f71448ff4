"""Above the notes: bars, phrase arcs, keys and chords."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from ....models.listening.names import chord_name, key_name
from ....score.analysis import MOTIF, SECTION
from ....score.arrays import last_at_or_before
from ..theme import font, theme
from .canvas import Canvas, rgba
from .scene import Arcs, Names, Scene
from .strip import GUTTER, Strip
from .view import View

ARCS_HEIGHT = 26
NARROWEST_ARC, NARROWEST_MOTIF = 14, 90  # pixels; any less is only clutter
MOST_NAMES = 40


class Ruler(Strip):
    def __init__(self, view: View) -> None:
        super().__init__(view, "Bars, phrases, keys and chords")
        self._feet: dict[str, int] = {}  # of each line

    def fit(self, *, is_live: bool) -> None:
        """Live playing has no bars or phrases."""
        line = self.fontMetrics().height() + 2
        self._feet = {} if is_live else {"Bar": line, "Phrase": line + ARCS_HEIGHT}
        above = self._feet.get("Phrase", 0)
        self._feet |= {"Key": above + line, "Chord": above + 2 * line}
        self.setFixedHeight(self._feet["Chord"] + 8)

    def draw(self, canvas: Canvas, scene: Scene) -> None:
        notes, colours = scene.backdrop, theme()
        numbered = list(self.spaced(notes.bars, 44))
        x = np.floor(self.x_of(notes.bars[numbered]))
        canvas.boxes(x, x + 1, 4, self._feet.get("Bar", 0) + 2, rgba(colours.dim, 0.5))
        canvas.boxes(0, self.width(), self.height() - 1, self.height(), rgba(colours.line))
        if notes.phrases:
            self._draw_arcs(canvas, notes.phrases)
        if self.view.settings.attention:
            self._draw_returns(canvas, scene)
        with QPainter(canvas.image) as painter:
            painter.setFont(font(0.88))
            painter.setPen(QColor(colours.dim))
            for bar, left in zip(numbered, x, strict=True):
                painter.drawText(QPointF(left + 5, self._feet["Bar"]), str(bar + 1))
            self._draw_names(painter, notes.chords, chord_name, self._feet["Chord"])
            painter.setFont(font(0.88, bold=True))
            painter.setPen(QColor(colours.text))
            self._draw_names(painter, notes.keys, key_name, self._feet["Key"])

    def _draw_arcs(self, canvas: Canvas, arcs: Arcs) -> None:
        x = np.arange(GUTTER, self.width() + 1, 1 / canvas.scale)
        for level in range(SECTION, MOTIF + 1):
            own = arcs.level == level
            if not own.any():
                continue
            left, right = self.x_of(arcs.start[own]) + 1, self.x_of(arcs.end[own]) - 2
            arc = last_at_or_before(left, x)
            width = (right - left)[arc]
            along = (x - left[arc]) / np.maximum(width, 1.0)
            is_wide = np.median(right - left) >= (
                NARROWEST_MOTIF if level == MOTIF else NARROWEST_ARC
            )
            is_drawn = (along >= 0) & (along <= 1) & is_wide
            rise = np.minimum(5.5 * (MOTIF + 1 - level), width / 5)
            y = self._feet["Phrase"] - rise * (1 - np.abs(2 * np.clip(along, 0, 1) - 1) ** 3)
            opacity = (0.3 + 0.45 * arcs.confidence[own][arc]) * is_drawn
            inks = rgba(theme().cool, 0.0) | (255 * opacity[1:] * is_drawn[:-1]).astype(int) << 24
            canvas.curve(x, y, inks, thickness=1.1)

    def _draw_returns(self, canvas: Canvas, scene: Scene) -> None:
        notes = scene.backdrop
        start, end = notes.start[notes.returning], notes.end[notes.returning]
        if len(start):
            x = np.arange(GUTTER, self.width())
            time = self.time_at(x + 0.5)
            note = last_at_or_before(start, time)
            x = x[(time >= start[note]) & (time < end[note] + 1 / self.unit)]
            canvas.boxes(x, x + 1, self.height() - 4, self.height(), rgba(theme().accent))

    def _draw_names(
        self, painter: QPainter, names: Names, spell: Callable[..., str], y: int
    ) -> None:
        """Each name that has room before the next. The one in force stays at the left edge."""
        first, last = last_at_or_before(names.at, np.array([self.view.left, self.view.right]))
        left = np.maximum(self.x_of(names.at[first : last + 1]), GUTTER) + 3
        room = np.diff(left, append=np.inf)
        metrics = painter.fontMetrics()
        for i in np.argsort(-room)[:MOST_NAMES]:
            name = spell(*names.code[first + i].tolist())
            if metrics.horizontalAdvance(name) + 4 <= room[i]:
                painter.drawText(QPointF(left[i], y), name)

    def draw_gutter(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme().dim))
        for name, y in self._feet.items():
            painter.drawText(QPointF(12, y), name)

"""Under the stage: where we are, what is heard there, and what the colours mean."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from ...models.listening.names import chord_name, degree_name, roman_numeral
from ..settings import COLOURINGS
from .model.desk import Desk
from .stage.view import View
from .theme import font, theme, tint
from .widgets.choice import Choice
from .widgets.layout import Elided, label, row


class Readout(QFrame):
    def __init__(self, desk: Desk, view: View) -> None:
        super().__init__()
        self._desk = desk
        self.setProperty("role", "bar")
        self.place, self.heard = label(scale=0.95, role="dim"), Elided(scale=0.95)
        self.place.setFixedWidth(
            self.place.fontMetrics().horizontalAdvance("Bar 888   88:88 / 88:88   888 bpm")
        )
        self._legend = Legend(view)
        self._colouring = Choice(
            "Colour notes by",
            {name: name.title() for name in COLOURINGS},
            lambda name: desk.preferences.change(colouring=name, classroom=False),
        )
        self.setLayout(row(self.place, self.heard, self._legend, self._colouring, margins=(12, 4)))
        self._view = view
        for signal in (desk.player.moved, desk.document.mixed, desk.present.switched):
            signal.connect(self._show_place)
        for signal in (desk.present.changed, desk.preferences.changed):
            signal.connect(self._show_heard)
        desk.present.switched.connect(self._legend.update)
        desk.preferences.changed.connect(self._legend.update)
        self._show_heard()

    def _show_place(self) -> None:
        performance, at_q = self._desk.document.performance, self._desk.player.position_q
        if performance is None or self._desk.present.is_live:
            self.place.setText("Live" * self._desk.present.is_live)
            return
        score, tempo = performance.score, performance.tempo
        here = score.meters.locate(np.array([min(at_q, max(score.end_q - 1e-3, 0.0))]))
        bar_q = at_q - here.in_bar_q[0] + np.array([0.0, here.bar_q[0]])
        beats_a_minute = 60 * here.bar_q[0] / here.beat_q[0] / np.diff(tempo.seconds(bar_q))[0]
        now, end = (_clock(float(tempo.seconds(q))) for q in (at_q, score.end_q))
        self.place.setText(f"Bar {here.bar[0] + 1}   {now} / {end}   {beats_a_minute:.0f} bpm")

    def _show_heard(self) -> None:
        self._colouring.show_value(self._view.colouring)
        if (moment := self._desk.present.moment) is None:
            self.heard.setText("")
            return
        heard, system = moment.heard, self._desk.preferences.now.degree_system
        chord = (heard.chord_root, heard.chord_quality, heard.key)
        degrees = dict.fromkeys(degree_name(pitch, heard.key, system) for pitch in moment.pitches)
        self.heard.setText(
            f"{self._desk.present.key_in_words}   ·   "
            f"chord {chord_name(*chord)} ({roman_numeral(*chord)})"
            + f"   ·   degree {' '.join(degrees)}"
            * bool(degrees)
        )


class Legend(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__(accessibleName="Legend")
        self._view = view
        self.setFixedWidth(220)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, x = theme(), float(self.width())
        loudness = QLinearGradient(0, 0, 1, 0)
        loudness.setCoordinateMode(QLinearGradient.CoordinateMode.ObjectMode)
        loudness.setStops([(i / 3, QColor(stop)) for i, stop in enumerate(colours.loudness)])
        entries: list[tuple[str, QColor | QLinearGradient | None, float]] = []
        if self._view.colouring == "loudness":
            entries += [] if self._view.is_live else [("written", tint(colours.dim, 0.3), 20)]
            entries += [("soft", None, 4), ("loud", loudness, 48)]
        else:
            entries += [(str(i), QColor(ink), 11) for i, ink in enumerate(colours.categories, 1)]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(0.88))
            middle = self.height() / 2
            for text, brush, width in reversed(entries):
                x -= painter.fontMetrics().horizontalAdvance(text) + 5
                painter.setPen(QColor(colours.dim))
                painter.drawText(QPointF(x, middle + painter.fontMetrics().capHeight() / 2), text)
                x -= width + 4
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(brush or Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(QRectF(x, middle - 4, width, 8), 3, 3)


def _clock(time_s: float) -> str:
    minutes, seconds = divmod(int(time_s), 60)
    return f"{minutes}:{seconds:02}"

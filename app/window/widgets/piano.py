"""An 88-key piano that lights what sounds, and can be played with the mouse."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ..theme import DARK, LIGHT, font, theme

BLACK_CLASSES = (1, 3, 6, 8, 10)
WHITES = [pitch for pitch in range(21, 109) if pitch % 12 not in BLACK_CLASSES]
BLACKS = [pitch for pitch in range(21, 109) if pitch % 12 in BLACK_CLASSES]
IVORY, EBONY = LIGHT.panel, DARK.raised  # in either theme


class Piano(QWidget):
    struck = Signal(int, int)  # pitch, and velocity or 0 for a release

    def __init__(self) -> None:
        super().__init__()
        self._lit: Mapping[int, int] = {}
        self._letters: Mapping[int, str] = {}
        self._held: int | None = None
        self.setAccessibleName("On-screen piano")
        self.setFixedHeight(76)

    def light(self, colours: Mapping[int, int]) -> None:
        self._lit = colours
        self.update()

    def show_letters(self, letters: Mapping[int, str]) -> None:
        if letters != self._letters:
            self._letters = letters
            self.update()

    def key_box(self, pitch: int) -> QRectF:
        white = self.width() / len(WHITES)
        if pitch in WHITES:
            return QRectF(WHITES.index(pitch) * white, 0, white - 1, self.height())
        seam = WHITES.index(pitch + 1) * white - 0.5
        return QRectF(seam - 0.32 * white, 0, 0.64 * white, 0.6 * self.height())

    def let_go(self) -> None:
        self._hold(None)

    def _hold(self, at: QPointF | None) -> None:
        under = (p for p in BLACKS + WHITES if at is not None and self.key_box(p).contains(at))
        pitch = next(under, None)
        if pitch == self._held:
            return
        if self._held is not None:
            self.struck.emit(self._held, 0)
        if pitch is not None and at is not None:  # louder towards the key's tip, as on a piano
            self.struck.emit(pitch, round(35 + 75 * at.y() / self.key_box(pitch).height()))
        self._held = pitch

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        # The right button opens a menu, which would take the release.
        self._hold(event.position() if event.buttons() == Qt.MouseButton.LeftButton else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.let_go()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().dim))
            painter.setFont(font(0.8))
            for pitches, face, ink in ((WHITES, IVORY, LIGHT.dim), (BLACKS, EBONY, DARK.text)):
                for pitch in pitches:
                    box = self.key_box(pitch)
                    painter.fillRect(box, QColor.fromRgb(self._lit.get(pitch, QColor(face).rgb())))
                    painter.setPen(QColor(DARK.stage if pitch in self._lit else ink))
                    octave = f"C{pitch // 12 - 1}" if pitch % 12 == 0 else ""
                    if text := self._letters.get(pitch, octave):
                        foot = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
                        painter.drawText(box.adjusted(-4, 0, 4, -3), foot, text)

"""Round transport buttons, drawn as outlines so that they are sharp on any screen."""

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton

from ..theme import theme
from .layout import quiet

GLYPHS = {
    "play": '<path d="M9 6.5v11l9-5.5z"/>',
    "pause": '<path d="M8 7h1.5v10H8zM14.5 7H16v10h-1.5z"/>',
    "start": '<path d="M7 7v10M17 7.5v9L10.5 12z"/>',
    "loop": '<path fill="none" d="M6 12v-1a3 3 0 0 1 3-3h9l-2.5-2.5'
    'M18 12v1a3 3 0 0 1-3 3H6l2.5 2.5"/>',
    "record": '<circle cx="12" cy="12" r="4"/>',
}


class GlyphButton(QAbstractButton):
    def __init__(self, glyph: str, name: str, diameter: int = 34, *, primary: bool = False) -> None:
        super().__init__()
        self._primary = primary
        self.show_glyph(glyph, name)
        self.setFixedSize(diameter, diameter)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_glyph(self, glyph: str, name: str) -> None:
        self._glyph = glyph
        self.setAccessibleName(name)
        quiet(self, name).update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, box = theme(), QRectF(self.rect()).adjusted(2, 2, -2, -2)
        is_lit = self._primary or self.isChecked()
        ink = colours.on_accent if is_lit else colours.text
        plain = colours.raised if self.underMouse() else colours.panel
        drawing = (
            f'<svg viewBox="0 0 24 24"><g fill="{ink}" stroke="{ink}" stroke-width="1.7" '
            f'stroke-linejoin="round" stroke-linecap="round">{GLYPHS[self._glyph]}</g></svg>'
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(0.35 if not self.isEnabled() else 0.7 if self.isDown() else 1.0)
            painter.setPen(QPen(QColor(colours.text), 2) if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent if is_lit else plain))
            painter.drawEllipse(box)
            inset = box.width() / 8
            QSvgRenderer(QByteArray(drawing.encode())).render(
                painter, box.adjusted(inset, inset, -inset, -inset)
            )

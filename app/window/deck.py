"""Along the foot of the window: the transport, K and the style."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QPushButton, QWidget

from ...assets import STYLES
from ...engine.styles import DEFAULT_STYLE, MOODS, Style, load_style, style_files
from ...score.errors import Refusal
from .model.desk import Desk
from .steerable import offer_to_knobs, spoken
from .widgets.choice import Choice
from .widgets.glyph_button import GlyphButton
from .widgets.k_slider import KSlider
from .widgets.layout import column, label, quiet, row, tip

OF_SETUP = " (in this set-up)"


class Deck(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        document, player, steering = desk.document, desk.player, desk.steering
        start = GlyphButton("start", "Go to the start (Home)")
        self.play = GlyphButton("play", "Play (Space)", 58, primary=True)
        self.loop = GlyphButton("loop", "Loop this phrase, or drag across the notes")
        self.record = GlyphButton("record", "Record movements of K and mood while it plays")
        self.k, self._k_value = KSlider(), label("", 1.7, bold=True)
        self._k_value.setFixedWidth(self._k_value.fontMetrics().horizontalAdvance("K 8.8") + 4)
        self.compare = quiet(QPushButton("Hold to compare"), "Hear it as written (hold C)")
        self.styles: Choice[str] = Choice("Style", {}, self._choose_style)
        self._style: str | Style | None = None
        self.setLayout(
            row(
                row(start, self.play, self.loop, self.record, spacing=2),
                24,
                column(self._k_value, label("Expression", 0.92, role="dim"), spacing=0),
                self.k,
                12,
                column(row(label("Style", role="dim"), self.styles), self.compare, spacing=6),
                margins=(16, 10),
            )
        )

        start.clicked.connect(player.to_start)
        self.play.clicked.connect(player.toggle)
        self.loop.clicked.connect(player.toggle_loop)
        self.record.clicked.connect(lambda: steering.record(not steering.is_recording))
        for latching in (self.loop, self.record):
            latching.setCheckable(True)
        self.k.moved.connect(lambda k: steering.move({"k": k}))
        self.compare.pressed.connect(lambda: document.compare(True))
        self.compare.released.connect(lambda: document.compare(False))
        for widget, target in ((self.k, "k"), (self.play, "play"), (start, "stop")):
            offer_to_knobs(widget, desk, target)
        self._is_playing = False
        player.moved.connect(self._show_transport)
        steering.changed.connect(self._show_controls)
        document.prepared.connect(self._list_styles)
        self._show_controls()

    def _show_transport(self) -> None:
        player = self._desk.player
        self.loop.setChecked(player.loop is not None)
        if player.is_playing != self._is_playing:
            self._is_playing = player.is_playing
            glyph = "pause" if player.is_playing else "play"
            self.play.show_glyph(glyph, f"{glyph.title()} (Space)")

    def _show_controls(self) -> None:
        document, k = self._desk.document, self._desk.steering.value("k")
        self.k.show_value(k)
        self._k_value.setText(f"K {0 if document.is_comparing else k:.1f}")
        self.compare.setDown(document.is_comparing)
        self.record.setChecked(self._desk.steering.is_recording)
        if self._style is not None and document.setup.style != self._style:
            self._list_styles()

    def _choose_style(self, name: str) -> None:
        """A style of the user's is taken whole, as its file may change or go before a save."""
        if name.endswith(OF_SETUP):
            return
        try:
            style = name if style_files().get(name, Path()).parent == STYLES else load_style(name)
        except Refusal as refusal:
            self._desk.notices.report(refusal)
            self._list_styles()
        else:
            self._desk.document.edit("Choose Style", style=style)

    def _list_styles(self) -> None:
        self._style = style = self._desk.document.setup.style
        names = sorted(style_files(), key=lambda name: (name != DEFAULT_STYLE, name in MOODS))
        about = {name: _about(name) for name in names}
        chosen = _name_of(style)
        about.setdefault(chosen, _about(style))
        self.styles.offer({name: spoken(name) for name in about}, about)
        self.styles.show_value(chosen)
        self.styles.setToolTip(tip(about[chosen]))


def _name_of(style: str | Style) -> str:
    """A set-up holds a user's style whole, so it may differ from the file of the same name."""
    if isinstance(style, str):
        return style
    with suppress(Refusal):
        if load_style(style.name) == style:
            return style.name
    return style.name + OF_SETUP


def _about(style: str | Style) -> str:
    try:
        return load_style(style).about
    except Refusal as refusal:
        return str(refusal)

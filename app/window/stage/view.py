"""What the stage shows and which part of it is in sight. The strips share one of these."""

import numpy as np
from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal

from ....score.arrays import Ints
from ...settings import Settings
from ..model.composing import Heat
from ..theme import Theme, theme
from .canvas import Colours
from .colouring import note_colours
from .scene import Backdrop, Scene

NARROWEST = 0.5
MOST_LIT = 128
FEWEST_ROWS, OPENING_ROWS = 12, 26
LIVE_SPAN_S, LIVE_PITCHES = 12.0, (48, 85)
PRESENT_AT = 0.9  # of the width: where live notes appear


class View(QObject):
    redrawn = Signal()  # the picture has changed
    moved = Signal()  # only what lies over it has: the playhead, the loop or the selection
    # What the user asks for:
    sought = Signal(float)
    looped = Signal(float, float)
    picked = Signal(int)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.scene: Scene | None = None
        self.heat: Heat | None = None
        self.left, self.span = 0.0, 32.0
        self.low, self.high = LIVE_PITCHES  # `high` is the first pitch out of sight
        self.playhead = 0.0
        self.is_sounding = False
        self.loop: tuple[float, float] | None = None
        self.selected: int | None = None
        self.spotlit: int | None = None  # a part
        self.expected: int | None = None  # the pitch that should come next
        self._colours: tuple[tuple[Scene, str, Theme, int | None], Colours] | None = None
        self._glide = QVariantAnimation(self, duration=350)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self.scroll_to)

    @property
    def right(self) -> float:
        return self.left + self.span

    @property
    def is_live(self) -> bool:
        return self.scene is not None and self.scene.backdrop.is_live

    @property
    def colouring(self) -> str:
        return "degree" if self.settings.classroom else self.settings.colouring

    @property
    def extent(self) -> tuple[float, float]:
        """How far the view can scroll."""
        if self.scene is None:
            return 0.0, self.span
        notes = self.scene.backdrop
        if notes.is_live:
            end = notes.length + (1 - PRESENT_AT) * self.span
            return float(notes.start.min(initial=end - self.span)), end
        return -0.01 * self.span, max(notes.length + 0.02 * self.span, 0.99 * self.span)

    def colours(self, scene: Scene) -> Colours:
        wanted = (scene, self.colouring, theme(), self.spotlit)
        if self._colours is None or self._colours[0] != wanted:
            self._colours = wanted, note_colours(*wanted)
        return self._colours[1]

    def sounding(self) -> Ints:
        """The notes to light."""
        if self.scene is None or not self.is_sounding:
            return np.zeros(0, np.int64)
        return self.scene.sounding(self.playhead)[:MOST_LIT]

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self.redrawn.emit()

    def frame(self, notes: Backdrop) -> None:
        """Take in every pitch, and enough time to read the music."""
        self.fit_pitches(notes)
        if notes.is_live:
            self.span = LIVE_SPAN_S
        else:
            # About 160 notes, but from two bars to twelve
            limits = np.r_[notes.bars, notes.length].take([2, 12], mode="clip")
            readable = float(np.clip(160 * notes.length / max(len(notes.pitch), 1), *limits))
            self.span = max(1.04 * readable, 4.0)
        self._glide.stop()
        self.scroll_to(self.playhead - 0.1 * self.span)

    def fit_pitches(self, notes: Backdrop) -> None:
        lowest, highest = LIVE_PITCHES if notes.is_live or not len(notes.pitch) else (127, 0)
        low, high = int(notes.pitch.min(initial=lowest)), int(notes.pitch.max(initial=highest)) + 1
        spare = max((OPENING_ROWS - high + low) // 2, 2)
        self.low, self.high = max(low - spare, 0), min(high + spare, 128)

    def scroll_to(self, left: float) -> None:
        start, end = self.extent
        self.left = min(max(left, start), end - self.span)
        self.redrawn.emit()

    def zoom(self, factor: float, about: float | None = None) -> None:
        if about is None:
            is_seen = self.left <= self.playhead <= self.right
            about = self.playhead if is_seen else self.left + self.span / 2
        widest = 600.0 if self.is_live or not self.scene else 1.04 * self.scene.backdrop.length
        share = (about - self.left) / self.span
        self.span = min(max(self.span / factor, NARROWEST), max(widest, 4.0))
        self.scroll_to(about - share * self.span)

    def show_all(self) -> None:
        if self.scene is not None:
            self.fit_pitches(self.scene.backdrop)
            self.zoom(1e-9)

    def move_pitches(self, low_by: int, high_by: int) -> None:
        rows = min(max(self.high + high_by - self.low - low_by, FEWEST_ROWS), 128)
        if rows != self.high - self.low or low_by == high_by:
            self.low = min(max(self.low + low_by, 0), 128 - rows)
            self.high = self.low + rows
            self.redrawn.emit()

    def follow(self, playhead: float, *, is_sounding: bool) -> None:
        """Turn the page when the playhead leaves it, unless the user has scrolled elsewhere."""
        before, self.playhead, self.is_sounding = self.playhead, playhead, is_sounding
        has_jumped = not 0 <= playhead - before < self.span / 4
        edge = self.left + (0.92 if is_sounding else 1.0) * self.span
        is_lost = not self.left <= playhead <= edge
        if is_lost and (has_jumped or self.left <= before <= edge):
            self._glide_to(playhead - 0.08 * self.span)
        self.moved.emit()

    def reveal(self, time: float, pitch: int) -> None:
        if not self.left <= time <= self.right - 0.02 * self.span:
            self.scroll_to(time - self.span / 2)
        if by := min(pitch - self.low, 0) + max(pitch + 1 - self.high, 0):
            self.move_pitches(by, by)

    def _glide_to(self, left: float) -> None:
        self._glide.stop()
        self._glide.blockSignals(True)  # or setting its ends would move the view
        self._glide.setKeyValues([(0.0, float(self.left)), (1.0, float(left))])
        self._glide.blockSignals(False)
        self._glide.start()

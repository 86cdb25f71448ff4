"""Thousands of smooth boxes in one call. QPainter would take a Python call for each."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtGui import QColor, QImage

from ....score.arrays import Floats, kernel

Colours = NDArray[np.uint32]  # 0xAARRGGBB


def rgba(colour: str, opacity: float = 1.0) -> int:
    return QColor(colour).rgb() & 0xFFFFFF | round(255 * opacity) << 24


@cache
def ramp(stops: tuple[str, ...], size: int) -> Colours:
    """`size` colours that pass evenly through the stops."""
    channels = np.array([QColor(stop).getRgb() for stop in stops]).T
    along = np.linspace(0, len(stops) - 1, size)
    red, green, blue, alpha = (
        np.interp(along, range(len(stops)), channel).astype(np.uint32) for channel in channels
    )
    return (alpha << 24 | red << 16 | green << 8 | blue).astype(np.uint32)


class Canvas:
    """An image in the screen's own pixels, drawn on in Qt's device-independent ones."""

    def __init__(self, width: int, height: float, scale: float, background: int = 0) -> None:
        self.width, self.height, self.scale = width, height, scale
        rows, columns = (max(int(np.ceil(side * scale)), 1) for side in (height, width))
        self.pixels: Colours = np.full((rows, columns), background, np.uint32)
        form = QImage.Format
        opacity = form.Format_RGB32 if background else form.Format_ARGB32_Premultiplied
        self.image = QImage(self.pixels.data, columns, rows, 4 * columns, opacity)
        self.image.setDevicePixelRatio(scale)

    def boxes(
        self,
        left: ArrayLike,
        right: ArrayLike,
        top: ArrayLike,
        bottom: ArrayLike,
        colour: ArrayLike,
        radius: float = 0.0,
    ) -> None:
        """A single value stands for a whole column."""
        count = np.broadcast(left, right, top, bottom, colour).size
        edges, colours = np.empty((4, count)), np.empty(count, np.uint32)
        edges[0], edges[1], edges[2], edges[3], colours[:] = left, right, top, bottom, colour
        edges *= self.scale
        _blend_boxes(self.pixels, edges, colours, radius * self.scale)

    def columns(self, x: ArrayLike, colour: int) -> None:
        """Sharp vertical hairlines."""
        left = np.floor(np.asarray(x) * self.scale) / self.scale
        self.boxes(left, left + 1 / self.scale, 0, self.height, colour)

    def curve(self, x: Floats, y: Floats, colour: ArrayLike, thickness: float = 1.5) -> None:
        """A line through points that lie about a pixel apart."""
        top, bottom = np.minimum(y[:-1], y[1:]), np.maximum(y[:-1], y[1:])
        self.boxes(x[:-1], x[1:], top - thickness / 2, bottom + thickness / 2, colour)


def compile_canvas() -> None:
    """Call this from a worker, so that the first frame does not wait for the compiler."""
    Canvas(1, 1, 1.0).boxes(0, 1, 0, 1, 0)


@kernel
def _blend_boxes(pixels: Colours, edges: Floats, colours: Colours, radius: float) -> None:
    rows, columns = pixels.shape
    for i in range(len(colours)):
        left, right, top, bottom = edges[0, i], edges[1, i], edges[2, i], edges[3, i]
        colour = np.int64(colours[i])
        opacity = (colour >> 24) * (256.0 / 255.0)
        red_blue, alpha_green = colour & 0xFF00FF, 0xFF0000 | colour >> 8 & 0xFF
        corner = min(radius, 0.5 * min(right - left, bottom - top))
        for y in range(int(max(top, 0.0)), int(min(bottom + 0.999, float(rows)))):
            row_opacity = opacity * (min(bottom, y + 1.0) - max(top, float(y)))
            into_corner = min(max(top + corner - y - 0.5, y + 0.5 - bottom + corner), corner)
            inset = 0.0
            if into_corner > 0.0:
                inset = corner - (corner * corner - into_corner * into_corner) ** 0.5
            start, stop = max(left + inset, 0.0), min(right - inset, float(columns))
            for x in range(int(start), int(stop + 0.999)):
                new = int(row_opacity * (min(stop, x + 1.0) - max(start, float(x))))
                old = np.int64(pixels[y, x])
                # Two channels share each multiplication.
                low = (red_blue * new + (old & 0xFF00FF) * (256 - new)) >> 8 & 0xFF00FF
                high = (alpha_green * new + (old >> 8 & 0xFF00FF) * (256 - new)) & 0xFF00FF00
                pixels[y, x] = low | high

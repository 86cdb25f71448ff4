"""The colour of each note."""

import numpy as np

from ..theme import Theme
from .canvas import Colours, ramp, rgba
from .scene import Scene

FADED = 0x30FFFFFF
SOFTEST, LOUDEST = 30, 108  # the velocities at the ends of the ramp: most playing lies between
# By mode and by semitones above the tonic; -1 is outside the scale. Minor has both sevenths.
DEGREES = np.array(
    [[0, -1, 1, -1, 2, 3, -1, 4, -1, 5, -1, 6], [0, -1, 1, 2, -1, 3, -1, 4, 5, -1, 6, 6]]
)


def note_colours(scene: Scene, by: str, theme: Theme, spotlit: int | None) -> Colours:
    """With a part in the spotlight, the others fade."""
    colours = _by_kind(scene, by, theme)
    if spotlit is not None and not scene.backdrop.is_live:
        colours[scene.backdrop.part != spotlit] &= FADED
    return colours


def _by_kind(scene: Scene, by: str, theme: Theme) -> Colours:
    notes = scene.backdrop
    if by == "loudness":
        shades = ramp(theme.loudness, LOUDEST - SOFTEST + 1)
        return shades.take(scene.velocity - SOFTEST, mode="clip")
    if by == "voice":
        category = np.where(notes.voice < 0, -1, notes.voice % len(theme.categories))
    else:
        degree = DEGREES[notes.key // 12, (notes.pitch - notes.key) % 12]
        category = np.where(notes.key < 0, -1, degree)
    return np.array([rgba(colour) for colour in (*theme.categories, theme.dim)], np.uint32)[
        category
    ]

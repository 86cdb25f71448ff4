"""MusicXML in: a score that plays its markings literally, and keeps them in `Score.marks`."""

from .reader import read_musicxml

__all__ = ["read_musicxml"]

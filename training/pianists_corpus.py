"""Scores with pianists' performances aligned to them, a folder for each piece."""

import csv
import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..score import load
from ..score.arrays import Floats, Ints
from ..score.events import SUSTAIN
from ..score.performance import Performance
from ..score.score import Score
from .pianists_measures import Curves, Sheet, curves, deviation

PLAYED_COLUMNS = ("onset", "duration", "velocity", "pedal")


@dataclass(frozen=True)
class Piece:
    """Rows of the sheet, of a take and of a per-note curve are the notes of `plain`, in order."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def plain(self) -> Score:
        return load(self.folder / "plain.mid")

    @cached_property
    def marked(self) -> Score:
        return load(self.folder / "score.mxl")

    @cached_property
    def sheet(self) -> Sheet:
        every = read_rows(self.folder / "notes.csv.gz")
        rows = [r for r in every if r["in_plain"] == "1"]
        index = {(r["score_onset"], r["pitch"]): i for i, r in enumerate(rows)}
        others = [r for r in every if r["in_plain"] == "0" and float(r["score_duration"]) > 0]
        return Sheet(
            [r["id"] for r in rows],
            [int(r["pitch"]) for r in rows],
            np.array([float(r["score_onset"]) for r in rows]),
            np.array([float(r["score_duration"]) for r in rows]),
            {r["id"]: index[at] for r in others if (at := (r["score_onset"], r["pitch"])) in index},
        )

    @cached_property
    def takes(self) -> dict[str, Floats]:
        """By name: onset, duration, velocity and pedal of each note; NaN where it was left out."""
        takes = {}
        for path in sorted(self.folder.glob("takes/*.csv.gz")):
            played = {r["id"]: [float(r[c]) for c in PLAYED_COLUMNS] for r in read_rows(path)}
            rows = [played.get(i, [np.nan] * 4) for i in self.sheet.ids]
            takes[path.name.removesuffix(".csv.gz")] = np.array(rows)
        return takes

    def recording(self, take: str) -> Path:
        return self.folder / "takes" / f"{take}.mid"

    @cached_property
    def curves(self) -> list[Curves]:
        return [curves(self.sheet, played) for played in self.takes.values()]

    def usual_size(self, aspect: str) -> float:
        """The standard deviation of the median pianist."""
        return max(float(np.median([deviation(take[aspect]) for take in self.curves])), 1e-3)

    def consensus(self, aspect: str) -> Floats:
        """The mean of the takes, each centred and at the usual size; NaN where none has a value.

        No other curve has a higher mean correlation with the takes.
        """
        usable = [take[aspect] for take in self.curves if deviation(take[aspect]) > 0]
        if not usable:
            return np.full_like(self.curves[0][aspect], np.nan)
        scaled = [(curve - np.nanmean(curve)) / deviation(curve) for curve in usable]
        return mean_of_known(scaled) * self.usual_size(aspect)

    def rows_of(self, score: Score) -> Ints:
        """The sheet's row for each note of `plain`, `marked` or a variant of them, or -1."""
        if score.marks is None:
            return np.arange(len(score.notes))
        index = self.sheet.doubles | {name: i for i, name in enumerate(self.sheet.ids)}
        return np.array([index.get(name, -1) for name in score.marks.id.tolist()])


def pieces(split: Path) -> list[Piece]:
    return [Piece(path.parent) for path in sorted(split.glob("*/notes.csv.gz"))]


def read_rows(path: Path) -> list[dict[str, str]]:
    with gzip.open(path, "rt", newline="") if path.suffix == ".gz" else path.open() as file:
        return list(csv.DictReader(file))


def mean_of_known(arrays: Sequence[Floats]) -> Floats:
    with np.errstate(invalid="ignore"):
        mean: Floats = np.nansum(arrays, axis=0) / np.isfinite(arrays).sum(axis=0)
    return mean


def as_take(performance: Performance) -> Floats:
    """A performance of `plain` in the columns of a take, with no file in between."""
    pedal = performance.added.is_control(SUSTAIN)
    latest = np.searchsorted(performance.added.at_q[pedal], performance.release_q, side="right")
    depth = np.r_[0, performance.added.data2[pedal]][latest]
    return np.column_stack(
        (performance.onset_s, performance.duration_s, performance.velocity, depth)
    )

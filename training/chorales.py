"""Bach's chorales as rolls: [sixteenth, voice] of pitches."""

import csv
import gzip
from pathlib import Path

import numpy as np

from ..score.arrays import Ints

STEP_S = 0.2


def read_chorales(folder: Path) -> list[Ints]:
    return [_read_roll(path) for path in sorted(folder.glob("*.csv.gz"))]


def _read_roll(path: Path) -> Ints:
    with gzip.open(path, "rt") as file:
        rows = list(csv.DictReader(file))
    starts = [round(float(row["onset"]) / STEP_S) for row in rows]
    ends = [s + round(float(row["duration"]) / STEP_S) for s, row in zip(starts, rows, strict=True)]
    roll = np.zeros((max(ends), 4), np.int64)
    for start, end, row in zip(starts, ends, rows, strict=True):
        roll[start:end, int(row["voice"])] = int(row["pitch"])
    return roll


def missing_last(roll: Ints, voice: int) -> Ints:
    return roll[:, [*(other for other in range(4) if other != voice), voice]]


def report_guesses(name: str, lines: list[Ints], guesses: list[Ints]) -> None:
    """Print how often a guess is right, over all steps and where the true pitch changes."""
    right = np.concatenate(lines) == np.concatenate(guesses)
    changes = np.concatenate([np.diff(line, prepend=line[0]) != 0 for line in lines])
    print(
        f"{name}: {right.mean():.1%} of steps, {right[changes].mean():.1%} where the pitch changes"
    )

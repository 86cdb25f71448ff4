"""Tables for spreadsheets and scripts."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .output import replacing

DECIMALS = 6
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
ROWS_AT_ONCE = 10_000


def write_table(path: str | Path, columns: Mapping[str, ArrayLike]) -> None:
    """Write columns of equal length as CSV, under their names."""
    arrays = [np.asarray(column) for column in columns.values()]
    with replacing(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        for start in range(0, len(arrays[0]), ROWS_AT_ONCE):
            cells = [_cells(array[start : start + ROWS_AT_ONCE]) for array in arrays]
            writer.writerows(zip(*cells, strict=True))


def _cells(column: np.ndarray) -> Any:
    match column.dtype.kind:
        case "f":
            return (column.astype(np.float64).round(DECIMALS) + 0.0).tolist()  # + 0.0: no "-0.0"
        case "b":
            return column.astype(int).tolist()
        case "U":  # text from a user's file must not run as a spreadsheet's formula
            return [f"'{t}" if t.startswith(FORMULA_STARTS) else t for t in column.tolist()]
    return column.tolist()

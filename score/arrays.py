"""Array types, and the one way in which loops are compiled."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])
Table = TypeVar("Table")


def kernel(function: Function) -> Function:
    """Compile a loop on first use and keep it on disk. It runs without the interpreter lock."""
    import numba

    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def fast_kernel(function: Function) -> Function:
    """A `kernel` whose sums may be reordered, so that they vectorise. It must meet no NaN."""
    import numba

    return cast(
        Function, numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function)
    )


def take_rows(table: Table, rows: Ints | Bools | slice) -> Table:
    """Some rows of a dataclass whose array fields are columns of equal length."""
    anything: Any = table
    columns = {field.name: getattr(table, field.name) for field in fields(anything)}
    chosen = {name: c[rows] for name, c in columns.items() if isinstance(c, np.ndarray)}
    return cast(Table, replace(anything, **chosen))


def join_rows(*tables: Table) -> Table:
    """The rows of several dataclasses of one kind, whose fields are all columns."""
    first: Any = tables[0]
    columns = (np.concatenate([getattr(t, field.name) for t in tables]) for field in fields(first))
    return cast(Table, type(first)(*columns))


def last_at_or_before(marks: Floats | Ints, positions: Floats | Ints | float) -> Ints:
    """The index of the sorted mark in force at each position; the first holds before itself too."""
    return cast(Ints, np.maximum(np.searchsorted(marks, positions, side="right") - 1, 0))

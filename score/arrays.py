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
    from .compiler import compile_lazily  # numba is slow to import, and not all need it

    return cast(Function, compile_lazily(function))


def fast_kernel(function: Function) -> Function:
    """A `kernel` whose sums may be reordered, so that they vectorise. It must meet no NaN."""
    from .compiler import compile_lazily

    return cast(Function, compile_lazily(function, fastmath=True))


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

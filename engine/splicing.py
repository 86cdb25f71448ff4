"""Putting tables of notes together into new pieces."""

from dataclasses import fields
from typing import Any, cast

import numpy as np

from ..score.arrays import Table


def join_rows(*tables: Table) -> Table:
    """The rows of several dataclasses of one kind, whose fields are all columns."""
    first: Any = tables[0]
    columns = (np.concatenate([getattr(t, field.name) for t in tables]) for field in fields(first))
    return cast(Table, type(first)(*columns))

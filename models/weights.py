"""The trained weights that ship with the product: plain arrays in assets/weights."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

FORMAT = 1


def weights_path(name: str) -> Path:
    return Path(str(files("agogic.assets"))) / "weights" / f"{name}.npz"


@cache
def load_weights(name: str) -> Mapping[str, NDArray[Any]]:
    """Read once and shared, so callers must not change the arrays."""
    with np.load(weights_path(name)) as stored:
        return dict(stored)


def save_weights(path: Path, arrays: Mapping[str, ArrayLike]) -> None:
    stored: dict[str, Any] = {"format": FORMAT, **arrays}
    np.savez_compressed(path, **stored)

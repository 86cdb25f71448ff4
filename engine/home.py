"""Where the user's settings, styles and recordings are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """The folder that AGOGIC_HOME names, or else the system's usual one. It may not exist yet."""
    return Path(os.environ.get("AGOGIC_HOME") or user_data_path("agogic", appauthor=False))

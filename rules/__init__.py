"""Performance rules and decision rules."""

from typing import Literal

Sync = Literal["top", "melodic"]  # here, so that listing styles imports no rule

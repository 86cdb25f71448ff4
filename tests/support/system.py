import os

import pytest


def need(found, what):
    """Skip where a system program is missing; in CI, where it must be there, fail."""
    if found:
        return
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")

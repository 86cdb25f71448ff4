"""Trained weights, built-in styles and demo pieces."""

from pathlib import Path

FOLDER = Path(__file__).parent
WEIGHTS = FOLDER / "weights"
STYLES = FOLDER / "styles"
DEMOS = FOLDER / "demos"

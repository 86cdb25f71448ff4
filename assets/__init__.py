"""Trained weights, built-in styles and demo pieces."""

from pathlib import Path

FOLDER = Path(__file__).parent
WEIGHTS = FOLDER / "weights"
STYLES = FOLDER / "styles"
DEMOS = FOLDER / "demos"
# By title; the window opens with the first.
DEMO_PIECES = {
    "Chopin: Prelude in A, op. 28 no. 7": DEMOS / "chopin-prelude.mid",
    "Petzold: Minuet in G": DEMOS / "petzold-minuet.mid",
    "Joplin: The Entertainer": DEMOS / "joplin-entertainer.mid",
}

"""More music to learn from: pieces without labels, model-labelled by the whole-file listener."""

from pathlib import Path

import numpy as np

from ...engine.analyser import analyse
from ...score import load
from ...score.analysis import PHRASE
from ..keys_corpus import Labelled

# Some of these sonatas are among the pieces on which keys are measured.
LEFT_OUT = ("Beethoven", "Mozart")


def model_labelled(data: Path) -> tuple[list[Labelled], list[Labelled]]:
    """The pianists' scores and the chorales, from their `train` folders."""
    scores = sorted((data / "pianists" / "train").glob("*/plain.mid"))
    return (
        [_label(path) for path in scores if not path.parent.name.startswith(LEFT_OUT)],
        [_label(path) for path in sorted((data / "chorales" / "train").glob("*.mid"))],
    )


def _label(path: Path) -> Labelled:
    score = load(path)
    heard = analyse(score)
    ends = heard.phrases.last_onset[heard.phrases.level == PHRASE]
    layer = np.where(heard.voices.is_melody, 0, 1)
    key, root = heard.harmony.key, heard.harmony.chord_root
    return Labelled(path.stem, score, key, root, np.isin(score.onsets.of_note, ends), layer)

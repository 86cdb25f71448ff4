"""Music with analysts' labels: a folder of NAME.mid, each with a row a note in NAME.csv.gz."""

import csv
import gzip
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..score import load
from ..score.arrays import Bools, Ints
from ..score.errors import Refusal
from ..score.score import Score

Chorale = tuple[Score, list[Ints]]  # each voice's notes; a unison is in two of them


@dataclass(frozen=True, eq=False)
class Labelled:
    """The labels have a row for each of the score's notes."""

    name: str
    score: Score
    key: Ints  # 0-11 major and 12-23 minor
    chord_root: Ints  # -1 where there is none
    phrase_end: Bools
    layer: Ints  # as engraved; 0 is the upper staff's first


def read_labels(midi: Path) -> list[dict[str, str]]:
    with gzip.open(midi.with_suffix(".csv.gz"), "rt") as table:
        return list(csv.DictReader(table))


def read_labelled(folder: Path) -> list[Labelled]:
    """Such as keys/piano/train or keys/songs/dev."""
    pieces = []
    for midi in sorted(folder.glob("*.mid")):
        score, rows = load(midi), read_labels(midi)
        if [int(row["pitch"]) for row in rows] != score.notes.pitch.tolist():
            raise Refusal(f"{midi}: its labels are for other notes")
        pieces.append(
            Labelled(
                midi.stem,
                score,
                np.array([int(row["tonic"]) + 12 * (row["mode"] == "minor") for row in rows]),
                np.array([int(row["chord_root"] or -1) for row in rows]),
                np.array([row["phrase_end"] == "1" for row in rows]),
                np.array([int(row["voice"]) for row in rows]),
            )
        )
    if not pieces:
        raise Refusal(f"{folder}: there are no MIDI files in it")
    return pieces


def read_chorale_voices(folder: Path) -> list[Chorale]:
    chorales = []
    for midi in sorted(folder.glob("*.mid")):
        score, rows = load(midi), read_labels(midi)
        places = zip(score.onset_s.round(2).tolist(), score.notes.pitch.tolist(), strict=True)
        note_at = {place: i for i, place in enumerate(places)}
        notes = np.array([note_at[round(float(r["onset"]), 2), int(r["pitch"])] for r in rows])
        voice = np.array([int(row["voice"]) for row in rows])
        chorales.append((score, [notes[voice == v] for v in range(4)]))
    return chorales

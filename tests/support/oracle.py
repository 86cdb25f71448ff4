"""The melodies whose performances by Director Musices are known."""

import csv
import json
import os
from collections import defaultdict
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np

from agogic.rules.line import REST, Line
from agogic.score import Score
from agogic.score.events import Events, time_signature
from agogic.score.meter import Meters
from agogic.score.notes import Notes
from agogic.score.tempo import TempoMap
from support.tunes import pitch_class

FOLDER = Path(os.environ.get("KTH_ORACLE") or Path(__file__).parents[1] / "data" / "kth-oracle")
MELODIES = json.loads((FOLDER / "melodies.json").read_text("utf-8"))
QUANTITIES = ("d_ioi_ms", "d_level_db", "off_ms", "cents")


def read_rows(name, kind):
    return list(csv.DictReader((FOLDER / f"{name}.{kind}.csv").read_text("utf-8").splitlines()))


@cache
def expected(name):
    """By case and k: a row of the four quantities for each event."""
    cases = defaultdict(list)
    for row in sorted(read_rows(name, "expected"), key=lambda r: (int(r["voice"]), int(r["i"]))):
        cases[row["case"], float(row["k"])].append([float(row[q]) for q in QUANTITIES])
    return {case: np.array(rows) for case, rows in cases.items()}


@cache
def melody(name, voices=1):
    about = MELODIES[name]
    rows = [row for row in read_rows(name, "score") if int(row["voice"]) < voices]
    quarter_ms = 60_000 / about["bpm"] * about["metre"][1] / 4
    written_ms = np.array([float(row["ioi_ms"]) for row in rows])
    onset_q, chords, slurred = [], [], []
    for row in rows:
        if row["i"] == "0":
            at_q, under_slur = Fraction(0), False
        onset_q.append(float(at_q))
        at_q += 4 * Fraction(row["value"])
        chords.append(row["chord"].split(":") if row["chord"] else chords[-1])
        under_slur = "start" in row["slur"] or (under_slur and "end" not in row["slur"])
        slurred.append(under_slur)

    def phrase_marks(column):
        return np.array([[level in row[column] for level in "4567"] for row in rows])

    nothing, all_of_them = np.zeros(len(rows)), np.ones(len(rows), bool)
    return Line(
        tempo=TempoMap.steady(quarter_ms / 1000),
        meters=Meters.from_changes([(0.0, *about["metre"])]),
        seed=None,
        voice=np.array([int(row["voice"]) for row in rows]),
        onset_q=np.array(onset_q),
        written_ms=written_ms,
        pitch=np.array([float(row["pitch"] or REST) for row in rows]),
        tonic=np.full(len(rows), pitch_class(about["key"].split()[0])),
        chord_root=np.array([pitch_class(root) for root, _ in chords]),
        chord_quality=np.array([("maj", "min", "dim").index(quality) for _, quality in chords]),
        new_chord=np.array([bool(row["chord"]) for row in rows]),
        phrase_starts=phrase_marks("phrase_start"),
        phrase_ends=phrase_marks("phrase_end").astype(float),
        slurred=np.array(slurred),
        staccato=np.array([row["staccato"] == "1" for row in rows]),
        is_melody=all_of_them,
        is_bass=all_of_them,
        ioi_ms=written_ms,
        level_db=nothing,
        off_ms=nothing,
        cents=nothing,
    )


def as_score(name):
    """The melody as a file holds it, without its chords and phrases."""
    line = melody(name)
    columns = line.onset_q, line.written_ms / line.quarter_ms, line.pitch
    events = Events.of([(0.0, 0, time_signature(*MELODIES[name]["metre"]))])
    return Score(Notes.of(*(column[line.is_note] for column in columns)), line.tempo, events)

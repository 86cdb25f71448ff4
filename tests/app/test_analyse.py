import csv
from dataclasses import replace
from pathlib import Path

import mido
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agogic.app.cli import main
from agogic.assets import DEMO_PIECES
from agogic.engine.analysis_table import analysis_table
from agogic.models.listening.listener import LISTENERS
from agogic.score.arrays import take_rows
from agogic.score.corrections import Corrections
from support.midi import FORMS
from support.scores import scores

MINUET = DEMO_PIECES["Petzold: Minuet in G"]
COLUMNS = "onset pitch tonic mode confidence degree chord_root voice phrase_end saliency next_pitch"


@pytest.fixture
def table(tmp_path):
    def analyse(piece, *options):
        assert main(["analyse", str(piece), "-o", str(tmp_path / "heard.csv"), *options]) == 0
        with (tmp_path / "heard.csv").open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return analyse


def test_the_table_of_a_minuet_in_g(table):
    rows = table(MINUET)
    assert list(rows[0])[:12] == [*COLUMNS.split(), "surprise_bits"]
    places = [(float(row["onset"]), int(row["pitch"])) for row in rows]
    assert places == sorted(places)
    last = {name: rows[-1][name] for name in ("tonic", "mode", "chord_name", "phrase_end")}
    assert last == {"tonic": "7", "mode": "major", "chord_name": "G", "phrase_end": "1"}
    assert {row["note_name"] for row in rows if int(row["pitch"]) % 12 == 6} == {"F♯"}


def test_a_key_can_be_locked(table):
    assert {(row["tonic"], row["mode"]) for row in table(MINUET, "--key", "Em")} == {("4", "minor")}


@pytest.mark.parametrize("listener", LISTENERS)
def test_live_rows_do_not_change_when_the_rest_of_the_file_is_cut_off(table, tmp_path, listener):
    whole = mido.MidiFile(MINUET)
    messages = list(mido.merge_tracks(whole.tracks))
    in_full = table(MINUET, "--live", "--listener", listener)
    for kept in (len(messages) // 5, len(messages) * 2 // 3):
        while not messages[
            kept
        ].time:  # not in mid-chord, where the file's order is not the table's
            kept += 1
        cut = mido.MidiFile(ticks_per_beat=whole.ticks_per_beat)
        cut.tracks.append(
            mido.MidiTrack([*messages[:kept], mido.MetaMessage("end_of_track", time=1)])
        )
        cut.save(tmp_path / "cut.mid")
        rows = table(tmp_path / "cut.mid", "--live", "--listener", listener)
        assert 10 < len(rows) < len(in_full)
        assert rows == in_full[: len(rows)]


@settings(max_examples=25)
@given(scores(), st.floats(0, 1))
def test_a_live_row_knows_neither_later_rows_nor_later_releases(score, share):
    kept = round(share * len(score.notes))
    notes = take_rows(score.notes, slice(kept))
    still_held = notes.end_q > notes.onset_q.max(initial=0) + 1e-3
    cut = replace(score, notes=replace(notes, duration_q=notes.duration_q + 3 * still_held))
    whole, start = (analysis_table(s, "default", Corrections(), live=True) for s in (score, cut))
    for name, column in start.items():
        assert np.array_equal(column, whole[name][:kept]), name


@pytest.mark.parametrize("options", [[], ["--live"]])
def test_a_batch_goes_on_past_a_bad_file(tmp_path, capsys, options):
    names = ("refuse-text-file", "empty-song", "daw-drums")
    files = [str(FORMS / f"{name}.mid") for name in names]
    assert main(["analyse", *files, "-o", str(tmp_path / "tables"), *options]) != 0
    assert sorted(path.stem for path in Path(tmp_path, "tables").iterdir()) == sorted(names[1:])
    (line,) = capsys.readouterr().err.splitlines()
    assert "refuse-text-file.mid" in line

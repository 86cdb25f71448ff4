import csv
import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from agogic.app.cli import main
from agogic.assets import DEMO_PIECES
from agogic.engine import Controls
from agogic.engine.setups import Setup, save_setup
from agogic.score import load
from agogic.score.table import write_table
from support.midi import FORMS


@pytest.fixture
def piece(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(DEMO_PIECES["Petzold: Minuet in G"], "Menuet à deux.mid"))


def render(*words):
    return main(["render", *map(str, words)])


def test_the_table_describes_the_file(piece):
    assert render(piece, "-o", "out dir", "--notes") == 0
    played = load(Path("out dir", piece.name))
    with Path("out dir", piece.stem + ".csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0])[:6] == ["id", "pitch", "score_onset", "onset", "duration", "velocity"]
    assert "pianist_velocity" in rows[0]
    table = sorted(
        [float(row[c]) for c in ("pitch", "onset", "duration", "velocity")] for row in rows
    )
    columns = played.notes.pitch, played.onset_s, played.duration_s, played.notes.velocity
    assert np.allclose(table, sorted(zip(*columns, strict=True)), rtol=0, atol=1e-3)


def test_the_same_arguments_give_the_same_bytes(piece):
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        render(piece, "-o", f"{name}.mid", "--seed", seed)
    a, b, c = (Path(f"{name}.mid").read_bytes() for name in "abc")
    assert a == b != c


def test_a_setup_is_rendered_and_options_overrule_it(piece):
    save_setup(Setup(piece, "kth", controls=Controls(k=2, tempo=1.5)), "work.agogic")
    render("work.agogic", "-o", "a.mid", "--k", 7)
    render(piece, "-o", "b.mid", "--style", "kth", "--k", 7, "--tempo", 1.5)
    assert Path("a.mid").read_bytes() == Path("b.mid").read_bytes()


def test_a_bad_file_costs_one_line_and_the_others_are_done(piece, capsys):
    assert render(FORMS / "refuse-truncated.mid", "absent.mid", piece, "-o", "out") == 1
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == 2
    assert "refuse-truncated.mid: truncated" in lines[0]
    assert "absent.mid: cannot be read" in lines[1]
    assert [path.name for path in Path("out").iterdir()] == [piece.name]


def test_no_output_replaces_an_input_or_another_output(piece, capsys):
    before = piece.read_bytes()
    Path("link.mid").symlink_to(piece)
    save_setup(Setup(piece), "work.agogic")
    for source, out in (piece, piece), (piece, "."), (piece, "link.mid"), ("work.agogic", piece):
        assert render(source, "-o", out) == 1
        assert "would replace the input" in capsys.readouterr().err
    assert piece.read_bytes() == before

    twin = shutil.copy(FORMS / "format0.mid", piece.with_suffix(".kar"))
    assert render(piece, twin, "-o", "out") == 1
    assert "would replace that of" in capsys.readouterr().err
    assert len(load(Path("out", piece.name)).notes) == len(load(piece).notes)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "out.mp3"], "must be a folder or end in"),
        (["-o", "out.mid", "--k", "10"], "k must be from 0 to 9"),
        (["-o", "out.mid", "--k", "nan"], "k must be from 0 to 9"),
        (["-o", "out.mid", "--style", "romantik"], "did you mean romantic"),
        (["-o", "out.mid", "--seed", "-1"], "seed must be 0 or more"),
        (["-o", "out.mid", "--listener", "nobody"], "nobody"),
    ],
)
def test_a_bad_option_is_one_line(piece, words, message, capsys):
    assert render(piece, *words) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert list(Path().iterdir()) == [piece]


def test_a_full_disk_leaves_the_earlier_output(piece, monkeypatch, capsys):
    def fill_up(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("out.mid").write_text("earlier")
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    assert render(piece, "-o", "out.mid") == 1
    assert "out.mid: cannot be written: No space left" in capsys.readouterr().err
    assert Path("out.mid").read_text() == "earlier"
    assert len(list(Path().iterdir())) == 2


def test_text_in_a_table_is_never_a_formula(tmp_path):
    write_table(tmp_path / "t.csv", {"id": ["=1+1", "n1"], "x": [-0.5, -0.0]})
    assert (tmp_path / "t.csv").read_text() == "id,x\n'=1+1,-0.5\nn1,0.0\n"


@pytest.mark.parametrize("words", ["--help", "ports"])
def test_light_commands_import_neither_numba_nor_qt(words):
    command = [sys.executable, "-X", "importtime", "-m", "agogic.app", words]
    imports = subprocess.run(command, capture_output=True, text=True).stderr
    assert "agogic.app.cli" in imports
    assert "numba" not in imports
    assert "PySide6" not in imports


def test_a_karaoke_name_is_a_file_and_no_folder(tmp_path):
    assert main(["render", str(FORMS / "karaoke.kar"), "-o", str(tmp_path / "sung.kar")]) == 0
    assert (tmp_path / "sung.kar").read_bytes().startswith(b"MThd")


def test_the_first_run_tells_a_terminal_that_it_compiles(tmp_path):
    pty = pytest.importorskip("pty", reason="needs a pseudo-terminal")

    def told():
        ours, theirs = pty.openpty()
        piece = FORMS / "refuse-text-file.mid", FORMS / "empty-song.mid"
        command = [sys.executable, "-m", "agogic.app", "render", *piece, "-o", tmp_path / "out"]
        cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        subprocess.run(command, stderr=theirs, env=cold)
        with os.fdopen(ours, "rb", buffering=0) as terminal, os.fdopen(theirs, "wb"):
            return terminal.read(9999).count(b"compiling")

    assert (told(), told()) == (1, 0)

import errno
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDialog, QMessageBox

from agogic.app.cli import main
from agogic.app.settings import Settings, read_settings, settings_path
from agogic.assets import DEMO_PIECES
from agogic.engine import load_style, perform
from agogic.engine.realtime import commands as to
from agogic.score import load, save
from support.midi import FORMS
from support.window import choose, from_menu, open_piece, page, settle

CHOPIN, MINUET, _ = DEMO_PIECES.values()


def shape(window):
    choose(window.deck.styles, "Romantic")
    window.desk.steering.draw("k", [(3.0, 1.0)])
    window.desk.steering.draw("k", [(3.0, 1.0), (30.0, 9.0)])
    window.desk.steering.move({"valence": 0.5})
    from_menu(window, "Edit", "Key from Here", "D major")


def test_a_saved_set_up_reopens_and_renders_what_the_window_exports(window, user, launch, tmp_path):
    shape(window)
    user.paths += [tmp_path / "op. 28 é", tmp_path / "window.mid"]
    from_menu(window, "File", "Save Set-up")
    assert not window.isWindowModified()
    window.desk.document.compare(True)  # is never exported
    from_menu(window, "File", "Export MIDI", "Rubato in the Tempo Map")
    setup = tmp_path / "op. 28 é.agogic"
    assert main(["render", str(setup), "-o", str(tmp_path / "command.mid")]) == 0
    assert (tmp_path / "window.mid").read_bytes() == (tmp_path / "command.mid").read_bytes()
    again = launch()
    from_menu(again, "File", "Open Recent", str(setup))
    assert again.desk.document.setup == window.desk.document.setup


def test_an_export_straight_after_a_change_of_style_is_in_that_style(window, user, tmp_path):
    user.paths.append(tmp_path / "window.mid")
    choose(window.deck.styles, "Baroque")
    window.files.export(".mid")
    settle(window.desk)
    save(perform(load(CHOPIN), "baroque"), tmp_path / "baroque.mid")
    assert (tmp_path / "window.mid").read_bytes() == (tmp_path / "baroque.mid").read_bytes()


@pytest.mark.parametrize(
    "answer, path, closes", [("Cancel", None, False), ("Save", "", False), ("Discard", None, True)]
)
def test_quitting_with_unsaved_work_asks_first(window, user, answer, path, closes):
    window.deck.k.setValue(700)
    user.answers.append(getattr(QMessageBox, answer))
    user.paths.append(path)
    assert window.close() == closes
    assert "Save" in user.questions[0]


def test_k_goes_along_to_the_next_piece_but_other_work_is_asked_about(window, desk, user):
    window.deck.k.setValue(700)
    open_piece(window, MINUET)
    assert (desk.document.setup.file, window.deck.k.amount) == (MINUET, 7)
    shape(window)
    user.answers.append(QMessageBox.Cancel)
    open_piece(window, CHOPIN)
    assert desk.document.setup.file == MINUET


def test_work_outlives_a_window_that_was_killed(window, desk, launch):
    shape(window)
    desk.rescue.keep()
    assert launch().desk.notices.top is None  # its window still runs
    desk.rescue._lock.unlock()
    later = launch()
    later.notice.offers[0].click()
    settle(later.desk)
    assert later.desk.document.setup == desk.document.setup
    assert later.isWindowModified() and later.desk.document.path is None


def test_a_dropped_file_opens_and_a_refused_one_leaves_the_piece(window, desk, qtbot):
    for path in MINUET, FORMS / "refuse-truncated.mid":
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
        qtbot.wait(5)
        settle(desk)
    assert desk.document.setup.file == MINUET
    assert "refuse-truncated.mid" in window.notice.text.text()


def test_a_refused_file_at_the_start_leaves_the_demo_and_the_reason(launch, tmp_path):
    window = launch(tmp_path / "absent.mid")
    assert window.desk.document.setup.file == CHOPIN and "absent.mid" in window.notice.text.text()


def test_the_window_answers_while_a_piece_loads(window, desk, engine):
    gate = threading.Event()
    desk.document.loader.run("", lambda _: gate.wait(), lambda _: None)
    window.files.open(MINUET)
    window.deck.play.click()
    window.deck.k.setValue(200)
    assert engine.all(to.Play) and desk.document.setup.file == CHOPIN
    gate.set()
    settle(desk)
    assert (desk.document.setup.file, window.deck.k.amount) == (MINUET, 2)


def test_work_done_while_another_piece_loads_is_not_lost(window, desk):
    window.files.open(MINUET)
    desk.steering.move({"valence": 0.5})
    settle(desk)
    assert (desk.document.setup.file, desk.document.setup.controls.valence) == (CHOPIN, 0.5)
    assert "not opened" in window.notice.text.text()


def test_an_export_never_replaces_the_piece(window, user, told, tmp_path):
    piece = Path(shutil.copy(MINUET, tmp_path))
    open_piece(window, piece)
    user.paths.append(piece)
    from_menu(window, "File", "Export MIDI", "No Rubato")
    assert "would replace" in told() and piece.read_bytes() == MINUET.read_bytes()


def test_a_full_disk_is_said_and_nothing_is_lost(window, user, told, tmp_path, monkeypatch):
    def fill(path, *_, **__):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    window.deck.k.setValue(700)
    monkeypatch.setattr(Path, "write_bytes", fill)
    monkeypatch.setattr(Path, "write_text", fill)
    user.paths += [tmp_path / "out.mid", tmp_path / "work.agogic"]
    from_menu(window, "File", "Export MIDI", "Rubato in the Notes")
    assert "out.mid" in told() and "No space" in told()
    user.answers.append(QMessageBox.Save)
    assert not window.close()
    assert "work.agogic" in told() and not list(tmp_path.iterdir())


def test_a_sound_export_shows_progress_and_a_cancel_leaves_nothing(
    window, desk, user, qtbot, tmp_path
):
    desk.preferences.change(output="piano")
    desk.steering.move({"tempo": 0.25})
    user.paths.append(tmp_path / "slow.wav")
    window.files.export(".wav")
    job = desk.tasks.jobs[0]
    qtbot.waitUntil(lambda: bool(job.fraction), timeout=60_000)
    window.progress.cancel.click()
    desk.tasks.close()
    assert job.fraction < 1 and not list(tmp_path.iterdir())


def test_a_saved_style_sounds_as_the_faders_did(window, desk, user):
    desk.steering.move({"weight:high_loud": 2.0})
    before = desk.document.performance.velocity
    user.paths.append(settings_path().parent / "styles" / "bright")
    from_menu(window, "File", "Save Style")
    assert load_style("bright").rules["high_loud"] == 2
    assert window.deck.styles.currentText() == "Bright" and not desk.document.setup.controls.weights
    assert np.array_equal(desk.document.performance.velocity, before)


def test_a_style_is_learned_from_a_recording_and_another_piece_is_refused(
    window, user, qtbot, tmp_path
):
    save(perform(load(CHOPIN), "romantic"), tmp_path / "take.mid", "notes")
    from_menu(window, "File", "Learn")
    dialog = window.findChild(QDialog)
    for take, report in (MINUET, "not a recording"), (tmp_path / "take.mid", "matched"):
        dialog.remove.click()
        user.paths.append(take)
        dialog.add_own.click()
        qtbot.waitUntil(lambda: not dialog.worker.jobs, timeout=120_000)
        assert report in dialog.report.text().lower()
    user.paths.append(tmp_path / "teacher")
    dialog.keep.click()
    settle(window.desk)
    assert window.desk.document.plan.style.learned
    assert window.desk.document.plan.style == load_style(tmp_path / "teacher.toml")


def test_the_layout_is_remembered(window, launch):
    page(window, "Listen")
    from_menu(window, "View", "Appearance", "Dark")
    assert window.close() and read_settings().geometry
    again = launch()
    assert again.drawer.panels["Listen"].isVisible()
    assert again.palette().window().color().lightness() < 64


@pytest.mark.parametrize(
    "damage",
    [b"\xff\0\1", b"output = [", b'buffer_ms = "x"', b"recent = [1]", b'curves = {auto = "x"}'],
)
def test_damaged_settings_never_stop_the_start_and_are_not_overwritten(launch, damage):
    settings_path().write_bytes(damage)
    window = launch()
    assert (
        window.desk.preferences.now == Settings() and "settings.toml" in window.notice.text.text()
    )
    window.desk.preferences.change(colouring="voice")
    assert window.close() and settings_path().read_bytes() == damage

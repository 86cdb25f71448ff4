"""Files that move or change, two things at once, and two windows."""

import shutil
import threading
from pathlib import Path

import pytest

from agogic.app.settings import read_settings, settings_path
from agogic.app.window import files
from agogic.assets import DEMO_PIECES
from agogic.engine import load_style
from agogic.engine.controls import PartControls
from agogic.engine.realtime import commands as to
from agogic.engine.setups import open_setup
from agogic.engine.styles import save_style
from support.tunes import tune
from support.window import choose, from_menu, open_piece, page, saved, settle, tell

CHOPIN, MINUET, THIRD = DEMO_PIECES.values()


def hold_up(worker):
    gate = threading.Event()
    worker.run("", lambda _: gate.wait(30), lambda _: None)
    return gate


def test_a_file_that_is_asked_for_while_another_loads_is_opened(window, desk):
    window.files.open(MINUET)
    window.files.open(THIRD)
    settle(desk)
    assert desk.document.setup.file == THIRD
    assert desk.player.engine.last(to.Load).plan.score.title == desk.document.title != ""


def test_a_style_chosen_while_a_piece_loads_goes_along_to_it(window, desk):
    window.files.open(MINUET)
    choose(window.deck.styles, "Baroque")
    settle(desk)
    assert (desk.document.setup.file, desk.document.plan.style.name) == (MINUET, "baroque")


def test_work_done_while_the_improviser_thinks_is_not_lost(window, desk):
    desk.composer.improvise(8, 0.5, on_played=False)
    desk.steering.move({"valence": 0.5})
    settle(desk)
    assert (desk.document.setup.file, desk.document.setup.controls.valence) == (CHOPIN, 0.5)
    assert "not opened" in window.notice.text.text()


def test_a_set_up_whose_piece_has_moved_asks_where_it_is(window, desk, user, launch, tmp_path):
    piece, setup = Path(shutil.copy(MINUET, tmp_path)), tmp_path / "work.agogic"
    open_piece(window, piece)
    desk.steering.move({"valence": 0.5})
    desk.document.save(setup)
    moved = piece.rename(tmp_path / "moved.mid")
    later = launch(setup)
    assert str(piece) in later.notice.text.text()
    user.paths.append(moved)
    later.notice.offers[0].click()
    settle(later.desk)
    assert later.isWindowModified() and later.desk.notices.top is None
    from_menu(later, "File", "Save Set-up")
    assert (open_setup(setup).file, open_setup(setup).controls.valence) == (moved, 0.5)


def test_a_set_up_still_opens_when_its_piece_has_shrunk(window, desk, tmp_path):
    piece = saved(tune("C5 D5 E5 F5 " * 8, "C3:4 " * 8), tmp_path / "piece.mid")
    open_piece(window, piece)
    desk.steering.set_part(1, PartControls(muted=True))
    desk.document.edit("", drum_switches={1: False})
    desk.player.seek(20.0)
    from_menu(window, "Edit", "Key from Here", "D major")
    from_menu(window, "Edit", "End a Phrase")
    desk.document.save(tmp_path / "work.agogic")
    saved(tune("C5 D5"), piece)
    open_piece(window, tmp_path / "work.agogic")
    page(window, "Parts")
    assert desk.document.performance.audible.tolist() == [True, True]


def test_work_can_be_saved_after_its_style_was_deleted(window, desk, tmp_path):
    mine = settings_path().parent / "styles" / "mine.toml"
    save_style(load_style("baroque"), mine)
    open_piece(window, MINUET)
    choose(window.deck.styles, "Mine")
    settle(desk)
    mine.unlink()
    desk.document.save(tmp_path / "work.agogic")
    assert open_setup(tmp_path / "work.agogic").style.rules == load_style("baroque").rules


@pytest.mark.parametrize("suffix", [".mid", ".csv"])
def test_an_export_cancelled_as_it_is_written_replaces_nothing(
    window, desk, user, tmp_path, monkeypatch, suffix
):
    export, is_written, is_cancelled = files.export, threading.Event(), threading.Event()

    def slowly(*arguments):
        export(*arguments)
        is_written.set()
        is_cancelled.wait(30)
        return ""

    monkeypatch.setattr(files, "export", slowly)
    old = tmp_path / f"old{suffix}"
    old.write_text("as it was")
    user.paths.append(old)
    window.files.export(suffix)
    assert is_written.wait(30)
    window.progress.cancel.click()
    is_cancelled.set()
    desk.tasks.close()
    assert list(tmp_path.iterdir()) == [old] and old.read_bytes() == b"as it was"


def test_cancel_stops_only_the_job_that_is_shown(window, desk, user, tmp_path):
    gate = hold_up(desk.tasks)
    user.paths.append(tmp_path / "next.mid")
    window.files.export(".mid")
    window.progress.cancel.click()
    gate.set()
    settle(desk)
    assert (tmp_path / "next.mid").exists()


def test_two_windows_keep_each_others_settings(window, launch, tmp_path):
    other = launch()
    pieces = [Path(shutil.copy(MINUET, tmp_path / name)) for name in ("a.mid", "b.mid")]
    window.desk.preferences.change(input="port:Piano")
    open_piece(window, pieces[0])
    open_piece(other, pieces[1])
    assert other.close()
    assert read_settings().input == "port:Piano" and other.desk.preferences.now.input == ""
    assert read_settings().recent == [str(pieces[1]), str(pieces[0])]


def test_settings_damaged_later_are_left_alone_until_they_are_deleted(window, desk):
    settings_path().write_text("output = [")
    desk.preferences.change(colouring="voice")
    assert settings_path().read_text() == "output = [" and "settings.toml" in desk.notices.top.text
    settings_path().unlink()
    desk.preferences.change(piano=True)
    assert (read_settings().colouring, read_settings().piano) == ("voice", True)


def test_play_says_why_it_is_silent(window, desk, tmp_path):
    tell(desk, output=None)
    window.deck.play.click()
    assert "No output" in desk.notices.top.text
    desk.notices.dismiss()
    (tmp_path / "empty.mid").write_bytes(b"MThd\0\0\0\6\0\0\0\1\1\0MTrk\0\0\0\4\0\xff\x2f\0")
    open_piece(window, tmp_path / "empty.mid")
    assert "no notes" in desk.notices.top.text


def test_drums_alone_are_given_no_key(window, desk, tmp_path):
    open_piece(window, saved(tune("C2 D2 C2 D2"), tmp_path / "beat.mid"))
    page(window, "Parts").rows[0].drums.click()
    settle(desk)
    assert desk.present.moment is None and not window.readout.heard.text()
    names = window.stage.view.scene.backdrop
    assert not len(names.keys.at) and not len(names.chords.at)

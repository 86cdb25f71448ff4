import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QMenu,
)

from agogic.app.window.model.movements import JOIN_Q, overdrawn
from agogic.app.window.panels.drawer import PAGES
from agogic.engine.controls import Controls, Curve, value_at
from agogic.engine.home import home
from agogic.engine.realtime import commands as to
from agogic.rules.catalogue import RULES
from support import arrangements
from support.window import choose, drag, from_menu, open_piece, page, settle, tell


def test_a_newcomer_presses_play_and_drags_k(window, desk, engine):
    assert not window.drawer.isVisible() and not window.activity_bar.isVisible()
    window.deck.play.click()
    settle(desk)
    assert window.deck.play.accessibleName().startswith("Pause")
    k = window.deck.k
    drag(k, (k.x_of(5), 20), (k.x_of(7), 20), (k.width(), 20))
    assert engine.last(to.SetControls).controls.k == 9
    QTest.keyClick(k, Qt.Key_Space)
    assert isinstance(engine.sent[-1], to.Pause)


def test_a_drag_is_undone_in_one_step(window, desk, engine):
    for steps in 600, 700, 800:
        window.deck.k.setValue(steps)
    from_menu(window, "Edit", "Undo Move K")
    assert window.deck.k.amount == engine.last(to.SetControls).controls.k == 5
    assert not window.isWindowModified()
    from_menu(window, "Edit", "Redo")
    assert window.deck.k.amount == 8


def test_holding_compare_plays_as_written_and_changes_nothing(window, desk, engine):
    QTest.keyPress(window.stage.roll, Qt.Key_C)
    assert engine.last(to.SetControls).controls.k == 0
    assert set(desk.document.performance.velocity) == set(desk.document.plan.score.notes.velocity)
    QTest.keyRelease(window.stage.roll, Qt.Key_C)
    assert engine.last(to.SetControls).controls.k == 5
    assert not desk.document.is_modified


def test_another_style_plays_on_from_the_same_place(window, desk, engine):
    choose(window.deck.styles, "Baroque")
    settle(desk)
    assert engine.last(to.Load).keep_place and engine.last(to.Load).plan.style.name == "baroque"


def test_only_a_correction_has_the_piece_listened_to_again(window, desk):
    analysis = desk.document.plan.analysis
    choose(window.deck.styles, "Baroque")
    settle(desk)
    assert desk.document.plan.analysis is analysis
    from_menu(window, "Edit", "Key from Here", "D major")
    assert desk.document.plan.analysis.harmony.key[-1] == 2 != analysis.harmony.key[-1]


def test_a_damaged_style_is_named_and_not_left_chosen(launch):
    (home() / "styles").mkdir()
    (home() / "styles" / "mine.toml").write_text("[rules]\nhigh_lod = 1")
    window = launch()
    choose(window.deck.styles, "Mine")
    settle(window.desk)
    assert "mine.toml" in window.notice.text.text() and "high_loud" in window.notice.text.text()
    assert window.deck.styles.currentText() == "Pianist"
    assert not window.desk.document.history.past


def test_the_mood_pad_the_amounts_and_a_rules_fader(window, engine):
    shape = page(window, "Shape")
    drag(shape.pad, (1, shape.pad.height() - 1))
    shape.faders["pedal"].fader.setValue(0)
    rules = page(window, "Rules")
    rules.faders["high_loud"].fader.setValue(150)
    expected = Controls(valence=-1, activity=-1, pedal=0, weights={"high_loud": 1.5})
    assert engine.last(to.SetControls).controls == expected
    assert {name: each.text() for name, each in rules.captions.items()} == {
        name: rule.about for name, rule in RULES.items()
    }


def test_one_track_of_a_band_is_loosened_and_another_muted(window, desk, tmp_path):
    open_piece(window, arrangements.write(tmp_path / "band.mid", arrangements.POP))
    before, part = desk.document.performance, desk.document.plan.score.part
    rows = page(window, "Parts").rows
    assert [row.drums.isChecked() for row in rows] == [p.channel == 9 for p in arrangements.POP]
    rows[0].amount.setValue(200)
    rows[2].mute.click()
    after = desk.document.performance
    assert set(part[after.velocity != before.velocity]) == {0}
    assert set(part[~after.audible]) == {2}
    QApplication.sendEvent(rows[0], QEnterEvent(QPointF(), QPointF(), QPointF()))
    view = window.stage.view
    assert set(part[view.colours(view.scene) >> 24 == 255]) == {0}
    rows[3].drums.click()
    settle(desk)
    assert desk.document.plan.score.parts[3].is_drum


def test_k_is_recorded_while_it_plays_and_then_followed(window, desk):
    window.deck.record.click()
    tell(desk, playing=True, position_q=6.0)
    window.deck.k.setValue(900)
    tell(desk, position_q=12.0)
    tell(desk, playing=False)
    curve = desk.document.setup.controls.k
    assert value_at(curve, np.array([5.0, 6.0, 12.0, 13.0])).tolist() == [5, 9, 9, 5]
    assert window.stage.movements["k"].isVisible()
    tell(desk, position_q=2.0)
    assert window.deck.k.amount == 5
    window.deck.k.setValue(400)  # not recording, so the whole curve moves
    assert value_at(desk.document.setup.controls.k, np.array([2.0, 9.0])).tolist() == [4, 8]
    desk.document.undo()
    desk.document.undo()
    assert desk.document.setup.controls.k == 5


def test_k_is_drawn_along_the_piece(window, desk):
    from_menu(window, "View", "Lanes for Drawing")
    lane = window.stage.movements["k"]
    drag(lane, (lane.x_of(6.0), lane.height() - 1), (lane.x_of(18.0), 1))
    k = value_at(desk.document.setup.controls.k, np.array([3.0, 6.1, 12.0, 17.9, 21.0]))
    assert k == pytest.approx([5, 0, 4.5, 9, 5], abs=0.2)
    from_menu(window, "Edit", "Clear Movements")
    assert desk.document.setup.controls == Controls()


points = st.dictionaries(st.integers(0, 40).map(float), st.integers(0, 9).map(float), min_size=1)


@given(points, points)
def test_a_stroke_replaces_only_what_lies_under_it(old, stroke):
    before = Curve(tuple(sorted(old.items())))
    after = overdrawn(before, list(stroke.items()))
    for at_q in np.arange(0.0, 41.0):
        if at_q in stroke:
            assert value_at(after, at_q) == stroke[at_q]
        elif not min(stroke) - JOIN_Q < at_q < max(stroke) + JOIN_Q:
            assert value_at(after, at_q) == pytest.approx(value_at(before, at_q), abs=1e-3)


def test_every_control_has_a_name_and_can_be_reached_with_tab(window):
    for name in PAGES:
        page(window, name)
    for kind in QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox:
        for control in window.centralWidget().findChildren(kind):
            if control.inherits("QScrollBar") or control in window.notice.offers:
                continue
            assert control.accessibleName() or control.text()
            assert control.focusPolicy() & Qt.TabFocus


@pytest.mark.parametrize("classroom", [False, True])
def test_everything_at_once_fits_a_small_screen(window, desk, classroom):
    desk.preferences.change(classroom=classroom, drawing=True, panel="Listen")
    from_menu(window, "Live", "Improvise")
    assert window.minimumSizeHint().width() <= 1280 and window.minimumSizeHint().height() <= 690


def test_no_two_menu_items_share_a_shortcut_or_a_letter(window):
    keys = []
    for menu in window.findChildren(QMenu):
        letters = [
            a.text().partition("&")[2][:1].lower() for a in menu.actions() if "&" in a.text()
        ]
        assert len(letters) == len(set(letters)), menu.title()
        keys += [key.toString() for action in menu.actions() for key in action.shortcuts()]
    keys = [key for key in keys if key]
    assert len(keys) == len(set(keys)) > 30

"""The computer's keys and the mouse never leave a note down, and never do a second thing."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from agogic.app.window.model.keyboard import Activity
from agogic.engine.realtime import commands as to
from agogic.engine.realtime.hands import Held
from support.window import from_menu, page

ON_A_KEY = QPoint(600, 70)


def keys_down(engine):
    held = Held()
    for command in engine.all(to.Receive):
        held.follow(command.message)
    return held.keys.total()


@pytest.mark.parametrize("popup", ["list", "context menu"])
def test_keys_are_let_go_when_something_pops_up_over_them(window, desk, engine, qtbot, popup):
    desk.keyboard.choose(Activity.THROUGH)
    for key in Qt.Key_A, Qt.Key_C:
        QTest.keyPress(window.stage.roll, key)
    assert keys_down(engine) and desk.document.is_comparing
    if popup == "list":
        window.deck.styles.showPopup()
    else:
        window.deck.k.customContextMenuRequested.emit(QPoint())
    qtbot.waitUntil(lambda: not keys_down(engine) and not desk.document.is_comparing)
    QApplication.activePopupWidget().close()


def test_letters_play_and_choose_nothing_while_a_list_has_the_focus(window, desk, engine):
    desk.keyboard.choose(Activity.THROUGH)
    QTest.keyPress(window.deck.styles, Qt.Key_S)
    assert keys_down(engine) and desk.document.setup.style == "pianist"
    QTest.keyRelease(window.deck.styles, Qt.Key_S)
    assert not keys_down(engine)


def test_a_right_click_on_the_piano_strikes_nothing(window, engine):
    from_menu(window, "View", "On-screen Piano")
    QTest.mousePress(window.stage.piano, Qt.RightButton, pos=ON_A_KEY)  # a menu takes the release
    down = keys_down(engine)
    QTest.mouseRelease(window.stage.piano, Qt.RightButton, pos=ON_A_KEY)
    assert not down


def test_the_piano_lets_go_when_the_mode_changes_under_the_mouse(window, desk, engine):
    from_menu(window, "View", "On-screen Piano")
    QTest.mousePress(window.stage.piano, Qt.LeftButton, pos=ON_A_KEY)
    desk.keyboard.choose(Activity.PIECE)
    down = keys_down(engine)
    QTest.mouseRelease(window.stage.piano, Qt.LeftButton, pos=ON_A_KEY)
    assert not down and desk.keyboard.activity == Activity.PIECE


@pytest.mark.parametrize("key", [Qt.Key_Delete, Qt.Key_Backspace])
def test_a_control_is_reset_from_the_keyboard(window, desk, key):
    desk.steering.move({"k": 7.03, "valence": 0.33})
    for control in window.deck.k, page(window, "Shape").pad:
        QTest.keyClick(control, key)
    assert (desk.steering.value("k"), desk.steering.value("valence")) == (5, 0)

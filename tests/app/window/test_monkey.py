"""Whatever is pressed in whatever order, nothing breaks, and all that is shown agrees."""

import random

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QMenu, QMessageBox, QSlider

from agogic.engine import mix
from agogic.engine.pipeline import prepare_setup
from agogic.engine.realtime import commands as to
from agogic.engine.realtime.snapshot import LiveNote
from support.window import drag, settle, tell

LEFT_ALONE = (
    "…",
    "Quit",
    "Save",
    "Show",
    "About",
    "Keys and",
    "Missing",
    "Appearance",
    "Improvise",
)


def moves(window, chance):
    desk, centre = window.desk, window.centralWidget()

    def usable(kind):
        return [each for each in centre.findChildren(kind) if each.isVisible() and each.isEnabled()]

    def is_safe(*texts):
        return not any(word in text.replace("&", "") for text in texts for word in LEFT_ALONE)

    def menu_item():
        menus = [m for m in window.findChildren(QMenu) if is_safe(m.title()) and m.actions()]
        action = chance.choice(chance.choice(menus).actions())
        return is_safe(action.text()) and action.trigger()

    def button():
        chance.choice([b for b in usable(QAbstractButton) if is_safe(b.text())]).click()

    def slider():
        chosen = chance.choice(usable(QSlider))
        chosen.setValue(chance.randint(chosen.minimum(), chosen.maximum()))

    def choice():
        chosen = chance.choice(usable(QComboBox))
        index = chance.randrange(chosen.count())
        if is_safe(chosen.itemText(index)):
            chosen.setCurrentIndex(index)
            chosen.activated.emit(index)

    def mouse():
        stage = window.stage
        strip = chance.choice([s for s in (stage.roll, *stage.movements.values()) if s.isVisible()])
        points = [(chance.uniform(1, 1400), chance.uniform(1, 200)) for _ in range(3)]
        drag(strip, *points[: chance.randint(1, 3)])

    def key():
        QTest.keyClick(window.stage.roll, chance.choice([Qt.Key_Space, Qt.Key_Right, Qt.Key_A]))

    def engine():
        notes = desk.player.snapshot.live_notes
        note = LiveNote(len(notes), len(notes), len(notes) + 0.5, 0, chance.randrange(128), 64, 70)
        tell(desk, position_q=chance.uniform(0, 48), live_notes=(*notes, note))

    return menu_item, menu_item, button, button, slider, choice, mouse, key, engine


@pytest.mark.parametrize("seed", range(3))
def test_random_use(window, desk, engine, user, seed):
    chance = random.Random(seed)
    user.answers += [QMessageBox.Discard] * 100
    for move in chance.choices(moves(window, chance), k=120):
        move()
        settle(desk) if chance.random() < 0.7 else desk.player.poll()
    settle(desk)
    document = desk.document
    assert desk.notices.top is None or not desk.notices.top.is_trouble
    assert engine.last(to.Load).plan is document.plan
    assert engine.last(to.Load | to.SetControls).controls == document.controls
    afresh = mix(prepare_setup(document.setup, steerable=True), document.controls)
    assert np.array_equal(document.performance.onset_s, afresh.onset_s)
    assert np.array_equal(document.performance.velocity, afresh.velocity)

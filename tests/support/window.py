"""A window on an engine that only listens, so that its tests need no process and no device."""

import time
from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from agogic.engine.realtime import commands as to
from agogic.engine.realtime.snapshot import Snapshot
from agogic.score import Performance, save


class ScriptedEngine:
    """Keeps what it is sent, follows the transport, and otherwise says what a test tells it to."""

    def __init__(self):
        self.sent = []
        self.snapshot = Snapshot(ready=True, output="Built-in piano")

    def send(self, command):
        self.sent.append(command)
        match command:
            case to.Play():
                self.say(playing=True)
            case to.Pause() | to.Panic():
                self.say(playing=False)
            case to.Seek(position_q):
                self.say(position_q=position_q)
            case to.Load(keep_place=False):
                self.say(playing=False, position_q=0.0)

    def say(self, **changes):
        self.snapshot = replace(self.snapshot, **changes)

    def all(self, kind):
        return [command for command in self.sent if isinstance(command, kind)]

    def last(self, kind):
        return self.all(kind)[-1]

    def wait(self, timeout_s):
        return self.snapshot

    def close(self):
        pass


def settle(desk):
    """Let the workers finish, and the window hear the engine."""
    while desk.document.loader.jobs or desk.tasks.jobs:
        QApplication.processEvents()
        time.sleep(0.002)
    desk.player.poll()
    QApplication.processEvents()


def tell(desk, **news):
    """Have the engine report something."""
    desk.player.engine.say(**news)
    settle(desk)


def open_piece(window, path):
    window.files.open(path)
    settle(window.desk)


def saved(score, path):
    save(Performance.as_written(score), path)
    return path


def page(window, name):
    """A page of the drawer, opened and up to date."""
    window.desk.preferences.change(panel=name)
    window.drawer.panels[name].refresh()
    return window.drawer.panels[name]


def choose(choice, text):
    assert choice.findText(text) >= 0
    choice.setCurrentText(text)
    choice.activated.emit(choice.currentIndex())


def from_menu(window, *path):
    """Pick the item whose text, and whose menus' titles, begin with these words."""
    menu = window.menuBar()
    window.menus.refresh()
    for words in path:
        action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(words))
        menu = next((m for m in window.findChildren(QMenu) if m.menuAction() == action), None)
    action.trigger()
    settle(window.desk)


def drag(widget, *points):
    points = [QPoint(round(x), round(y)) for x, y in points]
    QTest.mousePress(widget, Qt.LeftButton, pos=points[0])
    for point in points[1:]:
        QTest.mouseMove(widget, point)
    QTest.mouseRelease(widget, Qt.LeftButton, pos=points[-1])

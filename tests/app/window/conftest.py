import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from agogic.app.window.main_window import MainWindow
from agogic.app.window.model.desk import Desk
from support.window import ScriptedEngine, settle


@pytest.fixture
def user(monkeypatch):
    """Answers the dialogs, from lists that a test fills. One that is not expected fails it."""
    user = SimpleNamespace(paths=[], answers=[], questions=[])

    def answer(box):
        user.questions.append(box.text())
        return user.answers.pop(0)

    for dialog in "getOpenFileName", "getSaveFileName":
        monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(user.paths.pop(0)), ""))
    monkeypatch.setattr(QMessageBox, "exec", answer)
    return user


@pytest.fixture
def launch(qapp, user):
    """Opens a window, with the demo unless it is given a file."""
    windows = []

    def launch(path=None, engine=None):
        window = MainWindow(Desk(engine or ScriptedEngine()))
        windows.append(window)
        window.resize(1280, 720)
        window.show()
        window.start(path)
        settle(window.desk)
        return window

    yield launch
    for window in windows:
        window.desk.rescue.close()
        window.desk.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.DeferredDelete)


@pytest.fixture
def window(launch):
    return launch()


@pytest.fixture
def desk(window):
    return window.desk


@pytest.fixture
def engine(desk):
    return desk.player.engine


@pytest.fixture
def told(desk, monkeypatch):
    """Send errors to the window, as the application does, and give the notice on top."""
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: desk.notices.report(error))
    return lambda: desk.notices.top.text

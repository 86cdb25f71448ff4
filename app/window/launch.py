"""Starting the application, and ending it in silence however it ends."""

import signal
import sys
from pathlib import Path
from threading import Thread

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from ...assets import FOLDER
from ...engine.realtime.client import Engine
from .main_window import MainWindow
from .model.desk import Desk
from .stage.canvas import compile_canvas

SWITCH_S = 0.001  # how long a worker may keep the interpreter while the window waits for it


def make_application() -> QApplication:
    application = QApplication(["agogic"])
    application.setApplicationName("Agogic")
    application.setStyle("Fusion")  # the one style that takes its colours from us on every system
    application.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))
    return application


def launch(path: Path | None) -> int:
    application = make_application()
    desk = Desk(Engine())
    window = MainWindow(desk)
    window.show()
    application.processEvents()

    sys.setswitchinterval(SWITCH_S)
    sys.excepthook = lambda kind, error, trace: desk.notices.report(error)
    for number in (signal.SIGINT, signal.SIGTERM):  # no question is asked: the work is rescued
        signal.signal(number, lambda number, frame: application.exit(128 + number))
    Thread(target=compile_canvas).start()
    window.start(path)
    try:
        return application.exec()
    finally:
        if window.isVisible():
            desk.rescue.keep()
            window.hide()
        desk.close()

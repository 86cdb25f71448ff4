"""Make the README's picture of the window: python docs/screenshot.py [OUT.png]"""

import os
import sys
import tempfile
import time
from pathlib import Path

from agogic.app.window.launch import make_application
from agogic.app.window.main_window import MainWindow
from agogic.app.window.model.desk import Desk
from agogic.engine.realtime.client import Engine

POSITION_Q = 13.2


def main(path):
    application, desk = make_application(), Desk(Engine())
    desk.preferences.change(appearance="dark", panel="Shape")
    window = MainWindow(desk)
    window.resize(1280, 720)
    window.show()
    window.start(None)
    while desk.document.loader.jobs:
        application.processEvents()
        time.sleep(0.02)
    desk.player.seek(POSITION_Q)
    desk.player.engine.wait()
    desk.player.poll()
    while desk.notices.top:  # a machine with no sound card can take the picture too
        desk.notices.dismiss()
    window.stage.view.zoom(1.4, about=0.0)
    window.drawer.panels["Shape"].refresh()
    is_saved = window.grab().save(str(path))
    desk.close()
    return 0 if is_saved else f"{path} cannot be written"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(AGOGIC_HOME=home, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="2")
        sys.exit(main(sys.argv[1] if sys.argv[1:] else Path(__file__).with_name("window.png")))

"""The programs that real_time.py sets on the probe's ports: two bare loops, and the window."""

import math
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

import rtmidi


def opened(kind, name):
    port = kind(rtmidi.API_UNIX_JACK)
    return port.open_port(next(i for i, each in enumerate(port.get_ports()) if name in each))


def mido(file):
    from mido import MidiFile

    piece, sink = MidiFile(file), opened(rtmidi.MidiOut, "probe-sink")
    for message in piece.play():
        sink.send_message(message.bytes())
    time.sleep(0.05)


def bare():
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    source, sink = opened(rtmidi.MidiIn, "probe-source"), opened(rtmidi.MidiOut, "probe-sink")
    while True:
        while arrival := source.get_message():
            sink.send_message(arrival[0])
        time.sleep(0.001)


def window(file=None):
    """Plays a file while K sweeps, with no rubato so that its times are known; or plays through."""
    from PySide6.QtCore import QTimer

    from agogic.app.window.launch import SWITCH_S, make_application
    from agogic.app.window.main_window import MainWindow
    from agogic.app.window.model.desk import Desk
    from agogic.app.window.model.keyboard import Activity
    from agogic.engine.realtime.client import Engine

    os.environ["AGOGIC_HOME"] = tempfile.mkdtemp(dir=os.environ["AGOGIC_HOME"])
    application, desk = make_application(), Desk(Engine())
    desk.preferences.change(output="port:probe-sink")
    shown = MainWindow(desk)
    shown.show()
    shown.start(file and Path(file))
    sys.setswitchinterval(SWITCH_S)

    def settle():
        for _ in range(2):
            while desk.document.loader.jobs or not desk.player.engine.snapshot.ready:
                application.processEvents()
                time.sleep(0.02)
            application.processEvents()

    def sweep():
        desk.steering.move({"k": 5 + 4 * math.sin(time.perf_counter())})
        if not desk.player.engine.snapshot.playing:
            application.exit()  # `quit` would ask about the unsaved K

    settle()
    timer = QTimer(interval=33, timeout=sweep)
    if file:
        desk.steering.move({"timing": 0.0})
        settle()
        desk.player.play()
        desk.player.engine.wait()
        timer.start()
    else:
        desk.keyboard.choose(Activity.THROUGH)
        settle()
        desk.preferences.change(input="port:probe-source")
    signal.signal(signal.SIGINT, lambda *_: application.exit())
    application.exec()
    desk.close()


if __name__ == "__main__":
    {"mido": mido, "bare": bare, "window": window}[sys.argv[1]](*sys.argv[2:])
    os._exit(0)  # closing a JACK client can hang

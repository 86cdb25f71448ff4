"""Time the window: its frames, a drag of K, its start, its memory, and what it costs while idle.

    python benchmarks/window.py [--only frames,start,memory,idle] [--notes 50000]

It needs a screen (xvfb-run will do) and, for `memory` and `idle`, Linux.
QT_SCALE_FACTOR=2 gives high DPI.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from speed import AGOGIC, invented

from agogic.app.window.launch import make_application
from agogic.app.window.main_window import MainWindow
from agogic.app.window.model.desk import Desk
from agogic.engine.realtime.client import Engine
from agogic.score import Performance, save
from agogic.score.corrections import Corrections

SAY_WHEN_SHOWN = """
from PySide6.QtCore import QTimer
from agogic.app.cli import main
from agogic.app.window.main_window import MainWindow

def start(window, path):  # called once the window has been painted
    print(flush=True)
    QTimer.singleShot(0, window.close)

MainWindow.start = start
main([])
"""


def timed(application, name, step, count=40):
    """Each step, and all the painting that follows from it."""
    rows = []
    for i in range(count + 2):
        before = time.perf_counter(), time.thread_time()
        step(i)
        application.processEvents()
        rows.append((time.perf_counter() - before[0], time.thread_time() - before[1]))
    wall, cpu = 1000 * np.array(rows[2:]).T
    print(
        f"{name:34} CPU {np.median(cpu):5.1f} ms, p95 {np.percentile(cpu, 95):5.1f};"
        f"  wall {np.median(wall):5.1f} ms, p95 {np.percentile(wall, 95):5.1f}"
    )


def written(folder, notes):
    save(Performance.as_written(invented(notes)), folder / "piece.mid")
    return folder / "piece.mid"


def opened(path):
    application, window = make_application(), MainWindow(Desk(Engine()))
    window.show()
    window.start(path)
    settle(application, window.desk)
    return application, window


def settle(application, desk):
    while desk.document.loader.jobs:
        application.processEvents()
        time.sleep(0.05)
    assert desk.player.engine.wait(60).ready, "the engine was not keeping up"


def frames(folder, notes):
    application, window = opened(written(folder, notes))
    desk = window.desk
    while desk.notices.top:
        desk.notices.dismiss()
    view, length_q = window.stage.view, desk.document.plan.score.end_q
    print(f"{notes:,} notes, {window.width()} x {window.height()}, x{window.devicePixelRatio():g}")

    for colouring in "loudness", "degree":
        desk.preferences.change(colouring=colouring, attention=colouring == "degree")
        for in_sight in 20, 150, 600, 2400, 10_000, notes:
            view.zoom(view.span / (length_q * in_sight / notes))
            left = (length_q - view.span) / 2
            name = f"frame, {in_sight:,} in sight, {colouring}"
            timed(application, name, lambda i, left=left: view.scroll_to(left + i / 64))
    desk.preferences.change(colouring="loudness", attention=False)
    timed(application, "playhead only", lambda i: view.follow(i * 7.0, is_sounding=True))
    timed(application, "K dragged, all in sight", lambda i: window.deck.k.setValue(100 + 19 * i))
    assert desk.player.engine.wait(30).ready, "the engine was not keeping up"
    desk.close()


def memory(folder, notes=100_000):
    """In a fresh process, as a peak never falls."""
    process = get_context("spawn").Process(target=show_peaks, args=(written(folder, notes),))
    process.start()
    process.join()


def show_peaks(path):
    application, window = opened(path)
    desk = window.desk
    edits = {
        "opened": {},
        "another style": {"style": "romantic"},
        "another take": {"style": "pianist", "seed": 1},
        "a locked key": {"corrections": Corrections(key_lock=2)},
    }
    for name, changes in edits.items():
        desk.document.edit(name, **changes)
        settle(application, desk)
        ours, engines = (peak_mb(pid) for pid in (os.getpid(), desk.player.engine.pid))
        print(f"peak memory, {name}: window {ours:.0f} MB, engine {engines:.0f} MB")
    desk.close()


def peak_mb(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def start(runs=5):
    def once():
        began = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-c", SAY_WHEN_SHOWN], stdout=subprocess.PIPE
        ) as run:
            assert run.stdout.readline()
            return time.perf_counter() - began, cpu_s(run.pid, with_children=False)

    wall, cpu = np.median([once() for _ in range(runs + 1)][1:], axis=0)
    print(f"window shown after {wall:.2f} s ({cpu:.2f} s of CPU)")


def cpu_s(pid, with_children=True):
    folder = Path(f"/proc/{pid}")
    if not folder.exists():
        return np.nan
    ticks = sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:13]))
    children = " ".join(each.read_text() for each in folder.glob("task/*/children")).split()
    return ticks / os.sysconf("SC_CLK_TCK") + with_children * sum(map(cpu_s, children))


def idle(settle_s=20, measure_s=20):
    with subprocess.Popen(AGOGIC) as run:
        time.sleep(settle_s)
        before = np.array([cpu_s(run.pid), cpu_s(run.pid, with_children=False)])
        time.sleep(measure_s)
        after = np.array([cpu_s(run.pid), cpu_s(run.pid, with_children=False)])
        run.terminate()
    both, alone = 100 * (after - before) / measure_s
    print(f"idle: {both:.1f} % of a core with the engine, of which the window {alone:.1f} %")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="frames,start,memory,idle")
    parser.add_argument("--notes", type=int, default=50_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["AGOGIC_HOME"] = folder
        parts = {
            "frames": lambda: frames(Path(folder), args.notes),
            "start": start,
            "memory": lambda: memory(Path(folder)),
            "idle": idle,
        }
        for name in args.only.split(","):
            parts[name]()


if __name__ == "__main__":
    main()

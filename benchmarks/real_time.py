"""Measure the engine from outside, through port_probe.py, beside bare loops in the same run.

    python benchmarks/real_time.py playback [--runs 3]   # onset error, against mido's play()
    python benchmarks/real_time.py thru [--runs 3]       # latency, against a polling thru
    python benchmarks/real_time.py flood                 # 1,000 notes a second, with controllers
    python benchmarks/real_time.py soak [--minutes 20]   # the window, K moving, every core busy
    python benchmarks/real_time.py start                 # from the command to the first note
    python benchmarks/real_time.py idle                  # the engine's share of a core

It needs Linux and jackd. Without a screen, the window is painted off screen.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import port_probe
from speed import AGOGIC, invented, written

from agogic.engine import load_style
from agogic.engine.realtime import commands as c
from agogic.engine.realtime.client import Engine
from agogic.score import Score
from agogic.score.events import Events
from agogic.score.notes import Notes
from agogic.score.tempo import TempoMap

PLAYER = [sys.executable, str(Path(__file__).with_name("players.py"))]
OUT = ["--out", "probe-sink"]
LIVE = [*AGOGIC, "live", "--in", "probe-source", *OUT]
FAULTS = ("lost", "extra", "stuck", "stuck_before_sigint", "pedal_down")


def etude(folder, seconds, notes_a_second, events=()):
    """Uneven onsets, so that they meet JACK's cycle in every phase; one in four is a chord."""
    random, count = np.random.default_rng(0), round(seconds * notes_a_second)
    gaps_s = random.uniform(0.5, 1.5, count) * (random.random(count) > 0.25)
    onset_s = (np.cumsum(gaps_s) - gaps_s[0]) * seconds / gaps_s.sum()
    pitch = 36 + np.arange(count) * 7 % 53
    notes = Notes.of(onset_s, min(0.25, 10 / notes_a_second), pitch)
    return str(written(folder, Score(notes, TempoMap.steady(1.0), Events.of(events)), "etude"))


def probe(mode, file, command, period=32):
    flag = "--play" if mode == "thru" else "--expect"
    options = [mode, flag, file, "--period", str(period), "--startup", "90", "--"]
    done = subprocess.run(
        [sys.executable, port_probe.__file__, *options, *command], stdout=subprocess.PIPE
    )
    report = json.loads(done.stdout)
    if "error" in report:
        sys.exit(report["error"])
    return report


def side_by_side(mode, file, commands, runs, period=32):
    """Interleaved runs; the first command is the baseline."""
    reports = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            reports[name].append(probe(mode, file, command, period))
    figure, baseline = "latency_ms" if mode == "thru" else "onset_error_ms", None
    for name, each in reports.items():
        ms = np.median([[r[figure]["p50"], r[figure]["p99"]] for r in each], axis=0)
        baseline = ms if baseline is None else baseline
        faults = {fault: n for fault in FAULTS if (n := sum(r.get(fault, 0) for r in each))}
        print(
            f"{name:26} p50 {ms[0]:.2f} ms ({ms[0] - baseline[0]:+.2f}),"
            f" p99 {ms[1]:.2f} ms ({ms[1] - baseline[1]:+.2f}); faults: {faults or 'none'};"
            f" load {each[-1]['load']}; real-time rights: {each[-1]['realtime']}"
        )


def playback(folder, args):
    file = etude(folder, 8, 40)
    commands = {
        "mido's play()": [*PLAYER, "mido", file],
        "agogic play": [*AGOGIC, "play", file, "--rubato", "0", *OUT],
        "the window, with K moving": [*PLAYER, "window", file],
    }
    side_by_side("playback", file, commands, args.runs)


def thru(folder, args):
    commands = {
        "a bare polling thru": [*PLAYER, "bare"],
        "agogic live": LIVE,
        "the window": [*PLAYER, "window"],
    }
    side_by_side("thru", etude(folder, 8, 40), commands, args.runs)


def flood(folder, args):
    wheel = [(i / 2000, 0, [(0xB0, 0xE0)[i % 2], 1, i // 2 % 128]) for i in range(10_000)]
    commands = {"a bare polling thru": [*PLAYER, "bare"], "agogic live": LIVE}
    side_by_side("thru", etude(folder, 5, 1000, wheel), commands, args.runs)


def soak(folder, args):
    file = etude(folder, 60 * args.minutes, 8)
    spin = ["setpriv", "--pdeathsig", "KILL", "nice", f"-{args.nice}", "sha1sum", "/dev/zero"]
    with ExitStack() as stack:
        for _ in range(os.cpu_count()):
            stack.callback(subprocess.Popen(spin).kill)
        print(json.dumps(probe("playback", file, [*PLAYER, "window", file], period=64)))


def start(folder, args):
    file, heard, rows = written(folder, invented(3000), "piece"), [], []
    with port_probe.jack_server(128, realtime=False):
        port_probe.open_ports(heard)
        for _ in range(args.runs + 1):
            began = time.perf_counter()
            subprocess.run([sys.executable, "-c", "import numba, mido"], check=True)
            imported = time.perf_counter()
            with subprocess.Popen([*AGOGIC, "play", file, *OUT]) as player:
                while not (first := [e.time for e in heard if e.is_onset and e.time > imported]):
                    time.sleep(0.05)
                player.terminate()
            rows.append((first[0] - imported, 3 * (imported - began) + 0.5))
    took_s, allowed_s = map(statistics.median, zip(*rows[1:], strict=True))
    print(f"first note after {took_s:.2f} s; three imports and half a second are {allowed_s:.2f} s")


def idle(folder, args):
    def cpu_s(pid):  # without JACK's own threads, whose cost is set by the server's period
        return int(Path(f"/proc/{pid}/task/{pid}/schedstat").read_text().split()[0]) / 1e9

    with port_probe.jack_server(256, realtime=False), Engine() as engine:
        port_probe.open_ports([])
        listening = [c.SetLive(load_style("pianist")), c.SetInput(c.Port("probe-source"))]
        for name, commands in ("no input", []), ("a keyboard connected", listening):
            for command in (c.SetOutput(c.Port("probe-sink")), *commands):
                engine.send(command)
            engine.wait()
            before_s = cpu_s(engine.pid)
            time.sleep(10)
            print(f"{name}: {10 * (cpu_s(engine.pid) - before_s):.2f} % of a core")


if __name__ == "__main__":
    measures = {each.__name__: each for each in (playback, thru, flood, soak, start, idle)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--nice", type=int, default=0, help="of the soak's busy loops")
    arguments = parser.parse_args()
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["AGOGIC_HOME"] = scratch
        measures[arguments.measure](Path(scratch), arguments)
    sys.stdout.flush()
    os._exit(0)  # closing a JACK client can hang

"""Time every command and the Python interface, cold and warm, as ratios within one run.

    python benchmarks/speed.py PIANISTS_DEV [--only commands,first,python,growth] [--runs 3]

Run it on a quiet machine. The window and the ports have benchmarks of their own.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from agogic.assets import DEMO_PIECES
from agogic.engine import Controls, mix, perform, prepare
from agogic.score import Performance, Score, load, save
from agogic.score.events import CONTROL, SUSTAIN, Events
from agogic.score.notes import Notes
from agogic.score.tempo import TempoMap

AGOGIC = [sys.executable, "-m", "agogic.app"]
MIDO = "import sys, mido\nfor name in sys.argv[2:]: mido.MidiFile(name).save(sys.argv[1])"
DEMO = next(iter(DEMO_PIECES.values()))
# A child starts with its parent's peak memory, so a small process stands between us and it.
LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
process = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(process.pid, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


def run(command, **environment):
    """Wall seconds, CPU seconds and peak megabytes."""
    launch = [sys.executable, "-c", LAUNCHER, *map(str, command)]
    return tuple(map(float, subprocess.check_output(launch, env=os.environ | environment).split()))


def best(command, runs):
    return min(run(command) for _ in range(runs + 1))  # the first may have to compile


def in_process(call, runs):
    def once():
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    return min(once() for _ in range(runs + 1))


def invented(count, shape="music"):
    """Music that nothing was tuned to: a wandering line over chords, or an extreme form of it."""
    random = np.random.default_rng(count)
    onset_q = np.cumsum(random.choice([0, 0, 0.25, 0.25, 0.5], count))
    pitch = 36 + np.abs(np.cumsum(random.integers(-7, 8, count)) % 96 - 48)
    tempo, events = TempoMap.steady(0.4), Events.of()
    if shape == "one chord":
        onset_q[:] = 0
    elif shape == "tempo changes":
        tempo = TempoMap.from_changes(onset_q + 0.125, random.uniform(0.3, 0.5, count))
    elif shape == "pedal never lifted":
        events = Events.of([(0.0, 0, [CONTROL, SUSTAIN, 127])])
    return Score(Notes.of(onset_q, random.choice([0.25, 0.5, 1], count), pitch), tempo, events)


def written(folder, score, name):
    save(Performance.as_written(score), folder / f"{name}.mid")
    return folder / f"{name}.mid"


def commands(folder, corpus, runs):
    pieces = sorted(corpus.glob("*/plain.mid"))
    plain = [shutil.copy(path, folder / f"{path.parent.name}.mid") for path in pieces]
    count = sum(len(load(path).notes) for path in plain)
    mido_s = best([sys.executable, "-c", MIDO, folder / "mido.mid", *plain], runs)[0]
    wall_s, cpu_s, _ = best([*AGOGIC, "render", *plain, "-o", folder / "out"], runs)
    print(
        f"render of {len(plain)} files, {count:,} notes: {wall_s:.2f} s ({cpu_s:.2f} s of CPU), "
        f"{wall_s / mido_s:.1f} times mido's load and save ({mido_s:.2f} s)"
    )

    middling = min(pieces, key=lambda path: abs(len(load(path).notes) - 3000))
    take = sorted(middling.parent.glob("takes/*.mid"))[0]
    chords = np.repeat(np.arange(32.0), 3)
    trio = written(folder, Score(Notes.of(chords, 1, [48, 60, 67, 53, 60, 69] * 16)), "trio")
    out = folder / "out.mid"
    import_s = best([sys.executable, "-c", "import numba, mido"], runs)[0]
    print(
        f"import numba, mido: {import_s:.2f} s; the piece has {len(load(middling).notes):,} notes"
    )
    for label, words in {
        "--help": ["--help"],
        "styles": ["styles"],
        "render a demo": ["render", DEMO, "-o", out],
        "render the piece": ["render", middling, "-o", out],
        "render its MusicXML": ["render", middling.with_name("score.mxl"), "-o", out],
        "render --notes": ["render", middling, "-o", out, "--notes"],
        "render --style kth": ["render", middling, "-o", out, "--style", "kth"],
        "render --live": ["render", middling, "-o", out, "--live"],
        "render a demo to WAV": ["render", DEMO, "-o", folder / "out.wav", "--sound", "piano"],
        "analyse": ["analyse", middling, "-o", folder / "out.csv"],
        "analyse --live": ["analyse", middling, "-o", folder / "out.csv", "--live"],
        "learn": ["learn", middling, take, "-o", folder / "out.toml"],
        "improvise": ["improvise", DEMO, "-o", out],
        "harmonise": ["harmonise", trio, "--voice", "alto", "-o", out],
    }.items():
        wall_s = best([*AGOGIC, *words], runs)[0]
        print(f"  {label:24}{wall_s:6.2f} s {wall_s / import_s:5.1f} times that import", flush=True)


def first(folder, corpus, runs):
    for label, words in {
        "render": ["render", DEMO, "-o", folder / "out.mid"],
        "render to WAV": ["render", DEMO, "-o", folder / "out.wav", "--sound", "piano"],
    }.items():
        cold_s = run([*AGOGIC, *words], NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder))[0]
        print(f"nothing compiled, {label}: {cold_s:.1f} s", flush=True)


def python(folder, corpus, runs):
    for count in 300, 3_000, 50_000:
        path = written(folder, invented(count), "invented")
        score = load(path)
        plan, performance = prepare(score), perform(score)
        steps = {
            "load": (load, path),
            "perform": (perform, score),
            "save": (save, performance, folder / "out.mid"),
            "prepare for any controls": (prepare, score),
            "mix": (mix, plan, Controls(k=7)),
        }
        times = {name: in_process(lambda s=s: s[0](*s[1:]), runs) for name, s in steps.items()}
        rate = count / (times["load"] + times["perform"] + times["save"])
        listed = ", ".join(f"{name} {1000 * seconds:.1f} ms" for name, seconds in times.items())
        print(f"Python, {count:,} notes: {listed}; {rate:,.0f} notes a second", flush=True)


def growth(folder, corpus, runs):
    for shape in "music", "one chord", "tempo changes", "pedal never lifted":
        costs = []
        for count in 10_000, 100_000, 1_000_000:
            path = written(folder, invented(count, shape), "large")
            costs.append(run([*AGOGIC, "render", path, "-o", folder / "out.mid"]))
        (_, middle, large), steps = costs, np.array(costs[1:]) / costs[:-1]
        print(
            f"{shape}: 100,000 notes {middle[0]:.1f} s, {middle[2]:.0f} MB; a million "
            f"{large[0]:.1f} s, {large[2]:.0f} MB; ten times the notes costs at most "
            f"{steps[:, 0].max():.1f} times the time, {steps[:, 2].max():.1f} the memory",
            flush=True,
        )


def main():
    parts = {part.__name__: part for part in (commands, first, python, growth)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", default=",".join(parts))
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in args.only.split(","):
            parts[name](Path(folder), args.corpus, args.runs)


if __name__ == "__main__":
    main()

"""`play`, `live` and `ports`, as processes on real ports."""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from agogic.engine.live.recording import recordings
from agogic.score import Performance, load, save
from agogic.score.events import Events
from support.jack_server import AGOGIC, PROBE, jack_server
from support.pulse import wait_for
from support.system import need
from support.tunes import tune

COLD_START_S = 180


@pytest.fixture
def jack():
    with jack_server() as server:
        yield server


def written(path, music, *events):
    score = replace(tune(music), events=Events.of((0.0, 0, event) for event in events))
    save(Performance.as_written(score), path)
    return str(path)


@contextmanager
def running(*words):
    with subprocess.Popen(
        [*AGOGIC, *words], stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("mode", ["playback", "thru"])
def test_the_probe_finds_nothing_lost_extra_or_stuck(mode, tmp_path):
    need(shutil.which("jackd"), "JACK (jackd2)")
    piece = written(tmp_path / "à b.mid", "C3+E4:.25 D4 G2+E4 F4 " * 3, [0xB0, 64, 127])
    words = {
        "playback": ["--expect", piece, "--", *AGOGIC, "play", piece],
        "thru": ["--play", piece, "--", *AGOGIC, "live", "--in", "probe-source"],
    }[mode]
    options = ["--period", "256", "--window", "1000", "--startup", str(COLD_START_S)]
    command = [sys.executable, PROBE, mode, *options, *words, "--out", "probe-sink"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    assert report["ok"] and report["notes"] == 18, report


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_however_the_command_ends_nothing_is_left_down(ending, jack, tmp_path):
    piano = jack.plug("piano")
    piece = written(tmp_path / "long.mid", "C4+E4:200", [0xB0, 64, 127])
    with running("play", piece, "--out", "piano", "--style", "padova") as process:
        wait_for(lambda: len(piano.left_down) == 3, COLD_START_S)
        process.send_signal(ending)
        wait_for(lambda: not piano.left_down)
        assert process.stderr.read() == ""


def test_a_window_that_is_killed_leaves_nothing_down(jack, tmp_path):
    piano = jack.plug("probe-sink")
    piece = written(tmp_path / "long.mid", "C4+E4:200", [0xB0, 64, 127])
    player = Path(PROBE).with_name("players.py")
    with subprocess.Popen([sys.executable, player, "window", piece]) as window:
        try:
            wait_for(lambda: len(piano.left_down) == 3, COLD_START_S)
        finally:
            window.kill()
    wait_for(lambda: not piano.left_down)
    assert sorted(piano.strikes) == [60, 64]


def test_conducting_is_recorded_even_if_the_command_is_killed(jack, tmp_path):
    keys, piano = jack.plug("keys"), jack.plug("piano")
    piece, take = written(tmp_path / "piece.mid", "C4 D4 E4"), tmp_path / "my take.mid"
    options = ["--conduct", piece, "--record", str(take), "--in", "keys", "--out", "piano"]
    with running("live", *options) as process:
        assert "Ctrl-C" in process.stderr.readline()
        keys.send(0x90, 40, 90)
        wait_for(lambda: piano.strikes == [60])
        print(" ", end="", file=process.stdin, flush=True)
        wait_for(lambda: piano.strikes == [60, 62])
    wait_for(lambda: not piano.left_down and len(load(take).notes) == 2)
    assert load(recordings()[0] / "played.mid").notes.pitch.tolist() == [40]


def test_an_ambiguous_port_is_refused_with_the_list(jack):
    jack.plug("one"), jack.plug("two")
    with running("live", "--in", "port") as process:
        (line,) = process.stderr.readlines()
        assert process.wait() == 1 and "one-out:port" in line and "two-out:port" in line


def test_ports_are_listed_without_numba_or_qt(jack):
    jack.plug("piano")
    command = [AGOGIC[0], "-X", "importtime", *AGOGIC[1:], "ports"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "  piano-out:port\nOutputs:" in done.stdout and "piano-in:port" in done.stdout
    assert "rtmidi" in done.stderr and "numba" not in done.stderr and "PySide" not in done.stderr

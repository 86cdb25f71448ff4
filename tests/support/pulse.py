"""A private PulseAudio server whose only output goes nowhere, and can be recorded."""

import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.system import need


def wait_for(condition, longest_s=20.0):
    end_s = time.monotonic() + longest_s
    while not condition():
        assert time.monotonic() < end_s, "it never happened"
        time.sleep(0.02)


@contextmanager
def pulse_server():
    """Yields the server's process. Until it ends, this process and its children play to it."""
    need(shutil.which("pulseaudio"), "PulseAudio")
    # pytest's own folders can be too long for the name of a socket.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        socket = Path(folder) / "s"
        patch.setenv("PULSE_SERVER", f"unix:{socket}")
        server = subprocess.Popen(
            [
                *("pulseaudio", "-n", "--disable-shm", "--exit-idle-time=-1", "--use-pid-file=no"),
                *("-L", "module-null-sink rate=48000 format=float32le norewinds=1"),
                *("-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1"),
            ],
            env={"HOME": folder, "XDG_RUNTIME_DIR": folder},
            executable=shutil.which("pulseaudio"),
            stderr=subprocess.DEVNULL,
        )
        try:
            wait_for(socket.exists)
            yield server
        finally:
            server.kill()
            server.wait()


@contextmanager
def recording(path):
    """Records the server's output to `path` as mono float32."""
    options = ["--format=float32le", "--channels=1", "--rate=48000", "--latency-msec=10"]
    with path.open("wb") as file:
        recorder = subprocess.Popen(["parec", "-d", "null.monitor", *options], stdout=file)
    try:
        wait_for(lambda: path.stat().st_size > 0)
        yield
    finally:
        recorder.terminate()
        recorder.wait()

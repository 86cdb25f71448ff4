import os
import shutil
import signal
import subprocess
import sys

import pytest

from agogic.app.cli import main
from agogic.app.commands.gui import SCREENS
from agogic.app.settings import read_settings
from agogic.assets import DEMO_PIECES
from support.pulse import pulse_server, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="screens and signals differ")


def test_with_no_screen_there_is_a_refusal_and_no_crash(monkeypatch, capsys):
    for name in SCREENS:
        monkeypatch.delenv(name, raising=False)
    assert main([]) == 1
    assert "no screen" in capsys.readouterr().err


def test_the_command_opens_its_file_and_ends_quietly_when_told_to(tmp_path, monkeypatch):
    piece = shutil.copy(next(iter(DEMO_PIECES.values())), tmp_path / "mon prélude.mid")
    monkeypatch.setenv("JACK_DEFAULT_SERVER", f"agogic-none-{os.getpid()}")
    command = [sys.executable, "-m", "agogic.app", "gui", piece.name]
    with pulse_server(), subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as window:
        try:
            wait_for(lambda: read_settings().recent == [str(piece)], longest_s=120)
        finally:
            window.terminate()
        assert b"Traceback" not in window.communicate(timeout=120)[1]
    assert window.returncode == 128 + signal.SIGTERM

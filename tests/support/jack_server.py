"""A private JACK server, and instruments to plug into it."""

import importlib.util
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from agogic.engine.realtime.hands import is_strike
from support.pulse import wait_for
from support.rig import left_down
from support.system import need

PROBE = Path(__file__).parents[2] / "benchmarks" / "port_probe.py"
AGOGIC = [sys.executable, "-c", "import sys, agogic.app.cli as cli; sys.exit(cli.main())"]


class Instrument:
    def __init__(self, name, *options):
        script = Path(__file__).with_name("instrument.py")
        self.heard = []
        self._process = subprocess.Popen(
            [sys.executable, "-P", script, name, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            bufsize=1,
        )
        self.is_up = bool(self._process.stdout.readline())
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        with self._process.stdout as lines:
            for line in lines:
                self.heard.append(bytes.fromhex(line))

    def send(self, *message):
        print(bytes(message).hex(), file=self._process.stdin, flush=True)

    @property
    def strikes(self):
        return [message[1] for message in self.heard if is_strike(message)]

    @property
    def left_down(self):
        """All Notes Off counts for its channel."""
        messages = self.heard[:]
        cleared = {m[0] & 15: i for i, m in enumerate(messages) if m[0] >> 4 == 11 and m[1] == 123}
        return left_down(m for i, m in enumerate(messages) if i > cleared.get(m[0] & 15, -1))

    def unplug(self):
        self._process.kill()
        self._process.wait()
        self._process.stdin.close()


class Server:
    def __init__(self, probe, name):
        self._probe, self._name, self._instruments = probe, name, []
        self.start()

    def start(self):
        command = ["jackd", "-n", self._name, "-r", "--sync", "-t", "50"]
        command += ["-d", "dummy", "-p", "256"]
        self.process = self._probe.spawn(command, subprocess.DEVNULL)

    def plug(self, name, *options):
        def tried():
            self._instruments.append(Instrument(name, *options))
            return self._instruments[-1].is_up

        wait_for(tried)
        return self._instruments[-1]

    def stop(self):
        while self._instruments:
            self._instruments.pop().unplug()
        self.process.kill()
        self.process.wait()
        for leftover in Path("/dev/shm").glob(f"jack*_{self._name}_*"):
            leftover.unlink(missing_ok=True)


@contextmanager
def jack_server():
    """Until it ends, child processes find it as their JACK server."""
    need(shutil.which("jackd"), "JACK (jackd2)")
    spec = importlib.util.spec_from_file_location("port_probe", PROBE)
    probe = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(probe)
    with probe.server_name() as name, pytest.MonkeyPatch.context() as patch:
        patch.setenv("JACK_DEFAULT_SERVER", name)
        patch.setenv("JACK_NO_AUDIO_RESERVATION", "1")
        server = Server(probe, name)
        try:
            yield server
        finally:
            server.stop()

import subprocess
import time

import miniaudio
import numpy as np
import pytest

from agogic.engine.sound import speaker as speaker_module
from agogic.engine.sound.choice import SoundChoice
from agogic.engine.sound.speaker import Speaker
from agogic.score.errors import Refusal
from support.audio import on
from support.pulse import pulse_server, recording, wait_for

PIANO = SoundChoice("piano", buffer_ms=20)


@pytest.fixture
def server():
    with pulse_server() as process:
        yield process


@pytest.fixture
def tape(server, tmp_path):
    with recording(tmp_path / "out.raw"):
        yield lambda: np.fromfile(tmp_path / "out.raw", np.float32)


def test_a_note_reaches_the_device_and_closing_fades_it(tape):
    speaker = Speaker(PIANO)
    speaker.send(on(36, 120), time.perf_counter())
    wait_for(lambda: np.abs(tape()).max() > 0.02)
    assert speaker.failure is None
    speaker.close()
    speaker.close()
    wait_for(lambda: not tape()[-4800:].any())
    assert np.abs(np.trim_zeros(tape())[-10:]).max() < 0.002


def test_sound_comes_back_after_the_system_stops_and_restarts_the_device(tape, monkeypatch):
    monkeypatch.setattr(speaker_module, "GIVE_UP_S", 60.0)
    speaker = Speaker(PIANO)
    for suspended in "10":
        subprocess.run(["pactl", "suspend-sink", "null", suspended], check=True)

    def sounds():
        speaker.send(on(60), time.perf_counter())
        return np.abs(tape()).max() > 0.01

    wait_for(sounds)
    speaker.close()


def test_a_dead_device_is_reported_and_can_be_closed(server, monkeypatch):
    monkeypatch.setattr(speaker_module, "GIVE_UP_S", 0.3)
    speaker = Speaker(PIANO)
    speaker.send(on(60), time.perf_counter())
    server.kill()
    wait_for(lambda: speaker.failure)
    assert "audio output has stopped" in speaker.failure
    speaker.close(ring_s=3)


def test_no_device_is_one_line_that_says_what_to_do(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    systems = {miniaudio.Backend.PULSEAUDIO, miniaudio.Backend.NULL}
    monkeypatch.setattr(miniaudio, "get_enabled_backends", lambda: systems)
    with pytest.raises(Refusal, match=r"no audio output.*MIDI port.*\.wav"):
        Speaker(PIANO)
    assert capfd.readouterr().err == ""

"""The engine's process, through real ports, with things dying around it."""

import os
import signal

import pytest

from agogic.engine import Controls, load_style, prepare
from agogic.engine.live.recording import recordings
from agogic.engine.realtime import commands as c
from agogic.engine.realtime.client import Engine
from agogic.engine.sound.choice import SoundChoice
from agogic.score import load
from support.jack_server import jack_server
from support.pulse import pulse_server, wait_for
from support.tunes import tune

LONG = c.Load(prepare(tune("C4+E4:200 G4:200"), "rules"), Controls(k=0))


@pytest.fixture
def jack():
    with jack_server() as server:
        yield server


def said(engine, words):
    return any(words in notice.text for notice in engine.snapshot.notices)


def send(engine, *commands):
    for command in commands:
        engine.send(command)
    return engine.wait(120)


def test_k_is_heard_while_playing_and_a_change_of_port_leaves_nothing_down(jack):
    first, second = jack.plug("first"), jack.plug("second")
    plan = prepare(tune("C4:.25 E4 G5 C3 " * 200), "rules")
    with Engine() as engine:
        send(engine, c.SetOutput(c.Port("FIRST")), c.Load(plan, Controls(k=0)), c.Play())
        wait_for(lambda: first.strikes)
        assert {message[2] for message in first.heard if message[0] == 0x90} == {64}
        send(engine, c.SetControls(Controls(k=9)), c.SetOutput(c.Port("second")))
        wait_for(lambda: len(second.strikes) > 3)
        assert len({message[2] for message in second.heard if message[0] == 0x90}) > 1
    wait_for(lambda: not first.left_down and not second.left_down)


def test_a_killed_engine_is_started_again_and_silences_its_notes(jack):
    piano = jack.plug("piano")
    with Engine() as engine:
        send(engine, c.SetOutput(c.Port("piano")), LONG, c.Play())
        wait_for(lambda: piano.left_down and engine.snapshot.position_q > 0)
        os.kill(engine.pid, signal.SIGKILL)
        wait_for(lambda: said(engine, "stopped unexpectedly") and not piano.left_down)
        assert engine.wait(60).position_q > 0
        send(engine, c.Seek(200), c.Play())
        wait_for(lambda: piano.strikes[-1] == 67)


def test_an_engine_that_cannot_start_is_given_up_until_it_is_asked_again(monkeypatch):
    monkeypatch.setenv("PYTHONHOME", os.devnull)
    with Engine() as engine:
        assert not engine.wait(60).ready and said(engine, "keeps stopping")
        monkeypatch.delenv("PYTHONHOME")
        assert send(engine, LONG, c.Play()).playing


def test_a_dead_midi_server_is_reported_and_its_ports_come_back(jack):
    jack.plug("piano")
    with Engine() as engine:
        send(engine, c.SetOutput(c.Port("piano")), LONG, c.Play())
        jack.stop()
        wait_for(lambda: said(engine, "MIDI server has stopped"))
        assert not engine.wait(60).playing
        jack.start()
        piano = jack.plug("piano")
        wait_for(lambda: said(engine, "is connected"))
        send(engine, c.Stop(), c.Play())
        wait_for(lambda: piano.strikes == [60, 64])


def test_a_dead_audio_device_pauses_the_piece_and_says_so():
    with pulse_server() as server, Engine() as engine:
        assert send(engine, c.SetOutput(SoundChoice("piano")), LONG, c.Play()).playing
        server.kill()
        wait_for(lambda: said(engine, "audio output has stopped") and not engine.snapshot.playing)


def test_unplugging_a_keyboard_releases_its_notes_and_plugging_it_back_reconnects(jack):
    keys, piano = jack.plug("keys"), jack.plug("piano")
    with Engine() as engine:
        ports = c.SetInput(c.Port("keys")), c.SetOutput(c.Port("piano"))
        assert not send(engine, *ports, c.SetMode(c.Mode.THROUGH)).same_device
        keys.send(0xB0, 64, 127)
        keys.send(0x90, 60, 64)
        wait_for(lambda: len(piano.left_down) == 2)
        keys.unplug()
        wait_for(lambda: said(engine, "was unplugged") and not piano.left_down)
        keys = jack.plug("keys")
        wait_for(lambda: engine.snapshot.input)
        keys.send(0x90, 62, 64)
        wait_for(lambda: piano.strikes == [60, 62] and engine.snapshot.keys_down == {62})
    for side in "played", "heard":
        take = load(recordings()[0] / f"{side}.mid")
        assert take.notes.end_q[0] < take.notes.onset_q[1]


def test_one_device_at_both_ends_makes_no_feedback(jack):
    piano = jack.plug("piano", "--echo")
    with Engine() as engine:
        ports = c.SetInput(c.Port("piano")), c.SetOutput(c.Port("piano"))
        assert send(engine, *ports, c.SetMode(c.Mode.THROUGH)).same_device
        for pitch in 60, 62, 64:
            piano.send(0x90, pitch, 64)
            wait_for(lambda pitch=pitch: pitch in piano.strikes)
            engine.wait(60)
    assert len(piano.strikes) < 6  # a busy machine may bring one back too late to be known


def test_virtual_ports_come_and_go(jack):
    jack.plug("piano")
    with Engine() as engine:
        own = send(engine, c.SetInput(c.VIRTUAL), c.SetOutput(c.VIRTUAL))
        assert (own.input, own.output, own.outputs) == (
            "Agogic In",
            "Agogic Out",
            ("piano-in:port",),
        )
        other = send(engine, c.SetInput(None), c.SetOutput(c.Port("piano")))
        assert (other.input, other.output, other.notices) == (None, "piano-in:port", ())


def test_the_computer_keyboard_is_echoed_recorded_and_can_teach_a_knob():
    with Engine() as engine:
        send(engine, c.SetLive(load_style("pianist")), c.SetMode(c.Mode.ECHO), c.Learn("k"))
        send(engine, *map(c.Receive, (b"\xb0\1\x7f", b"\x90\x3c\x50", b"\x80\x3c\0", b"\x90\xff")))
        assert engine.snapshot.steered["k"][1] == 9 and engine.snapshot.hearing
        assert load(recordings()[0] / "played.mid").notes.velocity.tolist() == [80]
        wait_for(lambda: len(engine.snapshot.live_notes) == 2, longest_s=120)
        assert not engine.snapshot.notices
    with Engine() as engine:
        assert engine.wait(60).knobs == {"CC 1, channel 1": "k"}

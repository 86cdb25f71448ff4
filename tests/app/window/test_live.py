import os
import signal
import time

import mido
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from agogic.app.window.model.keyboard import Activity
from agogic.engine.realtime import commands as to
from agogic.engine.realtime.client import Engine
from agogic.engine.realtime.snapshot import LiveNote, Notice
from agogic.rules.catalogue import RULES
from support.pulse import pulse_server
from support.window import choose, drag, from_menu, page, settle, tell


def received(engine):
    return [tuple(command.message) for command in engine.all(to.Receive)]


def phrase(*pitches):
    start_s = time.perf_counter() - 60
    return tuple(
        LiveNote(i, start_s + i / 2, start_s + i / 2 + 0.45, 0, pitch, 70, 75)
        for i, pitch in enumerate(pitches)
    )


def test_letters_play_only_in_a_live_mode_and_never_stick(window, engine):
    roll = window.stage.roll
    QTest.keyClick(roll, Qt.Key_A)
    assert not received(engine)
    window.header.activities[Activity.THROUGH].click()
    assert engine.last(to.SetMode).mode == to.Mode.THROUGH
    QTest.keyPress(roll, Qt.Key_W)
    QTest.keyClick(roll, Qt.Key_X)  # the octave changes under a held key
    QTest.keyRelease(roll, Qt.Key_W)
    QTest.keyPress(roll, Qt.Key_A)
    window.header.activities[Activity.PIECE].click()
    assert received(engine) == [(0x90, 61, 72), (0x80, 61, 0), (0x90, 72, 72), (0x80, 72, 0)]
    assert engine.last(to.SetMode).mode == to.Mode.OFF


def test_the_on_screen_piano_plays_a_glissando(window, desk, engine):
    from_menu(window, "View", "On-screen Piano")
    piano = window.stage.piano
    drag(piano, *((piano.key_box(pitch).center().x(), 70) for pitch in (60, 62)))
    assert [message[:2] for message in received(engine)] == [
        (144, 60),
        (128, 60),
        (144, 62),
        (128, 62),
    ]
    assert desk.keyboard.activity == Activity.THROUGH


def test_live_notes_scroll_over_lit_keys_and_stay_when_the_player_stops(window, desk):
    from_menu(window, "Live", "Play Through")
    notes = phrase(60, 64, 100)
    tell(
        desk, live_notes=(*notes[:2], notes[2]._replace(release_s=None)), keys_down=frozenset([100])
    )
    view = window.stage.view
    assert view.is_live and view.is_sounding and view.high > 100
    assert list(window.stage.roll.lit) == [100]
    tell(desk, live_notes=notes, keys_down=frozenset())
    QTest.qWait(80)
    assert not view.is_sounding and not window.stage.roll.lit
    assert len(view.scene.between(view.left, view.right)) == 3


def test_rules_that_need_the_future_are_unavailable_without_a_delay(window, desk):
    def available():
        return {
            name for name, each in page(window, "Rules").faders.items() if each.fader.isEnabled()
        }

    from_menu(window, "Live", "Play Through")
    assert available() == {name for name, rule in RULES.items() if rule.live}
    desk.preferences.change(delay_s=1.0)
    assert available() == set(RULES)


def test_conducting_takes_the_space_bar_as_a_tap(window, engine):
    from_menu(window, "Live", "Conduct")
    choose(window.activity_bar.taps, "A tap a chord")
    QTest.keyClick(window.stage.roll, Qt.Key_Space)
    assert engine.sent[-2:] == [to.SetMode(to.Mode.CONDUCT_CHORDS), to.Tap()]
    assert not window.stage.view.is_live


def test_the_improviser_plays_on_what_was_just_played(window, desk, engine):
    from_menu(window, "Live", "Echo")
    from_menu(window, "Live", "Improvise")
    assert window.activity_bar.theme.currentText() == "This piece" and not window.stage.view.is_live
    theme = [60, 62, 64, 65, 67, 65, 64, 62]
    tell(desk, live_notes=phrase(*theme))
    window.activity_bar.entropy.setValue(0)
    window.activity_bar.improvise.click()
    settle(desk)
    assert desk.document.plan.score.notes.pitch[:16].tolist() == theme * 2
    assert desk.player.is_playing and not window.stage.view.is_live


def test_a_knob_is_learned_and_moves_the_slider(window, desk, engine):
    tell(desk, inputs=("Stage piano",))
    devices = page(window, "Devices")
    choose(devices.input, "Stage piano")
    devices.learn.click()
    assert engine.sent[-2:] == [to.SetInput(to.Port("Stage piano")), to.Learn("k")]
    tell(desk, knobs={"CC 1, channel 1": "k"}, steered={"k": (1, 7.5)}, same_device=True)
    assert window.deck.k.amount == 7.5
    assert "CC 1" in page(window, "Devices").knobs.text() and devices.local_off.isVisible()
    assert "Local Control" in window.notice.text.text()


def test_each_output_keeps_its_own_velocity_curve_and_is_remembered(window, desk, engine, launch):
    tell(desk, outputs=("Synth",))
    choose(page(window, "Devices").output, "Synth")
    choose(page(window, "Devices").curve, "Soft")
    assert launch().desk.player.engine.last(to.SetOutput) == to.SetOutput(to.Port("Synth"), "soft")
    choose(page(window, "Devices").output, "Built-in piano")
    assert engine.last(to.SetOutput).to.curve == "linear"
    opened = len(engine.all(to.SetOutput))
    desk.preferences.change(colouring="voice")
    assert len(engine.all(to.SetOutput)) == opened
    choose(page(window, "Devices").output, "Built-in piano")
    assert len(engine.all(to.SetOutput)) == opened + 1


def test_a_slow_engine_is_owned_up_to(window, desk, qtbot):
    tell(desk, ready=False)
    qtbot.waitUntil(window.progress.isVisible)
    assert window.progress.text.text().startswith("Getting ready")
    tell(desk, ready=True)
    assert not window.progress.isVisible()


def test_trouble_stays_until_it_is_dismissed(window, desk):
    trouble = Notice(1, "the device is gone", True)
    tell(desk, notices=(trouble,))
    tell(desk, notices=(trouble, Notice(2, "news", False)))
    for text in "News.", "The device is gone.":
        assert window.notice.isVisible() and window.notice.text.text() == text
        window.notice.dismiss.click()
    assert not window.notice.isVisible()


@pytest.fixture
def real_window(launch, monkeypatch):
    monkeypatch.setenv("JACK_DEFAULT_SERVER", f"agogic-none-{os.getpid()}")
    with pulse_server():
        window = launch(engine=Engine())
        yield window
        window.desk.player.close()


def test_playing_is_saved_afterwards_although_the_engine_was_killed(
    real_window, user, qtbot, tmp_path
):
    window, player = real_window, real_window.desk.player
    from_menu(window, "Live", "Play Through")
    player.engine.wait()
    for key in Qt.Key_A, Qt.Key_D, Qt.Key_G:
        QTest.keyClick(window.stage.roll, key, delay=20)
    player.engine.wait()
    os.kill(player.engine.pid, signal.SIGKILL if os.name == "posix" else signal.SIGTERM)
    qtbot.waitUntil(lambda: "engine stopped" in window.notice.text.text(), timeout=60_000)
    assert window.stage.view.scene.backdrop.pitch.tolist() == [60, 64, 67]
    user.paths.append(tmp_path / "mine")
    from_menu(window, "Live", "Save My Playing", "As I Played")
    assert [m.note for m in mido.MidiFile(tmp_path / "mine.mid") if m.type == "note_on"] == [
        60,
        64,
        67,
    ]
    window.deck.play.click()
    qtbot.waitUntil(lambda: player.position_q > 0, timeout=60_000)

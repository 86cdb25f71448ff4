import gc
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agogic.assets import DEMO_PIECES
from agogic.engine import Controls, load_style
from agogic.engine.harmonising import Follower
from agogic.engine.live.answers import answer
from agogic.engine.live.offline import perform_live
from agogic.engine.live.performer import Performer, Weights
from agogic.engine.live.phrase import last_phrase
from agogic.engine.live.questions import Echoed
from agogic.engine.realtime.commands import Mode, SetLive, SetMode
from agogic.engine.realtime.hands import is_strike
from agogic.engine.realtime.schedule import Schedule
from agogic.score import load
from agogic.score.arrays import take_rows
from support.rig import Rig
from support.scores import scores

TUNE = [67, 60, 62, 64, 65, 67, 60, 60, 69, 65, 67, 69, 71, 72, 60, 60]


class LiveRig(Rig):
    """It answers the engine's questions at once, as the client would."""

    def __init__(self, mode=Mode.THROUGH, style="pianist", k=5.0, **options):
        super().__init__(mode=mode)
        self.live, self.controls = SetLive(load_style(style), **options), Controls(k=k)
        performer = Performer(self.live)
        performer.weights = Weights.of(self.live.style, self.controls)
        follower = self.live.missing_voice and Follower(self.live.missing_voice)
        self.core.keyboard.set_up(performer, self.live.delay_s, follower, self.now_s)

    def answer(self):
        keyboard = self.core.keyboard
        while keyboard.questions:
            reply = answer(keyboard.questions.pop(), self.live, self.controls)
            if isinstance(reply, Echoed):
                keyboard.echo.play(reply.last_note, Schedule(reply.performance), self.now_s)
            else:
                self.do(reply)
        return self

    def play(self, pitches=TUNE, velocity=64):
        for pitch, each in zip(pitches, np.resize(velocity, len(pitches)), strict=True):
            self.key(pitch, each, held_s=0.24).wait(0.01).answer()
        return self


@pytest.mark.parametrize("style", ["pianist", "rules"])
def test_notes_sound_at_once_and_get_dynamics(style):
    rig = LiveRig(style=style).play().wait()
    assert rig.strikes == [(i / 4, pitch) for i, pitch in enumerate(TUNE)]
    assert np.std(rig.velocities) > 1.5 and not rig.left_down


def test_at_k_zero_everything_passes_unchanged():
    rig = LiveRig(k=0)
    messages = [
        (0x90, 60, 3),
        (0xB0, 64, 90),
        (0xE1, 5, 70),
        (0xD0, 9),
        (0xA0, 60, 7),
        (0x90, 60, 0),
    ]
    for message in messages:
        rig.receive(*message).wait(0.3)
    assert rig.messages == messages
    assert [time_s for time_s, _ in rig.sent] == pytest.approx(0.3 * np.arange(6))


def test_the_players_own_dynamics_are_kept():
    played = np.linspace(25, 115, len(TUNE)).astype(int)
    heard = LiveRig().play(velocity=played).velocities
    assert np.corrcoef(played, heard)[0, 1] > 0.97 and heard != list(played)


def test_a_keyboard_that_only_sends_127_gets_room_for_accents():
    heard = LiveRig().play(TUNE * 2, velocity=127).velocities[len(TUNE) :]
    assert max(heard) < 120 and np.std(heard) > 1.5


def test_drums_pass_untouched():
    assert LiveRig(k=9).key(36, 77, 0.3, channel=9).messages == [(0x99, 36, 77), (0x89, 36, 64)]


def test_a_lingering_release_yields_to_its_key_and_to_the_pedal():
    rig = LiveRig().key(72, held_s=0.5)
    assert not rig.releases
    assert [m[0] for m in rig.wait(0.005).key(72, held_s=0.5).messages] == [0x90, 0x80, 0x90]
    assert [m[0] for m in rig.receive(0xB0, 64, 127).messages[3:]] == [0x80, 0xB0]


def test_key_and_notes_are_shown():
    keyboard = LiveRig().play([pitch + 2 for pitch in TUNE]).core.keyboard
    assert keyboard.hearing.heard.key == 2
    assert [note.release_s - note.onset_s for note in keyboard.changed.values()] == pytest.approx(
        [0.24] * len(TUNE)
    )


def test_the_last_phrase_has_its_rhythm():
    rig = LiveRig().play([50, 52]).wait(2.0)
    for pitch, held_s in (60, 0.61), (62, 0.29), (64, 0.31), (65, 1.18), (67, 0.6):
        rig.key(pitch, held_s=held_s)
    phrase = last_phrase(list(rig.core.keyboard.changed.values()))
    assert phrase.notes.onset_q.tolist() == [0, 1, 1.5, 2, 4]
    assert phrase.onset_s == pytest.approx([0, 0.61, 0.9, 1.21, 2.39])


def test_a_phrase_is_echoed_after_a_pause_with_timing_of_its_own():
    rig = LiveRig(Mode.ECHO).play().wait(1.0).answer()
    assert len(rig.strikes) == len(TUNE)
    echo_s, pitches = zip(*rig.wait(0.3).answer().wait().strikes[len(TUNE) :], strict=True)
    assert list(pitches) == TUNE and np.std(np.diff(echo_s)) > 0.005 and not rig.left_down
    ours = [note for note in rig.core.keyboard.changed.values() if not note.played_velocity]
    assert len(ours) == len(TUNE)


def test_playing_cuts_an_echo_short():
    rig = LiveRig(Mode.ECHO).play().wait(1.3).answer().wait(0.1).receive(0x90, TUNE[0], 64).wait(5)
    assert len(rig.strikes) == len(TUNE) + 2
    assert len(rig.left_down) == 1 and is_strike(rig.sent[-1][1])


def test_a_delay_buys_timing_and_articulation():
    rig = LiveRig(delay_s=1.0).receive(0xB0, 1, 5).play(TUNE * 2).wait()
    onsets_s, pitches = zip(*rig.strikes, strict=True)
    shifts_s = np.array(onsets_s) - np.arange(len(pitches)) / 4 - 1.0
    assert rig.sent[0] == (1.0, b"\xb0\1\5") and list(pitches) == TUNE * 2
    assert np.abs(shifts_s).max() <= 0.06 and shifts_s.std() > 0.003
    assert np.std([release[0] for release in rig.releases] - np.array(onsets_s)) > 0.003
    assert not rig.left_down


def test_a_delay_at_k_zero_only_delays():
    rig = LiveRig(k=0, delay_s=0.5).play().wait()
    assert rig.strikes == [(0.5 + i / 4, pitch) for i, pitch in enumerate(TUNE)]


def test_the_missing_voice_joins_three_and_leaves_with_them():
    rig = LiveRig(missing_voice="alto")
    for pitch in 48, 55, 72:
        rig.receive(0x90, pitch, 64)
    assert 55 < rig.wait(0.5).strikes[3][1] < 72
    for pitch in 48, 55, 72:
        rig.receive(0x80, pitch, 64)
    assert not rig.wait().left_down


keys = st.tuples(
    st.sampled_from([0x80, 0x90, 0x90, 0x99]), st.integers(58, 63), st.integers(0, 127)
)
others = st.tuples(st.just(0xB0), st.sampled_from([1, 64, 66]), st.integers(0, 127))
setups = st.sampled_from([{}, {"delay_s": 0.3}, {"missing_voice": "bass"}, {"listener": "musact"}])


@given(
    setups,
    st.lists(st.tuples(st.sampled_from([0, 0.01, 0.3, 1.5]), keys | others), min_size=10),
    st.sampled_from([Mode.THROUGH, Mode.ECHO]),
)
def test_no_playing_leaves_anything_down(setup, steps, mode):
    rig = LiveRig(mode, **setup)
    for gap_s, message in steps:
        rig.wait(gap_s).answer().receive(*message)
    assert len(rig.wait().strikes) >= sum(is_strike(message) for _, message in steps)
    assert all(max(message[1:]) < 128 for message in rig.messages)
    assert not rig.do(SetMode(Mode.OFF)).left_down


def test_memory_stays_flat():
    rig, random = LiveRig(), np.random.default_rng(0)

    def bytes_after(notes):
        for pitch in random.integers(50, 80, notes).tolist():
            rig.key(pitch, 70, 0.25).receive(0xB0, 1, pitch)
            rig.sent.clear()
            rig.core.keyboard.changed.clear()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    for pitch in range(40, 90):  # every voice is met, and has its memory, before the count begins
        rig.receive(0x90, pitch, 70)
    bytes_after(50)
    tracemalloc.start()
    try:
        before = bytes_after(400)
        assert bytes_after(1200) - before < 12_000
    finally:
        tracemalloc.stop()


@given(scores())
def test_a_file_through_the_live_path_keeps_its_onsets(score):
    performance = perform_live(score, load_style("pianist"), Controls(k=9))
    assert np.array_equal(performance.onset_s, score.onset_s)
    assert np.all(performance.release_q >= score.notes.end_q - 1e-6)
    assert np.all((performance.velocity >= 1) & (performance.velocity <= 127))


def test_the_live_path_knows_nothing_of_the_future():
    whole, style = load(next(iter(DEMO_PIECES.values()))), load_style("pianist")
    count = whole.onsets.first_note[30]
    cut = replace(whole, notes=take_rows(whole.notes, slice(count)))
    velocities = [perform_live(score, style, Controls()).velocity for score in (whole, cut)]
    assert np.array_equal(velocities[0][:count], velocities[1])

import numpy as np
import pytest

from agogic.engine import perform
from agogic.engine.realtime.commands import Mode, Play, SetLoop, SetMode, Tap
from agogic.engine.realtime.schedule import Piece, Schedule
from agogic.score import Performance
from support.rig import Rig
from support.tunes import tune

RUN = tune("C4:.25 D4 E4 F4 " * 16)


def tapped(rig, *gaps_s):
    for gap_s in gaps_s:
        rig.do(Tap()).wait(gap_s)
    return rig


def times(rig):
    return np.array([time_s for time_s, _ in rig.strikes])


def test_a_tap_plays_a_beat_and_then_the_music_waits():
    rig = tapped(Rig(RUN, Mode.CONDUCT_BEATS), 3.0)
    assert rig.strikes == [(0.0, 60), (0.125, 62), (0.25, 64), (0.375, 65)]
    assert rig.left_down  # a fermata
    assert not rig.wait(60).left_down
    assert tapped(rig, 0.2).strikes[4:] == [(63.0, 60), (63.125, 62)]


def test_a_tap_a_chord():
    rig = tapped(Rig(tune("C4+E4:2 D4+F4:.5 -:3 G4"), Mode.CONDUCT_CHORDS), 0.3, 2.0, 0.1).wait()
    assert rig.strikes == [(0.0, 60), (0.0, 64), (0.3, 62), (0.3, 65), (2.3, 67)]
    assert not rig.left_down and not rig.core.playing


@pytest.mark.parametrize("beat_s", [0.3, 0.9])
def test_it_follows_a_sudden_change_of_tempo(beat_s):
    rig = tapped(Rig(RUN, Mode.CONDUCT_BEATS), *[0.5] * 8, *[beat_s] * 4)
    assert np.diff(times(rig))[-3:] == pytest.approx(beat_s / 4, rel=0.1)
    assert times(rig)[-4] == pytest.approx(4 + 3 * beat_s, abs=0.001)


def test_an_early_tap_is_caught_up_with_no_burst_and_no_loss():
    rig = tapped(Rig(RUN, Mode.CONDUCT_BEATS), 0.5, 0.5, 0.13, 0.5, 0.5, 0.5, 0.6)
    assert [pitch for _, pitch in rig.strikes] == [60, 62, 64, 65] * 7
    assert np.diff(times(rig)).min() > 0.039
    assert times(rig)[-4] == pytest.approx(2.63, abs=0.001)


def test_a_chord_of_keys_is_one_tap_and_sets_the_loudness():
    rig = Rig(RUN, Mode.CONDUCT_BEATS)
    rig.receive(0x90, 40, 100).wait(0.02).key(44, 100).receive(0x80, 40, 0).wait(0.38).key(40, 30)
    assert [pitch for _, pitch in rig.strikes] == [60, 62, 64, 65, 60]
    assert rig.velocities[0] > 85 and rig.velocities[-1] < 45


def test_a_pedal_taps_once_however_it_trembles():
    rig = Rig(RUN, Mode.CONDUCT_BEATS)
    for depth in 30, 70, 62, 66, 127, 0:
        rig.receive(0xB0, 64, depth).wait(0.2)
    assert len(rig.strikes) == 4 and all(message[0] < 0xA0 for message in rig.messages)


def test_each_beat_begins_on_its_tap_in_a_style_with_spread_chords():
    score = tune("C3+G3+E5 F3+A3+F5 G3+B3+D5 C3+G3+C5 " * 2)
    rig = tapped(Rig(mode=Mode.CONDUCT_BEATS).cue(perform(score)), *[0.6] * 8)
    assert times(rig)[::3] == pytest.approx(0.6 * np.arange(8), abs=0.001)


def test_taps_go_round_a_loop():
    rig = tapped(Rig(tune("C4 D4 E4 F4"), Mode.CONDUCT_BEATS).do(SetLoop((0, 2))), *[0.5] * 5)
    assert rig.strikes == [(0.0, 60), (0.5, 62), (1.0, 60), (1.5, 62), (2.0, 60)]


def test_the_piece_plays_on_by_itself_when_the_conductor_leaves():
    rig = tapped(Rig(tune("C4 D4 E4"), Mode.CONDUCT_BEATS), 1.0).do(SetMode(Mode.OFF), Play())
    assert rig.wait().strikes == [(0.0, 60), (1.0, 62), (1.5, 64)]


def test_after_a_pause_it_goes_on_at_the_tempo_before():
    rig = tapped(Rig(RUN, Mode.CONDUCT_BEATS), 0.4, 0.4, 0.4, 2.0, 0.4)
    assert np.diff(times(rig))[-3:] == pytest.approx(0.1, rel=0.1)


def repeated_rig():
    rig, repeated = Rig(mode=Mode.CONDUCT_BEATS), np.r_[np.full(32, -1), np.arange(32)]
    rig.core.cue(Schedule(Performance.as_written(RUN), Piece(RUN, repeated)), rig.now_s)
    return rig


def test_a_beat_that_was_drawn_out_is_expected_so_in_the_repeat():
    rig = tapped(repeated_rig(), *[0.5] * 3, 0.7, *[0.5] * 7, 0.7)
    assert np.diff(times(rig))[-1] > 0.14


def test_a_repeat_can_be_taken_at_another_tempo():
    rig = tapped(repeated_rig(), *[0.5] * 8, *[0.8] * 5)
    assert np.diff(times(rig))[-3:] == pytest.approx(0.2, rel=0.1)

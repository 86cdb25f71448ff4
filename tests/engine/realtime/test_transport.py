from dataclasses import replace

import pytest

from agogic.engine import Controls, mix, prepare
from agogic.engine.controls import PartControls
from agogic.engine.realtime.commands import Panic, Pause, Play, Seek, SendClock, SetLoop, Stop
from agogic.score import Performance, Score
from agogic.score.events import Events
from agogic.score.notes import Notes
from agogic.score.tempo import TempoMap
from support.rig import Rig
from support.tunes import tune

SCALE = tune("C4 D4 E4 F4")


def with_events(*rows):
    return replace(SCALE, events=Events.of((at_q, 0, message) for at_q, message in rows))


def moved(onset_q):
    written = Performance.as_written(SCALE)
    return replace(written, onset_q=written.onset_q + onset_q, release_q=written.onset_q + 0.7)


def test_a_piece_plays_to_its_end_and_rewinds():
    rig = Rig(SCALE).do(Play()).wait()
    assert rig.strikes == [(0.0, 60), (0.5, 62), (1.0, 64), (1.5, 65)]
    assert rig.releases == [(0.5, 60), (1.0, 62), (1.5, 64), (2.0, 65)]
    assert (rig.core.playing, rig.position_q) == (False, 0.0)


def test_a_piece_with_no_notes_ends_at_once():
    rig = Rig(Score(Notes.of([], [], []))).do(Play()).wait()
    assert not rig.core.playing and not rig.sent


def test_pause_lets_go_and_play_goes_on_with_the_pedal():
    rig = Rig(with_events((0, [0xB0, 64, 127]))).do(Play()).wait(0.75).do(Pause())
    assert not rig.left_down
    assert rig.wait(10).position_q == pytest.approx(1.5)
    assert rig.do(Play()).messages[-1] == (0xB0, 64, 127)
    assert rig.wait().strikes[2:] == [(11.0, 64), (11.5, 65)]
    assert not rig.left_down


def test_stop_goes_back_to_the_start_of_the_loop():
    rig = Rig(SCALE).do(SetLoop((1, 3)), Play()).wait(1.2).do(Stop())
    assert (rig.position_q, rig.left_down) == (1.0, [])


def test_a_new_tempo_holds_from_the_playhead_with_no_jump():
    rig = Rig(SCALE).do(Play()).wait(0.75)
    rig.cue(replace(Performance.as_written(SCALE), tempo=TempoMap.steady(1.0)))
    assert rig.position_q == pytest.approx(1.5)
    assert rig.wait().strikes[2:] == [(1.25, 64), (2.25, 65)]


def test_a_note_that_moves_behind_the_playhead_sounds_at_once():
    rig = Rig(SCALE).do(Play()).wait(0.45).cue(moved([0, -0.2, 0, 0])).wait()
    assert rig.strikes == [(0.0, 60), (0.45, 62), (1.0, 64), (1.5, 65)]


def test_a_note_that_moves_ahead_of_the_playhead_does_not_sound_twice():
    rig = Rig(SCALE).do(Play()).wait(0.55).cue(moved([0, 0.2, 0, 0])).wait()
    assert rig.strikes == [(0.0, 60), (0.5, 62), (1.0, 64), (1.5, 65)]


def test_a_loop_keeps_time_and_holds_the_notes_written_in_it():
    rig = Rig(SCALE).cue(moved([0, -0.1, 0, -0.1])).do(SetLoop((1, 3)), Seek(1), Play()).wait(2.9)
    assert rig.strikes == [(0.0, 62), (0.5, 64), (1.0, 62), (1.5, 64), (2.0, 62), (2.5, 64)]
    assert [pitch for _, pitch in rig.do(SetLoop(None)).wait().strikes[6:]] == [65]


def test_a_loop_may_end_where_the_piece_does():
    rig = Rig(SCALE).do(SetLoop((0, 4)), Play()).wait(4.1)
    assert rig.strikes[4::4] == [(2.0, 60), (4.0, 60)]


def test_muting_releases_a_part_and_unmuting_brings_no_burst():
    plan = prepare(tune("C5:2 D5 E5 F5", "C3:8"), "rules")
    rig = Rig().cue(mix(plan, Controls(k=0))).do(Play()).wait(0.5)
    rig.cue(mix(plan, Controls(k=0, parts={0: PartControls(muted=True)})))
    assert rig.releases == [(0.5, 72)]
    rig.wait(2.0).cue(mix(plan, Controls(k=0))).wait()
    assert rig.strikes[2:] == [(3.0, 77)]


def test_our_pedal_lifts_when_k_falls_to_zero():
    written = Performance.as_written(SCALE)
    rig = Rig().cue(replace(written, added=Events.of([(0.1, 0, [0xB0, 64, 127])])))
    assert rig.do(Play()).wait(0.7).cue(written).messages[-1] == (0xB0, 64, 0)


BEND_RANGE = [(0xB0, 101, 0), (0xB0, 100, 0), (0xB0, 6, 12)]
TUNING = [(0xB0, 100, 1), (0xB0, 6, 70)]
RESET = (0xF0, 0x7E, 0x7F, 0x09, 0x01, 0xF7)
SET_UP = with_events(
    (0, RESET),
    *((0.25, message) for message in [(0xB0, 0, 8), (0xC0, 5), *BEND_RANGE, *TUNING]),
    (0.5, (0xB0, 7, 50)),
    (0.5, (0xB0, 0, 1)),
    (1.5, (0xB0, 7, 90)),
    (1.5, (0xE0, 0, 96)),
    (2.5, (0xB0, 7, 20)),
)


def test_a_seek_restores_sysex_programs_controllers_rpns_and_bend():
    assert Rig(SET_UP).do(Seek(2), Play()).messages == [
        RESET,
        (0xB0, 0, 8),
        (0xC0, 5),
        *BEND_RANGE,
        *TUNING,
        (0xB0, 0, 1),
        (0xB0, 7, 90),
        (0xE0, 0, 96),
        (0x90, 64, 64),
    ]


def test_a_seek_back_undoes_what_was_set_later_and_repeats_no_sysex():
    rig = Rig(SET_UP).do(Play()).wait(1.4)
    rig.sent.clear()
    assert {(0xE0, 0, 64), (0xB0, 7, 50)} <= set(rig.do(Seek(1)).messages)
    assert RESET not in rig.messages
    assert {(0xC0, 0), (0xB0, 6, 2), (0xB0, 7, 100)} <= set(rig.do(Seek(0.1)).messages)


def test_a_new_output_is_set_up_before_its_first_note():
    rig = Rig(SET_UP).do(Play()).wait(0.9)
    rig.core.leave_instrument(rig.now_s)
    assert not rig.wait(0).left_down
    rig.sent.clear()
    assert rig.wait(0.2).messages[:3] == [RESET, (0xB0, 0, 8), (0xC0, 5)]
    assert rig.strikes == [(1.0, 64)]


def test_after_a_long_stall_the_piece_goes_on_without_a_rush():
    rig = Rig(SCALE).do(Play()).wait(0.25)
    rig.now_s += 60
    assert rig.wait().strikes[1:] == [(60.25, 62), (60.75, 64), (61.25, 65)]


def test_the_clock_follows_the_tempo_map():
    slowing = replace(SCALE, tempo=TempoMap.from_changes([2.0], [1.0]))
    rig = Rig(slowing).do(SendClock(True), Play()).wait()
    pulses_s = [time_s for time_s, message in rig.sent if message == b"\xf8"]
    assert pulses_s[::24] == pytest.approx([0, 0.5, 1, 2, 3])
    assert (rig.messages[0], rig.messages[-1]) == ((0xFA,), (0xFC,))


def test_the_clock_names_the_sixteenth_at_which_it_goes_on():
    rig = Rig(SCALE).do(SendClock(True), Seek(2.1), Play()).wait(0.08)
    assert rig.messages == [(0xF2, 9, 0), (0xFB,), (0xF8,)]
    assert rig.sent[-1][0] == pytest.approx(0.075)


def test_panic_pauses_and_silences_every_channel():
    rig = Rig(SCALE).do(Play()).wait(0.2).do(Panic())
    assert not rig.core.playing and not rig.left_down
    assert {(0xB0 | channel, 123, 0) for channel in range(16)} <= set(rig.messages)

import time
from pathlib import Path

import pytest

from agogic.engine.home import home
from agogic.engine.live.feedback import Feedback
from agogic.engine.live.recording import Recorder, recordings, save_recording
from agogic.score import load
from support.midi import timed_messages
from support.rig import START_S


def channel_messages(path):
    return [(round(t, 3), m.bytes()) for t, m in timed_messages(path) if not m.is_meta]


def play(recorder, at_s, pitch):
    recorder.touched(START_S + at_s)
    recorder.add("played", START_S + at_s, bytes((0x90, pitch, 64)))
    recorder.add("heard", START_S + at_s, bytes((0x90, pitch, 80)))
    return recorder.flush()


def test_both_sides_are_on_disk_and_are_saved_with_nothing_left_down(tmp_path):
    recorder = Recorder()
    play(recorder, 0.0, 60)
    play(recorder, 1.5, 62)
    (folder,) = recordings()
    assert channel_messages(folder / "played.mid") == [(0, [0x90, 60, 64]), (1.5, [0x90, 62, 64])]
    save_recording(folder, "heard", tmp_path / "déjà vu.mid")
    saved = load(tmp_path / "déjà vu.mid")
    assert saved.notes.velocity.tolist() == [80, 80] and not saved.events.is_meta(1).any()
    assert saved.duration_s == pytest.approx([2.0, 0.5])


def test_a_long_silence_starts_another_recording():
    recorder = Recorder()
    play(recorder, 0.0, 60)
    time.sleep(0.002)  # folders are named to the millisecond
    play(recorder, 3600.0, 62)
    assert [channel_messages(each / "played.mid") for each in recordings()] == [
        [(0, [0x90, 62, 64])],
        [(0, [0x90, 60, 64])],
    ]


def test_the_file_is_whole_after_every_single_write(tmp_path, monkeypatch):
    recorder, opened, notes = Recorder(), Path.open, []
    play(recorder, 0.0, 60)
    played = recorder.folder / "played.mid"

    def checking(path, mode="r", *args, **options):
        file = opened(path, mode, *args, **options)
        if path == played and mode == "r+b":
            flush = file.flush
            file.flush = lambda: (flush(), notes.append(len(channel_messages(played))))
        return file

    monkeypatch.setattr(Path, "open", checking)
    play(recorder, 1.0, 62)
    assert notes[:3] == [1, 2, 2]


def test_what_cannot_be_written_is_kept_until_it_can_be():
    recorder, obstacle = Recorder(), home() / "recordings"
    obstacle.touch()
    assert "kept in memory" in play(recorder, 0.0, 60)
    obstacle.unlink()
    assert play(recorder, 1.0, 62) is None
    assert len(channel_messages(recorder.folder / "played.mid")) == 2


def round_trips(feedback):
    """How often one strike is sent on, through a cable from the output back to the input."""
    for trip in range(100):
        if feedback.is_echo(trip / 500, b"\x90\x3c\x40"):
            return trip
        feedback.sent(trip / 500, b"\x90\x3c\x40")
    return None


def test_a_loop_is_broken_at_once_on_one_device_and_soon_on_two():
    assert round_trips(Feedback(same_device=True)) == 1
    assert round_trips(Feedback()) == 5


def test_a_drum_roll_is_no_loop():
    feedback = Feedback()
    for i in range(400):
        message = (b"\x99\x26\x64", b"\x89\x26\x40")[i % 2]
        assert not feedback.is_echo(i / 200, message)
        feedback.sent(i / 200, message)


def test_an_instrument_that_echoes_nothing_loses_no_bounce_of_its_pedal():
    feedback = Feedback(same_device=True)
    feedback.sent(0.0, b"\x90\x3c\x40")
    for i, depth in enumerate((0, 127, 0)):
        assert not feedback.is_echo(1 + i / 100, bytes((0xB0, 64, depth)))
        feedback.sent(1 + i / 100, bytes((0xB0, 64, depth)))

import numpy as np
import pytest

from agogic.engine.sound.choice import SoundChoice
from agogic.engine.sound.synth import RATE
from agogic.engine.sound.wav import write_wav
from agogic.score.errors import Refusal
from agogic.score.events import Events
from agogic.score.notes import Notes
from agogic.score.performance import Performance
from agogic.score.score import Score
from agogic.training.piano_measures import level_db
from support.audio import control, read_wav

PIANO = SoundChoice("piano")


def played(*columns, events=()):
    return Performance.as_written(Score(Notes.of(*columns), events=Events.of(events)))


def rendered(folder, performance, choice=PIANO):
    write_wav(performance, folder / "é tude.wav", choice)
    assert [path.name for path in folder.iterdir()] == ["é tude.wav"]
    return read_wav(folder / "é tude.wav")


def test_a_note_sounds_at_its_time_and_the_file_ends_in_silence(tmp_path):
    audio = rendered(tmp_path, played([1.2345], 1, [60], 110))
    assert np.flatnonzero(audio.any(1))[0] == pytest.approx(0.61725 * RATE, abs=8)
    assert 1.2 * RATE < len(audio) < 4 * RATE and np.abs(audio[-100:]).max() < 1e-4


def test_a_huge_chord_turns_the_whole_piece_down_and_does_not_clip(tmp_path):
    pitches = [60, 60, *range(21, 109)]
    audio = rendered(tmp_path, played([0, 12, *[4] * 88], 1, pitches, 127))
    assert 0.9 < np.abs(audio).max() < 0.99
    assert level_db(audio, 0, 0.4) == pytest.approx(level_db(audio, 6, 6.4), abs=0.5)


def test_a_pedal_never_lifted_fades_out(tmp_path):
    audio = rendered(tmp_path, played([0], 1, [24], 127, events=[(0, 0, control(64, 127))]))
    assert len(audio) < 10 * RATE and np.abs(audio[-20:]).max() < 1e-4


def test_the_velocity_curve_is_heard(tmp_path):
    note = played([0], 1, [60], 50)
    soft, hard = (rendered(tmp_path, note, SoundChoice("piano", curve=c)) for c in ("soft", "hard"))
    assert level_db(soft, 0, 0.4) > level_db(hard, 0, 0.4) + 3


def test_no_notes_give_a_silent_file(tmp_path):
    assert not rendered(tmp_path, played([], 1, [])).any()


def test_progress_rises_to_one(tmp_path):
    seen = []
    write_wav(played([0, 4], 1, [60, 62]), tmp_path / "a.wav", PIANO, seen.append)
    assert seen == sorted(seen) and seen[0] < 0.2 and seen[-1] == pytest.approx(1)


@pytest.mark.parametrize("after", [0.3, 0.98])
def test_cancelling_leaves_the_old_file_and_nothing_else(tmp_path, after):
    def cancel(done):
        if done > after:
            raise KeyboardInterrupt

    (tmp_path / "a.wav").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_wav(played([0, 4], 1, [60, 62]), tmp_path / "a.wav", PIANO, cancel)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("instrument", ["piano", "auto"])
def test_escape_packets_that_are_no_messages_are_passed_over(tmp_path, instrument):
    packets = [b"", b"\x90", b"\x90\xff\xff", b"\xb0\x07", b"\xc0\x01\x02", b"\x12\x34"]
    note = played([1], 1, [60], events=[(0, 0, b"\xf7" + packet) for packet in packets])
    assert np.abs(rendered(tmp_path, note, SoundChoice(instrument, curve="soft"))).max() > 0.01


def test_more_than_the_format_holds_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"a\.wav.*6 hours"):
        write_wav(played([0], 50_000, [60]), tmp_path / "a.wav", PIANO)

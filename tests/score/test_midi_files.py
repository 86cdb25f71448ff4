import struct

import mido
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agogic.score import Performance, Refusal, load, save
from agogic.score.midi.reader import read_midi
from support.midi import EXPECTED, FORMS, GOOD_FORMS, timed_messages


def assert_notes(score, expected):
    notes = score.notes
    found = sorted(
        zip(score.onset_s.round(4), notes.pitch, notes.channel, score.duration_s, strict=True)
    )
    wanted = sorted(expected, key=lambda n: (round(n[0], 4), n[2], n[3], n[1] or 0))
    assert len(found) == len(wanted)
    for (onset_s, pitch, channel, duration_s), note in zip(found, wanted, strict=True):
        assert (onset_s, pitch, channel) == (pytest.approx(note[0], abs=1e-3), *note[2:])
        assert note[1] is None or duration_s == pytest.approx(note[1], abs=1e-3)


@pytest.mark.parametrize("name", GOOD_FORMS)
def test_every_form_loads_and_survives_saving(name, tmp_path):
    facts = EXPECTED[name]
    score = load(FORMS / name)
    save(Performance.as_written(score), tmp_path / "saved.mid")
    for each in score, load(tmp_path / "saved.mid"):
        assert_notes(each, facts["notes"])
        assert sorted(set(each.notes.channel[each.is_drum])) == facts.get("drum_channels", [])
        if "title" in facts:
            assert each.title == facts["title"]
        bar_lines_s = each.tempo.seconds(each.meters.bar_lines_q(each.end_q))
        for downbeat_s in facts.get("downbeats_s", []):
            assert np.abs(bar_lines_s - downbeat_s).min() < 1e-3


@pytest.mark.parametrize("name", sorted(set(EXPECTED) - set(GOOD_FORMS)))
def test_a_broken_file_is_refused_with_its_cause(name):
    with pytest.raises(Refusal, match=f"{name}: {EXPECTED[name]['refuse']}"):
        load(FORMS / name)


@pytest.mark.parametrize(
    "name",
    ["bend-rpn-program.mid", "karaoke.kar", "sysex-gs.mid", "sustain-pedal.mid", "format1.mid"],
)
def test_saving_keeps_every_message_in_its_place(name, tmp_path):
    save(Performance.as_written(load(FORMS / name)), tmp_path / "saved.mid")
    before, after = timed_messages(FORMS / name), timed_messages(tmp_path / "saved.mid")
    assert [m for _, m in after] == [m for _, m in before]
    assert [t for t, _ in after] == pytest.approx([t for t, _ in before], abs=1e-6)
    assert len(mido.MidiFile(tmp_path / "saved.mid").tracks) == len(
        mido.MidiFile(FORMS / name).tracks
    )


def test_a_release_is_saved_ahead_of_the_next_strike_of_its_key(tmp_path):
    save(Performance.as_written(load(FORMS / "repeat-on-before-off.mid")), tmp_path / "saved.mid")
    down = [
        m.type == "note_on" and m.velocity > 0
        for _, m in timed_messages(tmp_path / "saved.mid")
        if getattr(m, "note", 0) == 67
    ]
    assert down == [True, False] * 4


def one_track(body, division=480):
    return struct.pack(">4sIHHH4sI", b"MThd", 6, 0, 1, division, b"MTrk", len(body)) + body


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: one_track(b"\0\x90\x3c\x40" + b"\0\x3c\x40" * 1_000_000), "1,000,000 notes"),
        (lambda: one_track(b"\0\x90\x3c\x40\xff\xff\xff\x7f\x3c\0"), "24 hours"),
        (
            lambda: one_track(b"\0\xff\x51\3\0\0\1\0\x90\x3c\x40\xff\xff\x7f\x3c\0", 1),
            "quarter notes",
        ),
        (lambda: one_track(b"\0\xd0\0" + b"\0\0" * 6_000_000), "6,000,000 messages"),
        (lambda: one_track(bytes(64 * 2**20)), "64 MB"),
        (lambda: one_track(b"", division=0), "resolution of zero"),
    ],
)
def test_limits(data, cause, tmp_path):
    (tmp_path / "big.mid").write_bytes(data())
    with pytest.raises(Refusal, match=cause):
        load(tmp_path / "big.mid")


def test_a_track_that_ends_days_after_its_music_still_loads():
    score = read_midi(one_track(b"\0\x90\x3c\x40\x60\x3c\0\xff\xff\xff\x7f\xff\x2f\0"))
    assert score.events.at_q.max() == score.end_q == 0.2


@given(st.sampled_from(GOOD_FORMS), st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255))))
def test_damage_gives_a_score_or_a_refusal(name, damage):
    data = bytearray((FORMS / name).read_bytes())
    for place, value in damage:
        data[place % len(data)] = value
    try:
        score = read_midi(bytes(data))
    except Refusal as refusal:
        assert "\n" not in str(refusal)
    else:
        assert (score.duration_s >= 0).all()


def test_a_lost_release_does_not_shift_the_later_ones(tmp_path):
    on, off = (mido.Message(kind, note=60, time=480) for kind in ("note_on", "note_off"))
    ending = mido.MetaMessage("end_of_track", time=9600)
    track = mido.MidiTrack([on, off, on, on, off, on, off, on, off, ending])
    mido.MidiFile(tracks=[track]).save(tmp_path / "lost.mid")
    assert load(tmp_path / "lost.mid").notes.duration_q.tolist() == [1, 2, 1, 1, 1]

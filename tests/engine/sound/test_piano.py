import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agogic.engine.sound.piano import VOICES, Piano
from agogic.engine.sound.synth import RATE, peak
from agogic.training.piano_measures import level_db, spectra
from support.audio import control, off, on, sound_of

GS_KIT_ON_CHANNEL_2 = bytes.fromhex("f0 41 10 42 12 40 12 15 01 18 f7")
GS_NO_KIT_ON_CHANNEL_10 = bytes.fromhex("f0 41 10 42 12 40 10 15 00 1b f7")


def dry(seconds, *messages):
    return sound_of(Piano(room=False), seconds, *messages)


def strongest_hz(audio, near_hz, reach=0.04):
    hz, power = spectra(audio, np.array([0.25]), 0.5, padding=16)
    return hz[np.argmax(power[0] * (np.abs(hz / near_hz - 1) < reach))]


def brightness_hz(audio):
    hz, power = spectra(audio, np.array([0.1]), 0.2)
    return np.average(hz, weights=power[0])


def left_after_a_second(*messages):
    return level_db(dry(1.0, *messages), 0.9, 1.0) - level_db(dry(1.0, (0, on(48))), 0.9, 1.0)


@pytest.mark.parametrize("pitch", [45, 56, 69, 77, 88])
def test_keys_are_in_tune(pitch):
    wanted_hz = 440 * 2 ** ((pitch - 69) / 12)
    assert abs(1200 * np.log2(strongest_hz(dry(0.5, (0, on(pitch))), wanted_hz) / wanted_hz)) < 10


def test_upper_partials_are_sharp_of_the_harmonics():
    audio = dry(0.5, (0, on(69, 120)))
    assert 1.005 < strongest_hz(audio, 6 * 446) / (6 * strongest_hz(audio, 440)) < 1.03


def test_a_note_falls_fast_and_then_lingers():
    audio = dry(4.0, (0, on(60)))
    first, second, third, fourth = (level_db(audio, t, t + 0.1) for t in (0.02, 1, 2.9, 3.9))
    assert first - second > 2 * (third - fourth) > 0


@pytest.mark.parametrize("pitch", [30, 50, 61, 80])
def test_a_harder_blow_is_louder_and_brighter(pitch):
    blows = [dry(0.2, (0, on(pitch, velocity))) for velocity in range(10, 128, 13)]
    assert np.all(np.diff([level_db(blow, 0, 0.2) for blow in blows]) > 0)
    assert brightness_hz(blows[-1]) > 1.1 * brightness_hz(blows[1])


def test_the_hammer_knocks_below_a_high_note():
    hz, power = spectra(dry(1.0, (0, on(96))), np.array([0.03, 0.8]), 0.05)
    at_first, later = power[:, hz < 1000].sum(1)
    assert at_first > 1e-3 * power[0].sum() and later < 1e-4 * at_first


def test_dampers_and_pedals():
    strike, release = (0, on(48)), (0.2, off(48))
    assert left_after_a_second(strike, release) < -45
    assert left_after_a_second(strike, (0.1, control(64, 127)), release) == pytest.approx(
        0, abs=0.1
    )
    assert -30 < left_after_a_second(strike, (0.1, control(64, 48)), release) < -5
    assert left_after_a_second(strike, (0.1, control(64, 127, channel=1)), release) < -45
    assert (
        left_after_a_second(strike, (0.1, control(64, 127)), release, (0.3, control(121, 0))) < -40
    )
    assert -6 < left_after_a_second((0, control(67, 127)), strike) < -1


def test_sostenuto_holds_only_the_keys_that_were_down():
    assert left_after_a_second((0, on(48)), (0.1, control(66, 127)), (0.2, off(48))) > -1
    assert left_after_a_second((0, control(66, 127)), (0, on(48)), (0.2, off(48))) < -45


def test_the_bass_is_to_the_left_and_the_room_rings_on():
    bass, treble = (np.square(dry(0.2, (0, on(pitch)))).sum(0) for pitch in (28, 100))
    assert bass[0] / bass[1] > 1.3 * treble[0] / treble[1]
    short = (0, on(60)), (0.1, control(120, 0))
    room = sound_of(Piano(), 0.5, *short)
    assert peak(dry(0.5, *short)[-4800:]) < 1e-9
    assert -50 < level_db(room, 0.3, 0.5) - level_db(room, 0, 0.1) < -15
    assert abs(np.corrcoef(room[-9600:].T)[0, 1]) < 0.9


def test_drums_are_silent_wherever_they_are():
    assert peak(dry(0.05, (0, on(38, channel=9)))) == 0
    assert peak(dry(0.05, (0, GS_KIT_ON_CHANNEL_2), (0, on(38, channel=1)))) == 0
    assert peak(dry(0.05, (0, control(0, 120)), (0, on(38)))) == 0
    assert peak(dry(0.05, (0, GS_NO_KIT_ON_CHANNEL_10), (0, on(38, channel=9)))) > 0


def test_a_note_starts_at_its_own_sample():
    early, late = (dry(0.05, (frame / RATE, on(60))) for frame in (100, 137))
    assert np.flatnonzero(late.any(1))[0] == 137
    np.testing.assert_allclose(early[:-37], late[37:], atol=1e-6)


def test_128_voices_sound_together_and_more_take_the_faintest():
    piano = Piano()
    sound_of(piano, 0.02, *[(0, on(30 + i % 64, channel=i // 64)) for i in range(128)])
    assert piano.voices == 128
    sound_of(piano, 0.02, *[(0, on(30 + i % 64, channel=2 + i // 64)) for i in range(128)])
    assert piano.voices == VOICES


data = st.integers(0, 127)
messages = st.one_of(
    st.builds(on, data, data, st.integers(0, 15)),
    st.builds(control, st.sampled_from([0, 7, 11, 64, 66, 67, 120, 121, 123]), data),
    st.binary(max_size=4),
    st.sampled_from([b"\xc0\x05", b"\xe0\x00\x50", b"\xf0\xf7", b"\xf8"]),
)


@given(st.lists(messages, max_size=30))
def test_any_messages_give_finite_sound_that_a_panic_ends(sent):
    piano = Piano()
    panic = [(0.03, control(120, 0, channel)) for channel in range(16)]
    audio = sound_of(piano, 0.2, *[(i / 1000, message) for i, message in enumerate(sent)], *panic)
    assert np.isfinite(audio).all() and not piano.has_voices

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agogic.engine.sound.curves import CURVES, curved
from agogic.engine.sound.stream import CEILING, Limiter, Stream
from agogic.engine.sound.synth import RATE, peak
from support.audio import control, off, on

START_S, FRAMES = 86_400.0, 240


class Clicks:
    """A synthesizer that marks the frame of each message."""

    has_voices = False

    def __init__(self):
        self.heard, self.clicking, self.renders = [], False, 0

    def handle(self, message):
        self.heard.append(message)
        self.clicking = True

    def render(self, out):
        out.fill(0)
        out[:1] = 0.5 * self.clicking
        self.clicking &= not len(out)
        self.renders += 1


def delays_s(asked_s, due_s):
    """Each message is sent when it is due; the device asks for a buffer at each of `asked_s`."""
    stream, waiting, buffers = Stream(Clicks()), list(due_s), []
    for now_s in asked_s:
        while waiting and waiting[0] <= now_s:
            stream.send(on(60), START_S + waiting.pop(0))
        buffers.append(stream.next_buffer(FRAMES, START_S + now_s))
    return np.flatnonzero(np.concatenate(buffers)[:, 0]) / RATE - due_s


@pytest.mark.parametrize("burst", [1, 3])
def test_notes_keep_their_spacing_however_unevenly_the_device_asks(burst):
    chance = np.random.default_rng(1)
    late_s = chance.exponential(0.002, 900) * (chance.random(900) < 0.7)
    asked_s = np.maximum.accumulate(np.arange(900) // burst * burst * FRAMES / RATE + late_s)
    delay_s = delays_s(asked_s, np.sort(chance.uniform(0.2, 4.3, 50)))
    assert np.ptp(delay_s) <= (1.01 / RATE if burst == 1 else 0.0002)
    assert delay_s.max() < burst * FRAMES / RATE + 0.0011


@pytest.mark.parametrize("speed", [0.999, 1.001])
def test_the_delay_does_not_grow_with_a_drifting_device(speed):
    due_s = np.arange(0.5, 39.0, 0.37)
    delay_s = delays_s(np.arange(8000) * FRAMES / RATE / speed, due_s)
    heard_s = (delay_s + due_s) / speed
    assert np.ptp(heard_s - due_s) < 0.0012


def test_a_release_never_overtakes_its_strike():
    stream = Stream(synth := Clicks())
    stream.send(on(60), START_S + 0.02)
    stream.send(off(60), START_S)
    for i in range(10):
        stream.next_buffer(FRAMES, START_S + i * FRAMES / RATE)
    assert synth.heard == [on(60), off(60)]


def test_after_a_stall_missed_strikes_are_dropped_and_all_else_is_kept():
    stream = Stream(synth := Clicks())
    stream.next_buffer(FRAMES, START_S)
    for message, due_s in (on(60), 0.1), (control(64, 0), 0.2), (off(60), 0.3), (on(62), 0.79):
        stream.send(message, START_S + due_s)
    stream.next_buffer(FRAMES, START_S + 0.8)
    assert synth.heard == [control(64, 0), off(60), on(62)]


def test_an_idle_stream_leaves_the_synthesizer_alone():
    stream = Stream(synth := Clicks())
    stream.send(on(60), START_S)
    for i in range(1000):
        stream.next_buffer(FRAMES, START_S + i * FRAMES / RATE)
    assert stream.is_silent and 0 < synth.renders < 60


@given(st.lists(st.floats(0, 20), min_size=1, max_size=20))
def test_the_limiter_lets_nothing_clip_and_leaves_quiet_music_alone(levels):
    limiter = Limiter()
    for i, level in enumerate(levels):
        wave = (level * np.sin(np.arange(2 * FRAMES) / 17 + i)).astype(np.float32).reshape(-1, 2)
        audio = wave.copy()
        limiter.apply(audio, peak(audio))
        assert peak(audio) <= CEILING + 1e-5
        assert max(levels[: i + 1]) > CEILING or np.array_equal(audio, wave)


@pytest.mark.parametrize("curve", CURVES)
def test_curves_keep_order_and_touch_only_strikes(curve):
    velocities = [curved(on(60, velocity, 3), curve)[2] for velocity in range(128)]
    assert velocities == sorted(velocities)
    assert velocities[0] == 0 < velocities[1] and velocities[-1] <= 127
    assert (velocities == list(range(128))) == (curve == "linear")
    assert all(curved(m, curve) == m for m in (control(7, 50), b"\x80\x3c\x32", b"\xc0\x01"))

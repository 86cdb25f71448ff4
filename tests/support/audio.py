import wave

import numpy as np

from agogic.engine.sound.synth import RATE, play


def on(pitch, velocity=90, channel=0):
    return bytes((0x90 | channel, pitch, velocity))


def off(pitch, channel=0):
    return bytes((0x80 | channel, pitch, 0))


def control(controller, value, channel=0):
    return bytes((0xB0 | channel, controller, value))


def sound_of(synth, seconds, *messages):
    """Messages are (seconds, bytes)."""
    return play(synth, [(round(at_s * RATE), m) for at_s, m in messages], round(seconds * RATE))


def read_wav(path):
    with wave.open(str(path)) as wav:
        assert (wav.getnchannels(), wav.getsampwidth(), wav.getframerate()) == (2, 2, RATE)
        return np.frombuffer(wav.readframes(wav.getnframes()), np.int16).reshape(-1, 2) / 32768

"""Measuring single piano notes, the same way for a SoundFont and for the built-in piano."""

import numpy as np

from ..engine.sound.synth import RATE, Audio, Synth, play
from ..engine.sound.voicing import HIGHEST_HZ, KNOCK_EDGES_HZ, PARTIALS, partials_hz
from ..score.arrays import Floats
from ..score.events import CONTROL, NOTE_OFF, NOTE_ON

FLUID_DELAY = 64  # frames before FluidSynth starts a note
TINY = 1e-20


def record(synth: Synth, pitch: int, velocity: int, length_s: float, held_s: float = 99) -> Audio:
    """One note, from silence."""
    frames = round(length_s * RATE / FLUID_DELAY) * FLUID_DELAY
    release = (min(round(held_s * RATE), frames), bytes((NOTE_OFF, pitch, 0)))
    audio = play(synth, [(0, bytes((NOTE_ON, pitch, velocity))), release], frames)
    play(synth, [(0, bytes((CONTROL, 120, 0)))], 80 * FLUID_DELAY)
    return audio


def decibels(power: Floats | float) -> Floats:
    return np.asarray(10 * np.log10(power + TINY))


def spectra(audio: Audio, at_s: Floats, window_s: float, padding: int = 2) -> tuple[Floats, Floats]:
    """Frequencies, and power[time, frequency] in which a sine adds up to its amplitude squared."""
    size = round(window_s * RATE)
    window = np.hanning(size)
    starts = np.rint(at_s * RATE).astype(int) - size // 2
    frames = np.pad(audio, ((size, size), (0, 0)))[size + starts[:, None] + np.arange(size)]
    length = 1 << int(padding * size).bit_length()
    power = np.abs(np.fft.rfft(frames * window[:, None], length, axis=1)) ** 2
    return np.fft.rfftfreq(length, 1 / RATE), power.sum(2) * 4 / (length * (window**2).sum())


def band_power(hz: Floats, power: Floats, low_hz: Floats, high_hz: Floats) -> Floats:
    below = np.pad(np.cumsum(power, axis=1), ((0, 0), (1, 0)))
    return below[:, np.searchsorted(hz, high_hz)] - below[:, np.searchsorted(hz, low_hz)]


def find_string(audio: Audio, pitch: int) -> tuple[float, float]:
    """The tuning in cents and the stiffness whose partials gather the most of a note's sound."""
    hz, power = spectra(audio, np.array([0.3]), 0.6, padding=8)
    strength = power[0] ** 0.25  # so that weak, high partials have a say
    usual = 3e-4 * 2 ** (max(pitch - 60, -12) / 8)
    cents, stiffness = np.meshgrid(np.arange(-40, 60, 0.5), usual * np.geomspace(0.4, 4, 200))
    candidates = partials_hz(np.asarray(float(pitch)), cents, stiffness)[..., :40]
    best = np.interp(candidates, hz, strength * (hz < HIGHEST_HZ)).sum(-1).argmax()
    return float(cents.flat[best]), float(stiffness.flat[best])


def window_for(first_hz: float) -> float:
    """The shortest window that tells a note's partials apart."""
    return max(4 / first_hz, 0.02)


def mode_power(audio: Audio, strings_hz: Floats, at_s: Floats) -> Floats:
    """[time, mode]: the power of each partial, then of each band of what lies between them."""
    window_s = window_for(strings_hz[0])
    hz, power = spectra(audio, at_s, window_s)
    reach_hz = 2 / window_s + 0.01 * strings_hz
    between = np.convolve(np.r_[0, strings_hz, 2 * strings_hz[-1]], (0.5, 0.5), "valid")
    low_hz = np.maximum(strings_hz - reach_hz, between[:PARTIALS])
    high_hz = np.minimum(strings_hz + reach_hz, between[1:])
    outside = np.searchsorted(np.c_[low_hz, high_hz].ravel(), hz, "right") % 2 == 0
    knock = band_power(hz, power * outside, KNOCK_EDGES_HZ[:-1], KNOCK_EDGES_HZ[1:])
    return np.hstack((band_power(hz, power, low_hz, high_hz), knock))


def level_db(audio: Audio, start_s: float, end_s: float) -> float:
    part = audio[round(start_s * RATE) : round(end_s * RATE)].astype(np.float64)
    return float(decibels(2 * (part**2).sum(1).mean()))

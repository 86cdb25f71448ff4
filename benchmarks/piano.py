"""The built-in piano beside a SoundFont's, on keys and velocities that it was not fitted to.

python benchmarks/piano.py /usr/share/sounds/sf3/MuseScore_General.sf3 [--plot piano.png]
"""

import argparse
import time
from pathlib import Path

import numpy as np

from agogic.engine.sound.fluid import Fluid
from agogic.engine.sound.piano import Piano
from agogic.engine.sound.synth import RATE, play
from agogic.training import piano_measures as measures

KEYS = [key for key in range(22, 108) if key % 6 in (1, 5)]  # the fit uses every third key
VELOCITIES = (30, 60, 90, 120)
THIRDS_HZ = 50 * 2 ** (np.arange(25) / 3)
DECAY_AT_S = (0.1, 0.25, 0.5, 1, 2, 4)


def describe(synth, pitch, velocity):
    audio = measures.record(synth, pitch, velocity, 4.3)
    hz, power = measures.spectra(audio, np.linspace(0.05, 0.5, 10), 0.1)
    power = power.mean(0, keepdims=True)
    bands = measures.band_power(hz, power, THIRDS_HZ[:-1], THIRDS_HZ[1:])[0]
    start_db = measures.level_db(audio, 0, 0.2)
    # The font's samples rumble below the note, which in the treble outlasts the string.
    long_hz, later = measures.spectra(audio, np.array(DECAY_AT_S), 0.2)
    decay_db = measures.decibels(later[:, long_hz > 0.7 * 440 * 2 ** ((pitch - 69) / 12)].sum(1))
    return {
        "level, dB": start_db,
        "spectrum in thirds of an octave, dB": measures.decibels(bands / bands.sum() + 1e-5),
        "brightness (centroid), semitones": 12 * np.log2(np.average(hz, weights=power[0] ** 0.5)),
        "decay up to 4 s, dB": np.maximum(decay_db[1:] - decay_db[0], -60),
    }


def compare(reference, other):
    notes = [(key, velocity) for key in KEYS for velocity in VELOCITIES]
    theirs = [describe(reference, *note) for note in notes]
    rows = {
        "built-in piano": [describe(Piano(room=False), *note) for note in notes],
        "the same font, 3 keys away": [
            describe(reference, k + 3 * (-1) ** (k > 99), v) for k, v in notes
        ],
    }
    if other:
        rows[other.name] = [describe(other, *note) for note in notes]
    print(f"Mean absolute difference from {reference.name}, over {len(notes)} notes")
    for name, ours in rows.items():
        print(name)
        for measure in theirs[0]:
            gaps = [a[measure] - b[measure] for a, b in zip(ours, theirs, strict=True)]
            print(f"  {measure}: {np.abs(gaps).mean():.1f}")


def share_of_a_core(pitches):
    """With 128 voices struck at full force twice a second, in buffers of 5 ms."""
    piano, seconds = Piano(), 4
    strikes = [bytes((0x90 | i // 16, pitch, 127)) for i, pitch in enumerate(pitches)]
    started = time.process_time()
    for buffer in range(200 * seconds):
        play(piano, [(0, strike) for strike in strikes if buffer % 100 == 0], RATE // 200)
    assert piano.voices >= 128
    return (time.process_time() - started) / seconds


def plot(reference, path):
    import matplotlib.pyplot as plt

    _, rows = plt.subplots(2, 4, figsize=(18, 9))
    for row, synth in zip(rows, (reference, Piano(room=False)), strict=True):
        for axes, pitch in zip(row, (34, 55, 70, 91), strict=True):
            audio = measures.record(synth, pitch, 90, 4, held_s=3)
            hz, power = measures.spectra(audio, np.arange(0, 4, 0.02), 0.08)
            picture = measures.decibels(power[:, hz < 6000].T)
            axes.imshow(picture, origin="lower", aspect="auto", extent=(0, 4, 0, 6000))
            axes.images[0].set_clim(-110, -30)
            axes.set_title(f"{synth.name}, key {pitch}")
    plt.savefig(path, bbox_inches="tight")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("font", type=Path)
    parser.add_argument("--other", type=Path, help="a second font, for scale")
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    font = Fluid(args.font, effects=False)
    compare(font, args.other and Fluid(args.other, effects=False))
    print(
        f"128 voices across the keyboard: {share_of_a_core(21 + np.arange(128) % 88):.0%} of a core"
    )
    print(f"128 voices in the bass: {share_of_a_core(21 + np.arange(128) % 16):.0%} of a core")
    if args.plot:
        plot(font, args.plot)

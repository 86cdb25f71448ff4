"""Fit the built-in piano to measurements of a SoundFont's piano.

python -m agogic.training.piano /usr/share/sounds/sf3/MuseScore_General.sf3
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from ..engine.sound.fluid import Fluid
from ..engine.sound.synth import RATE, Audio, Synth
from ..engine.sound.voicing import PARTIALS, partials_hz
from ..models.weights import save_weights, weights_path
from ..score.arrays import Floats
from .piano_measures import decibels, find_string, level_db, mode_power, record, window_for

KEYS = np.arange(21, 109, 3)
VELOCITIES = np.array([8, 20, 36, 52, 68, 84, 100, 114, 127])
DECAY_VELOCITY = 100  # decays are measured at this velocity; the others only change levels
LENGTH_S = 8.0
RANGE_DB = 75  # what is this far below a note's strongest partial does not count
STRING_DECAY_PER_S = (0.12, 120.0)
KNOCK_DECAY_PER_S = (14.0, 120.0)  # any slower, and a knock would have a pitch
HEADROOM_DB = 3.0  # how far a stage may start above the first measurement


def fit_decay(
    at_s: Floats, power: Floats, floor: float, allowed_per_s: tuple[float, float]
) -> Floats:
    """Two levels in decibels, then two log decay rates: the prompt sound and the aftersound."""
    wanted_db, top_db = decibels(power + floor), float(decibels(power.max()))
    slowest, fastest = np.log(allowed_per_s)
    # Loud moments count for more: they are what is heard.
    weight = ((power + floor) / (power.max() + floor)) ** 0.08

    def error_db(p: Floats) -> Floats:
        stages = 10 ** (p[:2] / 10) * np.exp(-2 * np.exp(p[2:]) * at_s[:, None])
        return np.asarray(weight * (decibels(stages.sum(1) + floor) - wanted_db))

    start = np.array([top_db, top_db - 15, 0.4 * slowest + 0.6 * fastest, slowest + 1])
    if power.max() < floor:
        return start
    low = [top_db - 60, top_db - 60, slowest, slowest]
    high = [top_db + HEADROOM_DB, top_db + HEADROOM_DB, fastest, fastest]
    p = least_squares(error_db, start, bounds=(low, high), ftol=1e-3, x_scale=[8, 8, 1, 1]).x
    return np.asarray(p if p[2] > p[3] else p[[1, 0, 3, 2]])


def attack_s(audio: Audio) -> float:
    """The time constant of the rise, from when the sound first reaches half of its peak."""
    size = np.abs(audio).sum(1)
    rise = np.argmax(size > size.max() / 2) - np.argmax(size > size.max() / 100)
    return float(np.clip(rise / RATE / np.log(2), 0.001, 0.005))


def fit_key(synth: Synth, pitch: int) -> dict[str, Any]:
    held = record(synth, pitch, DECAY_VELOCITY, LENGTH_S)
    cents, stiffness = find_string(held, pitch)
    strings_hz = partials_hz(*np.array([pitch, cents, stiffness]))
    first_s = window_for(strings_hz[0]) / 2 + 0.005
    at_s = first_s + (LENGTH_S - 0.3) * np.linspace(0, 1, 70) ** 2.5
    power = mode_power(held, strings_hz, at_s)
    floor = power.max() * 10 ** (-RANGE_DB / 10)
    decays = np.array(
        [
            fit_decay(at_s, mode, floor, STRING_DECAY_PER_S)
            if i < PARTIALS
            else fit_decay(at_s[at_s < 0.25], mode[at_s < 0.25], floor, KNOCK_DECAY_PER_S)
            for i, mode in enumerate(power.T)
        ]
    )

    early_s = np.linspace(first_s, 0.3, 12)
    blows = [record(synth, pitch, velocity, 0.4) for velocity in VELOCITIES]
    early_db = decibels(np.array([mode_power(b, strings_hz, early_s).mean(0) for b in blows]))
    released = record(synth, pitch, DECAY_VELOCITY, 0.6, held_s=0.3)
    damped_db = level_db(held, 0.45, 0.55) - level_db(released, 0.45, 0.55)
    left, right = (held[:RATE] ** 2).sum(0)
    return {
        "cents": cents,
        "log_stiffness": np.log(stiffness),
        "stage_db": decays[:, :2],
        "log_decay": decays[:, 2:],
        "touch_db": early_db - early_db[VELOCITIES == DECAY_VELOCITY],
        "damper_per_s": damped_db / 8.686 / 0.2,
        "attack_s": attack_s(held),
        "right_share": right / (left + right),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("font", type=Path)
    synth = Fluid(parser.parse_args().font, effects=False)
    keys = [fit_key(synth, int(pitch)) for pitch in KEYS]
    tables: dict[str, Any] = {n: np.array([key[n] for key in keys], np.float16) for n in keys[0]}
    # Each sample was miked a little differently; a keyboard runs smoothly from left to right.
    line = np.polyfit(KEYS, tables["right_share"].astype(float), 1)
    tables["right_share"] = np.polyval(line, KEYS)
    save_weights(weights_path("piano"), {"keys": KEYS, "velocities": VELOCITIES, **tables})


if __name__ == "__main__":
    main()

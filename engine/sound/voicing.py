"""What each key of the built-in piano sounds like: decaying sine waves, from fitted numbers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...models.weights import load_weights
from ...score.arrays import Floats
from .synth import RATE

PARTIALS = 96
KNOCK_EDGES_HZ = np.geomspace(50.0, 6000.0, 17)  # the hammer's knock is a burst in each band
HIGHEST_HZ = 16_000.0
UNISON_CENTS = 0.5  # the strings of one key are never quite in tune, so its partials beat
ABSENT_DB = -200.0


def partials_hz(pitch: Floats, cents: Floats, stiffness: Floats) -> Floats:
    """A stiff string's partials lie above the harmonics, and `cents` tunes the first."""
    n = np.arange(1, PARTIALS + 1)
    first_hz = 440.0 * 2 ** ((pitch - 69 + cents / 100) / 12)
    stretch = np.sqrt((1 + stiffness[..., None] * n**2) / (1 + stiffness[..., None]))
    found: Floats = first_hz[..., None] * n * stretch
    return found


@dataclass(frozen=True, eq=False)
class Voicing:
    """A row for each MIDI pitch. A key's modes are in order of how long they last."""

    turn: Floats  # [key, 2, mode]: the complex factor that takes a mode from frame to frame
    phase: Floats  # [key, 2, mode]: the cosine and sine at which it starts
    velocities: Floats
    level: Floats  # [key, velocity, mode]: log amplitudes
    damper_per_s: Floats
    attack_s: Floats
    pan: Floats  # [key, 2]: gains to left and right

    @classmethod
    def load(cls) -> Self:
        fitted = load_weights("piano")
        pitch = np.arange(128.0)
        # Keys between those that were measured take a share of each neighbour.
        place = np.interp(pitch, fitted["keys"], np.arange(len(fitted["keys"])))
        below = np.minimum(place.astype(int), len(fitted["keys"]) - 2)

        def by_key(name: str) -> Floats:
            table = fitted[name].astype(np.float32)
            share = (place - below).astype(np.float32).reshape(-1, *[1] * (table.ndim - 1))
            return np.asarray(table[below] * (1 - share) + table[below + 1] * share)

        # Each partial is two modes: the prompt sound, and the aftersound that outlives it.
        chance = np.random.default_rng(0)
        strings_hz = partials_hz(pitch, by_key("cents"), np.exp(by_key("log_stiffness")))
        detuning = 2 ** (chance.uniform(-1, 1, (128, PARTIALS, 2)) * UNISON_CENTS / 1200)
        knock_hz = chance.uniform(KNOCK_EDGES_HZ[:-1], KNOCK_EDGES_HZ[1:], (128, 2, 16))
        hz = np.hstack((strings_hz[..., None] * detuning, knock_hz.transpose(0, 2, 1)))
        # A quarter turn apart, the two add in power, as they were fitted.
        angle = chance.uniform(0, 2 * np.pi, (*hz.shape[:2], 1)) + np.array([0, np.pi / 2])
        decay_per_s = np.exp(by_key("log_decay"))
        stage_db = np.where(hz < HIGHEST_HZ, by_key("stage_db"), ABSENT_DB)
        level = (stage_db[:, None] + by_key("touch_db")[..., None]) * (np.log(10) / 20)

        loudest = level[:, -1]
        life_s = (loudest - loudest.max(axis=(1, 2), keepdims=True) + 9) / decay_per_s
        order = np.argsort(-life_s.reshape(128, 1, -1), axis=-1)

        def by_life(table: Floats) -> Floats:
            rows = table.reshape(128, table.shape[1], -1)
            return np.take_along_axis(rows, order, -1).astype(np.float32)

        step, shrink = 2 * np.pi * hz / RATE, np.exp(-decay_per_s.astype(np.float64) / RATE)
        right = by_key("right_share")
        return cls(
            by_life(np.stack((shrink * np.cos(step), shrink * np.sin(step)), 1)),
            by_life(np.stack((np.cos(angle), np.sin(angle)), 1)),
            fitted["velocities"].astype(np.float64),
            by_life(level),
            by_key("damper_per_s"),
            by_key("attack_s"),
            np.sqrt(np.stack((1 - right, right), 1)),
        )

    def amplitudes(self, pitch: int, velocity: float) -> Floats:
        """Of a key's modes. A harder blow is brighter as well as louder."""
        # Level in decibels goes nearly as the logarithm of velocity.
        place = np.interp(np.log(velocity), np.log(self.velocities), range(len(self.velocities)))
        below = min(int(place), len(self.velocities) - 2)
        softer, louder = self.level[pitch, below : below + 2]
        found: Floats = np.exp(softer + (louder - softer) * np.float32(place - below))
        return found

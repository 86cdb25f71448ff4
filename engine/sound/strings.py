"""The piano's two inner loops: the strings and the room."""

import numpy as np

from ...score.arrays import Floats, Ints, fast_kernel
from .synth import Audio

LANES = 32  # modes are counted in whole vectors, since a remainder would run one at a time
INAUDIBLE = 2e-6  # a mode this weak is dropped, long before it slows the processor as a denormal
# The rows of a voice's modes, and the columns of its envelope.
REAL, IMAGINARY, TURN_REAL, TURN_IMAGINARY = range(4)
GAIN, TARGET, RISE, DAMPING, LEFT, RIGHT, POWER = range(7)

ROOM_DELAYS = np.array([1109, 1361, 1559, 1789, 1997, 2273, 2579, 2903])  # primes; 23 to 60 ms
ROOM_FRAMES = 4096
ROOM_DULLING = 0.35  # walls take the treble first


@fast_kernel
def ring(modes: Floats, counts: Ints, envelopes: Floats, out: Audio) -> None:
    """Add each voice to `out`, then drop the modes that have died away."""
    for voice in range(len(counts)):
        count = counts[voice]
        if count == 0:
            continue
        real, imaginary = modes[voice, REAL], modes[voice, IMAGINARY]
        turn_real, turn_imaginary = modes[voice, TURN_REAL], modes[voice, TURN_IMAGINARY]
        envelope = envelopes[voice]
        gain, damped = envelope[GAIN], 1.0
        for frame in range(len(out)):
            total = np.float32(0.0)
            for i in range(count):
                x, y = real[i], imaginary[i]
                real[i] = x * turn_real[i] - y * turn_imaginary[i]
                imaginary[i] = x * turn_imaginary[i] + y * turn_real[i]
                total += y
            gain += (envelope[TARGET] - gain) * envelope[RISE]
            damped *= envelope[DAMPING]
            out[frame, 0] += total * gain * damped * envelope[LEFT]
            out[frame, 1] += total * gain * damped * envelope[RIGHT]

        alive, power = 0, 0.0
        for i in range(count):
            strength = (real[i] * real[i] + imaginary[i] * imaginary[i]) * damped * damped
            kept = 0.0
            if strength > INAUDIBLE * INAUDIBLE:
                alive, kept = i + 1, damped
            real[i] *= kept
            imaginary[i] *= kept
            power += strength
        counts[voice] = (alive + LANES - 1) // LANES * LANES
        envelope[GAIN], envelope[POWER] = gain + 1e-20, power


@fast_kernel
def reverberate(
    lines: Floats, dulled: Floats, keep: Floats, start: int, wet: float, out: Audio
) -> None:
    """Add a room to `out`: eight delay lines that feed one another."""
    for frame in range(len(out)):
        now = start + frame
        mean = 0.0
        for i in range(8):
            echo = lines[(now - ROOM_DELAYS[i]) & (ROOM_FRAMES - 1), i] * keep[i]
            dulled[i] = echo + (dulled[i] - echo) * ROOM_DULLING
            mean += dulled[i] / 8
        for i in range(8):  # a reflection about the mean loses no energy
            dry = out[frame, i & 1] * (1 - (i & 2))
            lines[now & (ROOM_FRAMES - 1), i] = dulled[i] - 2 * mean + dry + 1e-20
        out[frame, 0] += wet * (dulled[0] - dulled[3] + dulled[5] - dulled[6])
        out[frame, 1] += wet * (dulled[1] - dulled[2] + dulled[4] - dulled[7])

"""What the live net is shown at each note: pitch-class memories, and how the note was placed.

Nothing here depends on absolute pitch or on velocity.
"""

import numpy as np

from ...score.arrays import Floats, fast_kernel
from .live_voices import SAME_CHORD_S

RELEASE, PEDAL, STRIKE = range(3)

# A pitch class's inputs. The first eight are memories, with these half-lives in seconds.
HALF_LIVES_S = (0.4, 2.0, 10.0, 90.0, 5.0, 3.0, 600.0, 600.0)
COUNTS = 4  # the memories that count strikes
TIME_SOUNDING, TIME_IN_BASS, OPENING, OPENING_BASS = range(4, 8)
SOUNDING, LOWEST, THIS_CHORD, LAST_CHORD, THIS_NOTE = range(8, 13)
TONE_INPUTS, INPUTS = 13, 22
OPENING_NOTES = 80  # the key that these set up is the one to which a piece comes home
RINGS_S = 4.0  # a held or pedalled note has died away by then

# Rows of `keys`, by pitch, and places in `scalars`.
FINGERS, IS_SOUNDING, STRUCK_S = range(3)
NOW_S, CHORD_S, MEAN_GAP_S, LAST_PITCH, MEAN_PITCH, THICKNESS, NOTES, REST_S, PEDAL_IS_DOWN = range(
    9
)


def blank_state() -> tuple[Floats, Floats, Floats]:
    """The `keys`, `tones` and `scalars` of a listener that has heard nothing."""
    return np.zeros((3, 128)), np.zeros((TONE_INPUTS, 12)), np.zeros(9)


def forget(keys: Floats, tones: Floats, scalars: Floats) -> None:
    """All but where the pedal is."""
    keys[:], tones[:], scalars[:PEDAL_IS_DOWN] = 0.0, 0.0, 0.0


@fast_kernel
def hear(
    time_s: float,
    kind: int,
    pitch: int,
    keys: Floats,
    tones: Floats,
    scalars: Floats,
    frame: Floats,
) -> None:
    """Take in one message (a pedal's `pitch` is 1 for down). A strike fills `frame[12, INPUTS]`."""
    passed_s = max(time_s - scalars[NOW_S], 0.0) if scalars[NOTES] else 0.0
    scalars[NOW_S] = time_s
    for m in range(len(HALF_LIVES_S)):
        kept = 0.5 ** min(passed_s / HALF_LIVES_S[m], 20.0)
        for tone in range(12):
            tones[m, tone] = tones[m, tone] * kept + 1e-9
    silent, opening = True, max(1 - scalars[NOTES] / OPENING_NOTES, 0.002)
    for p in range(128):
        if keys[IS_SOUNDING, p]:
            rang_s = min(passed_s, max(keys[STRUCK_S, p] + RINGS_S - time_s + passed_s, 0.0))
            tones[TIME_SOUNDING, p % 12] += rang_s
            if silent and rang_s > 0:
                tones[TIME_IN_BASS, p % 12] += rang_s
                tones[OPENING_BASS, p % 12] += rang_s * opening
                silent = False
    scalars[REST_S] += passed_s * silent

    if kind != STRIKE:
        if kind == PEDAL:
            scalars[PEDAL_IS_DOWN] = pitch
        else:
            keys[FINGERS, pitch] = max(keys[FINGERS, pitch] - 1, 0.0)
        if not scalars[PEDAL_IS_DOWN]:
            for p in range(128):
                keys[IS_SOUNDING, p] = keys[FINGERS, p]
        return

    if not scalars[NOTES]:
        scalars[CHORD_S], scalars[MEAN_GAP_S] = time_s - 0.3, 0.3
        scalars[LAST_PITCH] = scalars[MEAN_PITCH] = pitch
    gap_s = min(max(time_s - scalars[CHORD_S], 0.0), 8.0)
    is_new = gap_s >= SAME_CHORD_S
    for tone in range(12):
        tones[SOUNDING, tone] = tones[LOWEST, tone] = tones[THIS_NOTE, tone] = 0.0
        if is_new:
            tones[LAST_CHORD, tone], tones[THIS_CHORD, tone] = tones[THIS_CHORD, tone], 0.0
    for m in range(COUNTS):
        tones[m, pitch % 12] += 1.0
    tones[OPENING, pitch % 12] += opening
    tones[THIS_CHORD, pitch % 12] = tones[THIS_NOTE, pitch % 12] = 1.0
    keys[FINGERS, pitch] += 1
    keys[IS_SOUNDING, pitch], keys[STRUCK_S, pitch] = 1.0, time_s
    sounding = 0
    for p in range(128):
        strength = 1.0 - (time_s - keys[STRUCK_S, p]) / RINGS_S
        if keys[IS_SOUNDING, p] and strength > 0:
            tones[SOUNDING, p % 12] = max(tones[SOUNDING, p % 12], min(strength, 1.0))
            tones[LOWEST, p % 12] += sounding == 0
            sounding += 1

    for m in range(TONE_INPUTS):
        most = 1e-3
        for tone in range(12):
            most = max(most, tones[m, tone])
        for tone in range(12):
            frame[tone, m] = np.sqrt(tones[m, tone] / most)
    placing = (
        1.0 * is_new,
        is_new * np.log(gap_s / 0.3 + 0.1),
        is_new * np.log(gap_s / scalars[MEAN_GAP_S] + 0.1),
        np.tanh(scalars[REST_S] / scalars[MEAN_GAP_S]),
        np.tanh((pitch - scalars[LAST_PITCH]) / 6),
        np.tanh((pitch - scalars[MEAN_PITCH]) / 12),
        np.log(min(sounding, 8)),
        scalars[THICKNESS],
        2 / np.sqrt(scalars[NOTES] + 1),
    )
    for tone in range(12):
        for c in range(len(placing)):
            frame[tone, TONE_INPUTS + c] = placing[c]

    scalars[NOTES] = min(scalars[NOTES] + 1, 400.0)
    rate = max(1 / scalars[NOTES], 0.05)
    if is_new:
        scalars[CHORD_S] = time_s
        scalars[MEAN_GAP_S] += 0.15 * (gap_s - scalars[MEAN_GAP_S])
    scalars[MEAN_PITCH] += rate * (pitch - scalars[MEAN_PITCH])
    scalars[THICKNESS] += rate * ((sounding > 1) - scalars[THICKNESS])
    scalars[LAST_PITCH], scalars[REST_S] = pitch, 0.0

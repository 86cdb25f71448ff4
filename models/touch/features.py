"""What is known of a note at the moment its key goes down."""

import math

import numpy as np

from ...score.arrays import Floats, Ints, kernel

CHORD_S = 0.035  # a hand spreads a chord by up to 30 ms
RECENT = 48  # notes remembered one by one
SPANS_S = (0.4, 2.0, 10.0)  # older notes fade from a count of each pitch over these times
BANDS, PULSES_PER_BAND = 6, 5  # resonators that find the metre, from a quarter of a second up
PULSE_STEP = 2 ** (1 / 7)
FEATURES = 46 + 18 * len(SPANS_S) + 2 * BANDS

# Columns of the recent notes, which are kept newest first
ONSET, RELEASE, PITCH, STEP, GAP = range(5)
HELD, LONG_AGO = 1e18, -1e9


class Past:
    """The notes so far, in a fixed amount of memory."""

    def __init__(self) -> None:
        self.recent = np.zeros((RECENT, 5))
        self.recent[:, (ONSET, RELEASE)] = LONG_AGO
        self.counts = np.zeros((len(SPANS_S), 128))
        self.pulses = np.zeros((BANDS * PULSES_PER_BAND, 3))  # cosine, sine and total weight

    def strike(self, time_s: float, pitch: int, features: Floats) -> None:
        _strike(self.recent, self.counts, self.pulses, time_s, pitch, features)

    def release(self, time_s: float, pitch: int) -> None:
        _release(self.recent, time_s, pitch)

    def replay(self, time_s: Floats, pitch: Ints, is_strike: Ints) -> Floats:
        """The features of every strike among some key movements."""
        features = np.empty((int(is_strike.sum()), FEATURES), np.float32)
        _replay(self.recent, self.counts, self.pulses, time_s, pitch, is_strike, features)
        return features


@kernel
def _replay(
    recent: Floats,
    counts: Floats,
    pulses: Floats,
    time_s: Floats,
    pitch: Ints,
    is_strike: Ints,
    features: Floats,
) -> None:
    row = 0
    for i in range(len(time_s)):
        if is_strike[i]:
            _strike(recent, counts, pulses, time_s[i], pitch[i], features[row])
            row += 1
        else:
            _release(recent, time_s[i], pitch[i])


@kernel
def _release(recent: Floats, time_s: float, pitch: int) -> None:
    for i in range(RECENT - 1, -1, -1):
        if recent[i, PITCH] == pitch and recent[i, RELEASE] == HELD:
            recent[i, RELEASE] = time_s
            return


@kernel
def _strike(
    recent: Floats, counts: Floats, pulses: Floats, time_s: float, pitch: int, out: Floats
) -> None:
    if time_s - recent[0, ONSET] < CHORD_S:
        time_s = recent[0, ONSET]  # so that a spread chord reads as an exact one
    passed_s = min(time_s - recent[0, ONSET], 100.0)
    out[0] = (pitch - 64) / 16
    out[1] = 0b010101001010 >> pitch % 12 & 1  # a black key
    _chords(recent, time_s, pitch, out[2:])
    _held(recent, time_s, pitch, out[26:])
    step, gap = _line(recent, time_s, pitch, out[34:])
    _registers(counts, passed_s, pitch, out[46:])
    _metre(pulses, passed_s, pitch, out[FEATURES - 2 * BANDS :])
    for i in range(RECENT - 1, 0, -1):
        for column in range(5):
            recent[i, column] = recent[i - 1, column]
    recent[0, ONSET], recent[0, RELEASE], recent[0, PITCH] = time_s, HELD, pitch
    recent[0, STEP], recent[0, GAP] = step, gap


@kernel
def _log_time(span_s: float) -> float:
    return math.log(min(max(span_s, 0.04), 4.0) / 0.25)


@kernel
def _chords(recent: Floats, time_s: float, pitch: int, out: Floats) -> None:
    """The note against its own chord so far, and against each of the three before."""
    i, onset_s = 0, time_s
    for at in range(0, 24, 6):
        size, top, bottom, doubled = 0.0, -1.0, 128.0, 0.0
        while i < RECENT and recent[i, ONSET] == onset_s > LONG_AGO:
            other = recent[i, PITCH]
            size, top, bottom = size + 1, max(top, other), min(bottom, other)
            if (pitch - other) % 12 == 0:
                doubled = 1.0
            i += 1
        before_s = recent[i, ONSET] if i < RECENT else LONG_AGO
        out[at] = math.log1p(size)
        out[at + 1] = math.tanh((pitch - top) / 12) if size else 0.0
        out[at + 2] = math.tanh((pitch - bottom) / 12) if size else 0.0
        out[at + 3] = pitch > top
        out[at + 4] = doubled
        out[at + 5] = _log_time(onset_s - before_s)
        onset_s = before_s


@kernel
def _held(recent: Floats, time_s: float, pitch: int, out: Floats) -> None:
    """The keys above, and then those below, that are still down from earlier chords."""
    for at in range(0, 8, 4):
        count, nearest, age, just_left = 0.0, 24.0, 0.0, 0.0
        for i in range(RECENT):
            distance = recent[i, PITCH] - pitch if at == 0 else pitch - recent[i, PITCH]
            if distance > 0 and recent[i, ONSET] < time_s:
                if recent[i, RELEASE] == HELD:
                    count += 1
                    if distance < nearest:
                        nearest, age = distance, _log_time(time_s - recent[i, ONSET])
                elif time_s - recent[i, RELEASE] < CHORD_S:
                    just_left += 1
        out[at], out[at + 1] = math.log1p(count), 2 - nearest / 12
        out[at + 2], out[at + 3] = age, math.log1p(just_left)


@kernel
def _line(recent: Floats, time_s: float, pitch: int, out: Floats) -> tuple[float, float]:
    """The note against the one that it most likely follows. Returns the step and the gap."""
    best, least = 0, HELD
    for i in range(RECENT):
        if recent[i, ONSET] < time_s:
            rest_s = time_s - recent[i, RELEASE]
            cost = abs(pitch - recent[i, PITCH]) + (4.0 if rest_s < -1 else 8 * rest_s)
            if cost < least:
                best, least = i, cost
    step = pitch - recent[best, PITCH]
    gap = _log_time(time_s - recent[best, ONSET])
    out[0], out[1] = math.tanh(step / 4), math.tanh(abs(step) / 8)
    out[2], out[3], out[4] = step == 0, abs(step) == 1, abs(step) == 2
    out[5], out[6] = gap, gap - recent[best, GAP]
    out[7] = math.tanh(recent[best, STEP] / 4)
    out[8] = step == -recent[best, STEP]
    out[9] = recent[best, RELEASE] == HELD
    out[10] = _log_time(time_s - recent[best, RELEASE]) + 1.8
    out[11] = math.tanh(least / 8)
    return step, gap


@kernel
def _registers(counts: Floats, passed_s: float, pitch: int, out: Floats) -> None:
    """Over each span: how dense the music is, where the note lies in it, and its harmony."""
    for span in range(len(SPANS_S)):
        fade, at = math.exp(-passed_s / SPANS_S[span]), 18 * span
        total = 0.1
        for other in range(128):
            count = counts[span, other] * fade
            counts[span, other] = count if count > 1e-9 else 0.0
            total += count
        for i in range(18):
            out[at + i] = 0.0
        for other in range(128):
            if counts[span, other]:
                share, above = counts[span, other] / total, other - pitch
                out[at + above % 12] += 4 * share
                out[at + 12] += share * above / 12
                out[at + 13] += share * abs(above) / 12
                out[at + 14] += 2 * share * (above > 0)
                out[at + 15] += 3 * share * (abs(above) <= 4)
        out[at + 16] = math.log1p(counts[span, pitch])
        out[at + 17] = math.log1p(total / SPANS_S[span]) - 2
        counts[span, pitch] += 1


@kernel
def _metre(pulses: Floats, passed_s: float, pitch: int, out: Floats) -> None:
    """In each band of periods, the phase of the strongest pulse. Low notes mark it most."""
    weight = 2 ** ((60 - pitch) / 18)
    for band in range(BANDS):
        strongest = -1.0
        for i in range(band * PULSES_PER_BAND, (band + 1) * PULSES_PER_BAND):
            turns = passed_s / (0.25 * PULSE_STEP**i)
            fade = math.exp(-turns / 3)
            cos, sin = fade * math.cos(math.tau * turns), fade * math.sin(math.tau * turns)
            x, y = pulses[i, 0] * cos - pulses[i, 1] * sin, pulses[i, 0] * sin + pulses[i, 1] * cos
            total = pulses[i, 2] * fade
            strength = (x * x + y * y) / (total + 1) ** 2
            if strength > strongest:
                strongest = strength
                out[2 * band], out[2 * band + 1] = 3 * x / (total + 1), 3 * y / (total + 1)
            pulses[i, 0], pulses[i, 1], pulses[i, 2] = x + weight, y, total + weight

"""Accents from the metre, the melody's contour and the harmony."""

import numpy as np

from ..score.arrays import Floats, Ints, kernel, take_rows
from .charge import chord_tension
from .contour import Amount
from .line import Change, Line, is_step, on_pulse
from .rule import Scope, line_rule

ACCENT_MODEL = "Director Musices, after Bisesi and Parncutt's accent model"
DB_PER_PEAK = 2
SALIENCE_PER_CHORD_TENSION = 1.5
CONTOUR_WINDOW_NOTES = 10
WIDEST_ENVELOPE_EVENTS = 200  # keeps the work linear, however dense the notes

# By beats in the bar: the level of each. Other metres stress only their first beat.
BEAT_DB = {2: (1.5, 1), 3: (1.5, 0.5, 0.5), 4: (1.5, 0.5, 1, 0.5), 6: (1.5, 0, 0, 1, 0, 0)}
# By metre: the periods of its pulses in eighths. Other metres have the beat and the bar.
PULSE_EIGHTHS = {
    (4, 4): (1, 2, 4, 8),
    (2, 4): (1, 2, 4, 8),
    (3, 4): (1, 2, 6, 12),
    (2, 2): (2, 4, 8, 16),
    (3, 8): (1, 3, 6, 24),
    (6, 8): (1, 3, 6, 12),
    (9, 8): (1, 3, 9, 18),
    (12, 8): (1, 3, 6, 12),
}


@line_rule(Scope.VOICES, future="none", needs=("metre",), drums=True)
def offbeat_accent(line: Line, k: float) -> Change:
    """Notes half-way between beats are louder."""
    return Change(level_db=3.0 * k * (line.is_offbeat & line.is_note))


@line_rule(Scope.VOICES, future="none", needs=("metre",), drums=True)
def beat_accent(line: Line, k: float) -> Change:
    """Notes on the beat are louder, most of all on the first."""
    beat = np.round(line.places.in_bar_q / line.beat_q).astype(np.int64)
    level_db = np.where(beat == 0, 1.5, 0)
    for beats, pattern_db in BEAT_DB.items():
        own = line.places.numerator == beats
        level_db[own] = np.take(pattern_db, beat[own], mode="wrap")
    return Change(
        level_db=k * level_db * on_pulse(line.places.in_bar_q, line.beat_q) * line.is_note
    )


@line_rule(Scope.TUTTI, future="0.1 s", source=ACCENT_MODEL, needs=("metre",), drums=True)
def metrical_accent(line: Line, k: float) -> Change:
    """Notes on the slow pulses of the metre get weight and time."""
    meters = line.meters
    periods_q = [
        np.array(PULSE_EIGHTHS.get((upper, lower), (8 / lower, 8 * upper / lower, np.nan, np.nan)))
        / 2
        for upper, lower in zip(meters.numerator.tolist(), meters.denominator.tolist(), strict=True)
    ]
    signature = meters.at_q.searchsorted(line.onset_q, side="right") - 1
    since_q = line.onset_q - meters.at_q[signature]
    salience = np.zeros(len(line))
    for period_q in np.array(periods_q)[signature].T:
        # The ear favours pulses of about two seconds.
        distance = np.log(period_q * line.quarter_ms / 2000) / np.log(1.65)
        salience += np.where(on_pulse(since_q, period_q), 0.9 * np.exp(-(distance**2) / 2), 0)
    return accented(line, k, np.where(line.is_note, salience, np.nan), width=0.1)


@line_rule(Scope.TUTTI, future="1 s", source=ACCENT_MODEL, needs=("chords",), live=True)
def harmonic_accent(line: Line, k: float) -> Change:
    """The arrival of a chord far from the key gets weight and time."""
    tension = chord_tension(line.tonic, line.chord_root, line.chord_quality)
    arrives = line.new_chord & line.is_note & (tension > 0)
    return accented(
        line, k, np.where(arrives, SALIENCE_PER_CHORD_TENSION * tension, np.nan), width=1
    )


def contour_salience(over_mean: Amount, approach: Amount) -> Amount:
    """Height counts for more than depth, and a rise for more than a fall."""
    height = abs(over_mean) * (1 - 0.3 * (over_mean < 0))
    salience: Amount = (height * abs(approach) * (1 - 0.8 * (approach < 0))) ** 0.5 / 2.5
    return salience


@line_rule(Scope.BOTH, future="2 events", source=ACCENT_MODEL, live=True)
def contour_accent(line: Line, k: float) -> Change:
    """The peaks and troughs of a melody get weight and time."""
    salience = contour_salience(line.pitch - _recent_mean_pitch(line), line.approach)
    salience = np.where(salience > 1e-6, salience, np.nan)
    passing = is_step(line.approach) & is_step(line.interval) & (line.approach * line.interval > 0)
    salience[passing] *= 0
    outdone = (line.before(salience) > salience) | (line.after(salience) > salience)
    return accented(line, k, np.where(outdone & ~line.is_last, np.nan, salience), width=0.1)


def _recent_mean_pitch(line: Line) -> Floats:
    """Over the earlier notes of this bar and the two before it, or more if those are too few."""
    notes = take_rows(line, line.is_note)
    bar = line.places.bar[line.is_note] + notes.voice * (line.places.bar.max() + 3)
    enough = np.searchsorted(bar, bar) - CONTOUR_WINDOW_NOTES
    start = np.maximum(np.minimum(np.searchsorted(bar, bar - 2), enough), notes.first)
    sum_before = np.cumsum(notes.pitch) - notes.pitch
    mean = np.zeros(len(line))
    mean[line.is_note] = (sum_before - sum_before[start]) / np.maximum(notes.index - start, 1)
    return mean


def accent_peak(salience: Amount) -> Amount:
    return 1.875 + 0.625 * salience


def accented(line: Line, k: float, salience: Floats, width: float) -> Change:
    """A triangle of level and time around each note whose salience is not NaN."""
    envelope = np.zeros(len(line))
    peak = accent_peak(salience)
    _raise_triangles(envelope, peak, 250.0 * width * peak, line.onset_ms, line.voice)
    return Change(
        ioi_ms=0.05 * k * envelope * line.ioi_ms, level_db=DB_PER_PEAK * k * envelope * line.is_note
    )


@kernel
def _raise_triangles(
    envelope: np.ndarray, peak: Floats, reach_ms: Floats, at_ms: Floats, voice: Ints
) -> None:
    for i in range(len(peak)):
        if not peak[i] > 0:
            continue
        start = end = i
        while start > max(i - WIDEST_ENVELOPE_EVENTS, 0) and voice[start - 1] == voice[i]:
            start -= 1
            if at_ms[i] - at_ms[start] >= reach_ms[i]:
                break
        while end < min(i + WIDEST_ENVELOPE_EVENTS, len(peak) - 1) and voice[end + 1] == voice[i]:
            if at_ms[end + 1] - at_ms[i] >= reach_ms[i]:
                break
            end += 1
        envelope[i] = max(envelope[i], peak[i])
        for j in range(start + 1, end):
            foot_ms = at_ms[start] if j < i else at_ms[end]
            if at_ms[i] != foot_ms:
                envelope[j] = max(
                    envelope[j], peak[i] * (at_ms[j] - foot_ms) / (at_ms[i] - foot_ms)
                )

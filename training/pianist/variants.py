"""The same piece as other programs and people would write it down."""

from dataclasses import replace

import numpy as np

from ...score.arrays import take_rows
from ...score.events import TIME_SIGNATURE
from ...score.score import Score
from ...score.tempo import TempoMap


def transposed(score: Score, semitones: int) -> Score:
    marks = score.marks
    if marks is not None:
        roots = np.where(marks.chord_root < 0, -1, (marks.chord_root + semitones) % 12)
        marks = replace(marks, chord_root=roots)
    notes = replace(score.notes, pitch=score.notes.pitch + semitones)
    return replace(score, notes=notes, marks=marks)


def slower(score: Score, factor: float) -> Score:
    return replace(score, tempo=TempoMap(score.tempo.at_q, score.tempo.quarter_s * factor))


def in_other_values(score: Score, factor: float, *, same_bars: bool = True) -> Score:
    """The same sound in note values twice or half as long; 3/4 becomes 3/2 if `same_bars`."""
    notes, events, marks = score.notes, score.events, score.marks
    payload = events.payload.copy()
    for i in np.flatnonzero(events.is_meta(TIME_SIGNATURE) & same_bars):
        upper, power = payload[i][0], payload[i][1] - round(np.log2(factor))
        payload[i] = bytes((upper, power) if power >= 0 else (2 * upper, 0)) + payload[i][2:]
    if marks is not None:
        marks = replace(
            marks,
            written_onset_q=marks.written_onset_q * factor,
            written_duration_q=marks.written_duration_q * factor,
        )
    return replace(
        score,
        notes=replace(notes, onset_q=notes.onset_q * factor, duration_q=notes.duration_q * factor),
        tempo=TempoMap(score.tempo.at_q * factor, score.tempo.quarter_s / factor),
        events=replace(events, at_q=events.at_q * factor, payload=payload),
        marks=marks,
    )


def without_signature(score: Score) -> Score:
    return replace(score, events=take_rows(score.events, ~score.events.is_meta(TIME_SIGNATURE)))


def shortened(score: Score, gate: float) -> Score:
    return replace(score, notes=replace(score.notes, duration_q=score.notes.duration_q * gate))


def in_one_track(score: Score) -> Score:
    notes, events = score.notes, score.events
    return replace(
        score,
        notes=replace(notes, track=notes.track * 0, channel=notes.channel * 0),
        events=replace(events, track=events.track * 0),
    )


def at_random(score: Score, rng: np.random.Generator) -> Score:
    """Shortened notes are left out: the outline undoes them before the net sees them."""
    score = slower(transposed(score, int(rng.integers(-4, 5))), float(np.exp(rng.normal(0, 0.15))))
    if rng.random() < 0.25:
        score = in_other_values(score, rng.choice((0.5, 2.0)), same_bars=rng.random() < 0.6)
    if score.marks is None and rng.random() < 0.15:
        score = without_signature(score)
    if score.marks is None and rng.random() < 0.25:
        score = in_one_track(score)
    return score

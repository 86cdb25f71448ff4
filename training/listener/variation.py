"""A labelled piece as it might also have been played, so that the nets cannot learn it by heart."""

from dataclasses import replace

import numpy as np

from ...score.arrays import Floats
from ...score.notes import Notes
from ...score.score import Score
from ...score.tempo import TempoMap
from ..keys_corpus import Labelled


def vary(piece: Labelled, rng: np.random.Generator, *, slips: bool = True) -> Labelled:
    """At another tempo; at times by hand, with a pedal, with slips, or as its tune alone."""
    notes, count = piece.score.notes, len(piece.key)
    quarter_s = float(piece.score.tempo.quarter_s[0] * np.exp(rng.normal(0.05, 0.3)))
    onset_q, duration_q, pitch = notes.onset_q, notes.duration_q, notes.pitch
    kept = np.ones(count, np.bool_)
    has_chords = piece.chord_root.max() >= 0
    if rng.random() < 0.3:
        duration_q = duration_q * np.exp(rng.normal(rng.uniform(-0.6, 0.1), 0.2, count))
        if has_chords and rng.random() < 0.5:
            duration_q = np.maximum(duration_q, _next_lift_q(piece, rng) - onset_q)
        spread_q = rng.uniform(0.003, 0.018) / quarter_s
        onset_q = np.maximum(onset_q + rng.normal(0, spread_q, count), 0.0)
    if slips and has_chords:
        kept = rng.random(count) > rng.uniform(0.0, 0.2)
        pitch = pitch + (rng.random(count) < 0.015) * rng.choice([-2, -1, 1, 2], count)
        if rng.random() < 0.06:
            kept = (piece.layer == 0) & np.r_[np.diff(notes.onset_q) > 0, True]
    kept[0] = True
    rows = np.flatnonzero(kept)
    rows = rows[np.lexsort((pitch[rows], onset_q[rows]))]
    played = Notes.of(onset_q[rows], duration_q[rows], pitch[rows])
    score = Score(played, TempoMap.steady(quarter_s), piece.score.events)
    return Labelled(piece.name, score, *(column[rows] for column in _labels(piece)))


def medley(first: Labelled, second: Labelled, rng: np.random.Generator) -> Labelled:
    """One piece into another in any key, as players go on, and as no song does by itself."""
    a, b = first.score, second.score
    shift = (int(first.key[0] - second.key[0]) + rng.integers(1, 12) + 6) % 12 - 6
    bar_q = a.meters.bar_q[0]
    start_q = np.ceil(a.end_q / bar_q) * bar_q
    notes = Notes.of(
        np.r_[a.notes.onset_q, b.notes.onset_q + start_q],
        np.r_[a.notes.duration_q, b.notes.duration_q],
        np.r_[a.notes.pitch, b.notes.pitch + shift],
    )
    key = second.key // 12 * 12 + (second.key + shift) % 12
    root = np.where(second.chord_root < 0, -1, (second.chord_root + shift) % 12)
    moved = replace(second, key=key, chord_root=root)
    labels = map(np.concatenate, zip(_labels(first), _labels(moved), strict=True))
    return Labelled(first.name, replace(a, notes=notes), *labels)


def _labels(piece: Labelled) -> tuple[np.ndarray, ...]:
    return piece.key, piece.chord_root, piece.phrase_end, piece.layer


def _next_lift_q(piece: Labelled, rng: np.random.Generator) -> Floats:
    """The pedal changes with the chord, but not always, and at times between."""
    onset_q = piece.score.notes.onset_q
    changes = np.diff(piece.chord_root, prepend=-2) != 0
    lifts_q = np.r_[
        onset_q[rng.random(len(onset_q)) < np.where(changes, 0.8, 0.1)], onset_q[-1] + 1
    ]
    next_q: Floats = lifts_q[np.searchsorted(lifts_q, onset_q, side="right")]
    return next_q + rng.uniform(0.0, 0.15)

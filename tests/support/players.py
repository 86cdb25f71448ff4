"""Scripted players, who record a score with habits and slips that are known."""

import numpy as np

from agogic.score import Score, save
from agogic.score.notes import Notes
from agogic.score.performance import Performance


def etude(seed, bars=32):
    """A random walk in eighths over a bass in halves."""
    random = np.random.default_rng(seed)
    scale = np.array([60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79])
    melody = scale[np.cumsum(random.integers(-2, 3, 8 * bars)) % len(scale)]
    bass = scale[random.integers(0, 7, 2 * bars)] - 24
    onset_q = np.r_[np.arange(8 * bars) / 2, np.arange(2 * bars) * 2]
    duration_q = np.r_[np.full(8 * bars, 0.5), np.full(2 * bars, 2)]
    return Score(Notes.of(onset_q, duration_q, np.r_[melody, bass]))


def record(score, rows=slice(None), *, slowness=1.3, swing_s=0.0, velocity=None, seed=0):
    """Some notes of a score in the order given; and for each note played, the note written."""
    random = np.random.default_rng(seed)
    rows, notes = np.arange(len(score.notes))[rows], score.notes
    steps_s = np.diff(score.onset_s[rows], prepend=score.onset_s[rows[0]])
    steps_s[np.diff(rows, prepend=rows[0] - 1) != 1] = 0.25  # a leap
    written_s = np.cumsum(steps_s)
    onset_s = 1 + slowness * written_s + 0.4 * np.sin(written_s / 2)
    onset_s += random.normal(0, 0.008, len(rows)) + swing_s * (notes.onset_q[rows] % 1 > 0)
    loudness = 64 if velocity is None else velocity[rows]
    loudness = np.rint(loudness + random.normal(0, 2, len(rows)))
    held_s = score.duration_s[rows] * random.uniform(0.7, 0.9, len(rows))
    take = Score(Notes.of(2 * onset_s, 2 * held_s, notes.pitch[rows], loudness))
    return take, rows[np.argsort(onset_s)]


def saved(score, path):
    save(Performance.as_written(score), path)
    return path

"""Music written as "C4 E4+G4:2 -:.5": notes, chords and rests, each with its length in quarters
where that differs from the last. Drum keys are written as numbers, and bar lines are ignored.
"""

import numpy as np

from agogic.score import Score
from agogic.score.events import Events, time_signature
from agogic.score.notes import Notes


def pitch_class(name):
    sharps = name.count("#") - name[1:].count("b")
    return ("C D EF G A B".index(name[0].upper()) + sharps) % 12


def chords(music):
    """(pitches, length in quarters) for each word."""
    length_q = 1.0
    for word in music.replace("|", "").split():
        names, _, quarters = word.partition(":")
        length_q = float(quarters or length_q)
        yield [_pitch(name) for name in names.split("+") if name != "-"], length_q


def _pitch(name):
    return int(name) if name.isdigit() else pitch_class(name) + 12 * (int(name[-1]) + 1)


def tune(*parts, programs=(), channels=None):
    """A score in 4/4 at 120, with a track for each part, and by default a channel too."""
    rows = []
    for track, music in enumerate(parts):
        at_q = 0.0
        for pitches, length_q in chords(music):
            channel = track if channels is None else channels[track]
            rows += [(round(at_q, 9), length_q, pitch, 64, channel, track) for pitch in pitches]
            at_q += length_q
    changes = [
        (0.0, channel, [0xC0 | channel, program]) for channel, program in enumerate(programs)
    ]
    events = Events.of([(0.0, 0, time_signature(4, 4)), *changes])
    return Score(Notes.of(*np.array(rows).T), events=events)

"""The attentional state: a record for each note, on which the stages of the loop write in turn."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...score.analysis import Repeats, Voices
from ...score.arrays import Ints
from ...score.score import Score

Records = NDArray[Any]  # a structured array
Record = Any  # one of its rows

VOICES = 16  # further voices share these

# The augmented note vector. Durations are in octaves of time, so that a change is a ratio.
# ELAPSED grows with the number of notes that other voices played since this voice's last.
PITCH, VOLUME, DURATION, PITCH_CHANGE, VOLUME_CHANGE, DURATION_CHANGE, ELAPSED = range(7)
FIELDS = 7

NOTE = np.dtype(
    [
        ("time_s", "f8"),
        ("pitch", "i4"),
        ("velocity", "i4"),
        ("voice", "i4"),
        ("duration_s", "f4"),  # negative if not yet known; the gap before the note then stands in
        ("returning", "?"),  # the note is part of a theme that has come back
        # Established from the voice's window
        ("is_first", "?"),
        ("step", "i4"),  # semitones from the voice's last note
        ("relative", "f4", FIELDS),  # the vector, from the window's mean, over the window's range
        ("range", "f4"),  # semitones
        ("saliency", "f4"),
        ("period", "i4"),  # the number of notes after which saliency recurs, or 0
        # Selected
        ("focus", "i4"),  # the voice that holds the attention
        # Predicted
        ("surprise_bits", "f4"),
        ("next_pitch", "i4"),
    ],
    align=True,
)

# A prediction is a probability for each step of up to an octave, and one for all wider leaps.
REACH = 12
STEPS = 2 * REACH + 1
LEAP, CHOICES = STEPS, STEPS + 1


def pitched_notes(
    score: Score, voices: Voices, repeats: Repeats | None = None
) -> tuple[Ints, Records]:
    """Which notes are not drums, and their records as a live listener would start them."""
    rows = np.flatnonzero(~score.is_drum)
    notes = np.zeros(len(rows), NOTE)
    notes["time_s"], notes["pitch"] = score.onset_s[rows], score.notes.pitch[rows]
    notes["velocity"], notes["voice"] = score.notes.velocity[rows], voices.voice[rows] % VOICES
    notes["duration_s"] = -1
    if repeats is not None:
        notes["returning"] = ((repeats.times_heard > 0) & voices.is_melody)[rows]
    return rows, notes

"""MOOD over a whole score."""

import numpy as np

from ...score.analysis import Attention, Repeats, Voices
from ...score.score import Score
from .mood import Mood
from .saliency import saliency_of
from .state import pitched_notes


def attend(
    score: Score, voices: Voices, repeats: Repeats | None = None, *, live: bool = False
) -> Attention:
    """Returning themes draw the attention. Drums get zeros, and expect their own pitch again.

    A `live` row uses only the notes up to itself. Otherwise saliency knows the note's length too.
    """
    rows, notes = pitched_notes(score, voices)
    if repeats is not None:
        notes["returning"] = ((repeats.times_heard > 0) & voices.is_melody)[rows]
    Mood().hear(notes)

    count = len(score.notes)
    saliency = np.zeros(count) if live else saliency_of(score, voices)
    if live:
        saliency[rows] = notes["saliency"]
    next_pitch, surprise_bits = score.notes.pitch.copy(), np.zeros(count)
    next_pitch[rows], surprise_bits[rows] = notes["next_pitch"], notes["surprise_bits"]
    attended = np.zeros(count, np.bool_)
    attended[rows] = notes["focus"] == notes["voice"]
    return Attention(saliency, next_pitch, surprise_bits, attended)

"""Telling types of music apart by how attention behaves, as the paper hoped."""

import numpy as np

from ...score.arrays import Floats
from ...score.notes import Notes
from ...score.score import Score
from ..backprop import Net
from ..listening.repeats import find_repeats
from ..listening.voices import find_voices
from ..weights import load_weights
from . import SALIENT
from .mood import Mood
from .state import DURATION_CHANGE, ELAPSED, PITCH_CHANGE, Records, pitched_notes

KINDS = ("song", "chorale", "baroque", "classical", "romantic")
PASSAGE, OPENING = 200, 2400  # notes; the second is as much of a long piece as is heard
EXACT, CLOSE = 0.985, 0.95  # certainties of a match


def behaviour(score: Score) -> Floats:
    """[passage, measure], for a score with pitched notes.

    The notes are heard on one track and at one velocity, so how a file was made is no clue.
    """
    rows = np.flatnonzero(~score.is_drum)[:OPENING]
    written = score.notes
    plain = Score(
        Notes.of(written.onset_q[rows], written.duration_q[rows], written.pitch[rows]), score.tempo
    )
    voices = find_voices(plain)
    _, notes = pitched_notes(plain, voices, find_repeats(plain, voices.is_melody))
    certainty = Mood().vote(notes)["certainty"]
    passages = np.array_split(np.arange(len(notes)), max(len(notes) // PASSAGE, 1))
    return np.array([_measures(notes[each], certainty[each]) for each in passages])


def judge_kind(score: Score) -> Floats:
    """Each kind's share of the votes, from all the passages."""
    weights = load_weights("kinds")
    votes = Net.from_arrays(weights)((behaviour(score) - weights["mean"]) / weights["spread"])
    shares: Floats = votes.sum(axis=0) / votes.sum()
    return shares


def _measures(notes: Records, certainty: Floats) -> Floats:
    focus, saliency, period = notes["focus"], notes["saliency"], notes["period"]
    attended = focus == notes["voice"]
    in_focus = attended / max(attended.sum(), 1)
    return np.array(
        [
            # How the focus moves
            attended.mean(),
            np.mean(focus != np.roll(focus, 1)),
            len(np.unique(focus)),
            in_focus @ notes["returning"],
            # What stands out, and how regularly
            saliency.mean(),
            saliency.std(),
            in_focus @ saliency,
            np.mean(saliency >= SALIENT),
            np.mean(saliency < SALIENT / 4),
            *np.abs(notes["relative"][:, [PITCH_CHANGE, DURATION_CHANGE, ELAPSED]]).mean(axis=0),
            *(np.mean((period > 0) & (period % each == 0)) for each in (1, 2, 3, 4)),
            # How often each table recognises what it hears
            *np.mean(certainty > EXACT, axis=0),
            *np.mean(certainty > CLOSE, axis=0),
            *(in_focus @ (certainty > CLOSE)),
        ]
    )

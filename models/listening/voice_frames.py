"""What the voice net is shown at each note of a part: its place among its neighbours."""

from typing import NamedTuple, Self

import numpy as np

from ...score.arrays import Floats, Ints, kernel
from ...score.score import Score
from .piece_frames import moving_mean

NEIGHBOURS = 12  # notes looked at on either side
LEGATO_S = 0.06  # a gap or an overlap this short is neither
FAR = 24  # semitones
INPUTS = 21


class Strands(NamedTuple):
    """The notes by part, then by onset, then by pitch."""

    note: Ints  # the row in the score
    part: Ints
    pitch: Ints
    onset_s: Floats  # of the note's chord
    end_s: Floats

    @classmethod
    def of(cls, score: Score) -> Self:
        onset = score.onsets.of_note
        note = np.argsort(
            (score.part * len(score.onsets) + onset) * 128 + score.notes.pitch, kind="stable"
        )
        onset_s = score.onsets.at_s[onset[note]]
        end_s = np.maximum((score.onset_s + score.duration_s)[note], onset_s + 0.01)
        return cls(note, score.part[note], score.notes.pitch[note], onset_s, end_s)


def voice_frames(strands: Strands) -> Floats:
    """[note, 1, input]"""
    _, part, pitch, onset_s, end_s = strands
    counts = np.zeros((len(pitch), 3, 2), np.float32)
    nearest = np.full((len(pitch), 3, 2), FAR, np.float32)
    unisons = np.zeros((len(pitch), 3), np.float32)
    _look_around(part, pitch, onset_s, end_s, counts, nearest, unisons)
    gap_s = np.diff(onset_s, prepend=onset_s[0] - 1).clip(0.0, 4.0)
    log_length = np.log((end_s - onset_s).clip(0.05, 8.0))
    own = (
        (pitch - moving_mean(pitch, 12)) / 8,
        (pitch - moving_mean(pitch, 64)) / 8,
        np.tanh(np.diff(pitch, prepend=pitch[0]) / 8),
        gap_s > 0,
        np.sqrt(gap_s),
        log_length - moving_mean(log_length, 12),
    )
    around = (
        np.minimum(counts, 4).reshape(-1, 6) / 2,
        np.log1p(nearest).reshape(-1, 6) - 2,
        unisons.clip(max=1),
    )
    return np.hstack((np.array(own, np.float32).T, *around))[:, None].copy()


@kernel
def _look_around(
    part: Ints,
    pitch: Ints,
    onset_s: Floats,
    end_s: Floats,
    counts: Floats,
    nearest: Floats,
    unisons: Floats,
) -> None:
    """Of the notes that sound with each, end as it starts, or start as it ends: below and above."""
    for i in range(len(pitch)):
        for j in range(max(i - NEIGHBOURS, 0), min(i + NEIGHBOURS + 1, len(pitch))):
            if j == i or part[j] != part[i]:
                continue
            if onset_s[j] < onset_s[i] and abs(end_s[j] - onset_s[i]) <= LEGATO_S:
                kind = 1
            elif onset_s[j] <= onset_s[i] < end_s[j]:
                kind = 0
            elif abs(onset_s[j] - end_s[i]) <= LEGATO_S:
                kind = 2
            else:
                continue
            if pitch[j] == pitch[i]:
                unisons[i, kind] += 1
            else:
                side = int(pitch[j] > pitch[i])
                counts[i, kind, side] += 1
                nearest[i, kind, side] = min(nearest[i, kind, side], abs(pitch[j] - pitch[i]))

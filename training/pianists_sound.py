"""How long the notes of a performance sound, once its pedal is counted."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..score.arrays import Bools, Floats
from ..score.events import PEDAL_DOWN, SUSTAIN
from ..score.score import Score
from .pianists_measures import DURATION, ONSET, Sheet

JOINED = 0.85  # a note that sounds for this much of its written length joins the next


@dataclass(frozen=True, eq=False)
class Foot:
    moves_s: Floats
    down: Bools  # before the first move, and after each

    @classmethod
    def of(cls, recording: Score) -> Self:
        moves = recording.events.is_control(SUSTAIN)
        return cls(
            recording.tempo.seconds(recording.events.at_q[moves]),
            np.r_[False, recording.events.data2[moves] >= PEDAL_DOWN],
        )

    @property
    def lifts_s(self) -> Floats:
        lifts_s: Floats = np.r_[self.moves_s[self.down[:-1] & ~self.down[1:]], np.inf]
        return lifts_s

    def is_down(self, time_s: Floats) -> Bools:
        return self.down[np.searchsorted(self.moves_s, time_s)]

    def damped_s(self, played: Floats) -> Floats:
        """When each note stops sounding."""
        key_up_s = played[:, ONSET] + played[:, DURATION]
        next_lift_s = self.lifts_s[np.searchsorted(self.lifts_s, np.nan_to_num(key_up_s))]
        return np.where(self.is_down(key_up_s), np.maximum(next_lift_s, key_up_s), key_up_s)


def clock(sheet: Sheet, played: Floats, position_q: Floats) -> Floats:
    """When the performance reaches each position."""
    heard = np.isfinite(played[:, ONSET])
    heard_q, first = np.unique(sheet.onset[heard], return_index=True)
    return np.interp(position_q, heard_q, np.maximum.accumulate(played[heard, ONSET][first]))


def is_joined(sheet: Sheet, played: Floats, foot: Foot) -> Floats:
    """1 or 0 for each note; NaN if it was not played."""
    due_s = clock(sheet, played, sheet.onset + JOINED * sheet.duration)
    return np.where(np.isfinite(played[:, ONSET]), foot.damped_s(played) >= due_s, np.nan)

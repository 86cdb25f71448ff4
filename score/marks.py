"""What a score says beyond its notes."""

from dataclasses import dataclass
from enum import IntFlag, auto

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats, Ints


class Mark(IntFlag):
    STACCATO = auto()
    STACCATISSIMO = auto()
    TENUTO = auto()
    ACCENT = auto()
    SFORZANDO = auto()
    FERMATA = auto()
    SLUR_START = auto()
    SLURRED = auto()  # from a slur's first note up to, but not including, its last
    SLUR_END = auto()
    BREATH = auto()
    GRACE = auto()
    ORNAMENTED = auto()  # the first stroke of a trill, turn, mordent or tremolo
    STROKE = auto()  # one of its later strokes
    ARPEGGIO = auto()
    PEDAL = auto()  # under a written pedal mark
    PEDAL_START = auto()
    DYNAMIC_CHANGE = auto()  # the first onset under a new dynamic mark
    TEMPO_CHANGE = auto()  # the first onset under a new tempo word, or "a tempo"
    SECTION_END = auto()  # the last onset before a double bar or a repeat sign


@dataclass(frozen=True, eq=False)
class Marks:
    """A row for each note. The notes themselves already play these markings literally."""

    id: NDArray[np.str_]  # the score's id, then -N for the Nth time that the note is played
    flags: Ints  # of `Mark`
    written_onset_q: Floats  # before graces, ornaments and arpeggios were spread out
    written_duration_q: Floats  # before staccato and ornaments; 0 for a grace note
    dynamic: Floats  # steps from mp, the last mark only: ppp is -3, f is 2, fff is 4
    hairpin: Floats  # how far through a crescendo (0 to 1) or a diminuendo (0 to -1)
    tempo_word: Floats  # how far through an accelerando (0 to 1) or a ritardando (0 to -1)
    staff: Ints
    voice: Ints
    chord_root: Ints  # from a chord symbol in force, or -1
    chord_quality: Ints  # as in `Harmony`

    def has(self, mark: Mark) -> Bools:
        found: Bools = self.flags & int(mark) != 0
        return found

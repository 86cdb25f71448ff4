"""Tuning, in cents from equal temperament. It is heard only on channels that can be bent."""

import numpy as np

from ..score.arrays import Floats
from ..score.deviations import Deviations
from .line import Change, Line
from .reading import Reading
from .rule import DIRECTOR_MUSICES, Scope, line_rule, score_rule

# By semitones above the chord's root
MELODIC_CENTS = np.array((0.0, -7, 3, -4, 4, 2, 10, 1, -6, 4, -4, 9))
JUST_CENTS = np.array((0.0, 5, 4, 16, -14, -2, -10, 2, 14, -16, 18, -12))
SHARP_WHEN_LEADING = (1, 3, 8)
SHORTEST_STILL_S, GLIDE_WAIT_S, GLIDE_CENTS_PER_S = 0.4, 0.12, 4.7


def melodic_cents(line: Line) -> Floats:
    """A flat degree that is left upwards by a semitone is heard as a sharp, and tuned as one."""
    leads = (line.interval == 1) & (np.abs(line.approach - 1) > 0)
    sign = np.where(leads & np.isin(line.over_root, SHARP_WHEN_LEADING), -1, 1)
    cents: Floats = sign * MELODIC_CENTS[line.over_root]
    return cents


@line_rule(Scope.VOICES, future="1 event", needs=("chords",))
def melodic_intonation(line: Line, k: float) -> Change:
    """Leading notes lean towards their goals, as a soloist's do."""
    return Change(cents=np.round(k * melodic_cents(line)))


@line_rule(Scope.VOICES, future="none", needs=("chords",))
def harmonic_intonation(line: Line, k: float) -> Change:
    """Chords are tuned pure, so that they do not beat."""
    return Change(cents=k * JUST_CENTS[line.over_root])


@score_rule(future="the note's own length", source=DIRECTOR_MUSICES, needs=("chords",))
def mixed_intonation(reading: Reading) -> Deviations:
    """Notes start in the soloist's tuning, and glide towards the pure one while all voices hold."""
    score, voices = reading.score, reading.voices
    start = melodic_cents(voices)[reading.event]
    distance = JUST_CENTS[voices.over_root[reading.event]] - start
    still_s = np.where(reading.span_s > SHORTEST_STILL_S, reading.span_s - GLIDE_WAIT_S, 0)
    so_far_s = np.append(0, np.cumsum(still_s))
    gliding_s = so_far_s[reading.release_onset + 1] - so_far_s[score.onsets.of_note]
    reach = GLIDE_CENTS_PER_S * np.minimum(gliding_s, score.duration_s)
    return Deviations(cents=start, glide_cents=np.clip(distance, -reach, reach))


@line_rule(Scope.VOICES, future="none")
def high_sharp(line: Line, k: float) -> Change:
    """High notes are a little sharp, and low notes flat."""
    return Change(cents=np.where(line.is_note, np.round(k * (line.pitch - 60) / 3), 0))

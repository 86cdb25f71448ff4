"""A pianist's habits of hand and foot."""

import numpy as np

from ..score.arrays import Bools, Floats
from ..score.deviations import VELOCITY_PER_DB, Deviations
from .line import LEAP, is_step
from .reading import Reading
from .rule import score_rule

MELODY_DB = 4.0


@score_rule(future="none", live=True, piano=True)
def voicing(reading: Reading) -> Deviations:
    """A pianist brings out the melody."""
    return Deviations(level_db=reading.centred(MELODY_DB * reading.analysis.voices.is_melody))


@score_rule(future="none", source="Agogic, after Goebl 2001", piano=True)
def melody_lead(reading: Reading) -> Deviations:
    """The loudest note of a chord sounds first, because its hammer travels faster."""
    score = reading.score
    velocity = (
        score.notes.velocity + VELOCITY_PER_DB * MELODY_DB * reading.analysis.voices.is_melody
    )
    hammer_m_per_s = 2 ** ((velocity - 52) / 25)
    travel_s = 0.089 * hammer_m_per_s**-0.57
    return Deviations(offset_s=travel_s - reading.by_onset(travel_s)[score.onsets.of_note])


@score_rule(future="to the next chord", needs=("chords",), piano=True)
def harmonic_pedal(reading: Reading) -> Deviations:
    """The pedal holds each harmony, and stays up where scales would blur."""
    wish, clears = _pedalling(reading)
    return Deviations(pedal=wish, pedal_change=1.0 * clears)


@score_rule(future="to the next chord", needs=("chords",), piano=True)
def early_release(reading: Reading) -> Deviations:
    """While the pedal holds a note, the hand leaves it early to prepare the next."""
    score = reading.score
    is_held = _pedalling(reading)[0][score.onsets.of_note] > 0.5
    length = -np.interp(score.duration_s, (0.1, 0.25, 0.6, 1.5), (0, 0.5, 0.5, 0.3)) * is_held
    return Deviations(length=length, dry_length=np.zeros(len(length)))


def _pedalling(reading: Reading) -> tuple[Floats, Bools]:
    """For each onset: the wish for the pedal, and whether it is cleared there."""
    score, onsets = reading.score, reading.score.onsets
    clears = reading.new_chord | reading.new_bar
    span = np.cumsum(clears) - 1
    blurs = is_step(reading.next_interval) & (score.duration_s < 0.4)
    blur = np.bincount(span[onsets.of_note], blurs) / np.bincount(span[onsets.of_note])
    return np.clip(1 - 1.6 * blur, 0, 1)[span], clears


@score_rule(future="1 event", piano=True)
def finger_legato(reading: Reading) -> Deviations:
    """The melody's notes overlap a little, and so do steps in any voice."""
    size = np.nan_to_num(np.abs(reading.next_interval))
    closeness = np.interp(size, (2, 5, 12), (1, 0.3, 0)) + reading.analysis.voices.is_melody
    overlap = np.minimum(0.15, 0.04 / np.maximum(reading.score.duration_s, 1e-3))
    return Deviations(length=overlap * closeness * (size > 0) * reading.is_joined)


@score_rule(future="1 event", piano=True)
def lifted_hand(reading: Reading) -> Deviations:
    """The hand leaves a key early to strike it again, or to leap in the accompaniment."""
    size = np.abs(reading.next_interval)
    lifts = (size == 0) | ~(size < LEAP) & ~reading.analysis.voices.is_melody
    share = np.interp(reading.score.duration_s, (0.08, 0.25, 0.6, 1.5), (0.1, 0.4, 0.4, 0.15))
    return Deviations(length=-share * lifts)

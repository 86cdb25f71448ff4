"""A pianist's habits of hand and foot."""


from ..score.deviations import VELOCITY_PER_DB, Deviations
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

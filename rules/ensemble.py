"""What singers, string and wind players and a rhythm section do, and a pianist cannot."""

import numpy as np

from ..score.deviations import Deviations
from .instruments import SUSTAINING, Family
from .line import on_pulse
from .reading import Reading
from .rule import score_rule

BREATH_S, LONGEST_BREATH_SHARE = 0.16, 0.3  # the share is of the note that gives way to it
GATE_SHARE = 0.15  # of a note; a longer gap after it is meant


@score_rule(future="none")
def ensemble_balance(reading: Reading) -> Deviations:
    """In an ensemble the melody stands out, the bass supports it and inner parts give way."""
    if reading.is_piano.all():
        return Deviations()
    roles = reading.analysis.voices
    level_db = np.where(roles.is_melody, 2.5, np.where(roles.is_bass, 0, -1.5))
    return Deviations(level_db=reading.centred(level_db))


@score_rule(future="the note's own length")
def swell(reading: Reading) -> Deviations:
    """Long notes swell and fade, on instruments that sustain."""
    sustains = reading.instruments.among(*SUSTAINING)
    if not sustains.any():
        return Deviations()
    depth_db = np.interp(reading.score.duration_s, (0.2, 0.8, 2.5), (0, 2, 4.5))
    closing = reading.line_ends[reading.release_onset]
    return Deviations(swell_db=depth_db * (1 + 0.5 * closing) * sustains)


@score_rule(future="1 event")
def sustained_legato(reading: Reading) -> Deviations:
    """Instruments that sustain close the small gaps that notation programs leave between notes."""
    sustains = reading.instruments.among(*SUSTAINING)
    if not sustains.any():
        return Deviations()
    score, end_s = reading.score, reading.score.onset_s + reading.score.duration_s
    # Where voices cross or meet, a note may have no next in its voice: it joins the next chord.
    next_s = np.append(score.onsets.at_s, np.inf)[np.searchsorted(score.onsets.at_s, end_s - 1e-6)]
    own, next_chords = (
        gap_s / np.maximum(score.duration_s, 1e-3) for gap_s in (reading.gap_s, next_s - end_s)
    )
    share = np.where(own < GATE_SHARE, own, next_chords)
    is_restruck = (reading.next_interval == 0) & (own < GATE_SHARE)
    joins = sustains & reading.pitched & ~is_restruck & (share > 0) & (share < GATE_SHARE)
    return Deviations(length=np.log1p(np.where(joins, share, 0)))


@score_rule(future="1 onset", needs=("phrases",))
def breath(reading: Reading) -> Deviations:
    """Singers and players take time at the end of a line, and a choir breathes there."""
    if not reading.is_hymn and not reading.instruments.among(*SUSTAINING).any():
        return Deviations()
    ends = reading.breaths
    taken_s = ends * BREATH_S * (2 if reading.is_hymn else 0.5)
    stretch = np.minimum(taken_s / reading.span_s, 0.5)
    if not reading.is_hymn:  # in other textures the lines overlap, and rests are written
        return Deviations(stretch=stretch)
    silent = np.minimum(BREATH_S / np.maximum(reading.score.duration_s, 1e-3), LONGEST_BREATH_SHARE)
    breathes = ~reading.instruments.among(Family.SOLO_STRINGS) & (reading.gap_s < BREATH_S)
    return Deviations(
        stretch=stretch, length=np.log1p(-silent * ends[reading.release_onset] * breathes)
    )


@score_rule(future="none", needs=("metre",), drums=True)
def groove(reading: Reading) -> Deviations:
    """A drummer leans on the beats and lightens the strokes between them; the band follows."""
    score = reading.score
    if not score.is_drum.any():
        return Deviations()
    places = score.meters.locate(score.onsets.at_q)
    pulses = (places.bar_q, places.beat_q, 0.5)
    level_db = np.select([on_pulse(places.in_bar_q, q) for q in pulses], (1.5, 0.75, -1.5), -2.5)
    share = np.where(score.is_drum, 1, np.where(reading.analysis.voices.is_melody, 0, 0.5))
    return Deviations(level_db=level_db[score.onsets.of_note] * share)

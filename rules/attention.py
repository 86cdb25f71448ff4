"""Rules that follow the listener's attention: what stands out, surprises or comes back."""

import numpy as np

from ..score.deviations import Deviations
from .contour import Amount
from .reading import Reading
from .rule import score_rule

USUAL_SALIENCY, USUAL_SURPRISE_BITS, MOST_SURPRISE_BITS = 0.3, 2.5, 8.0
USUAL_HARMONIC_SURPRISE = 0.3
ECHO_DB = -1.5
STRETCH_PER_DB = 0.015  # an accent is also given a little time


def attention_db(saliency: Amount, surprise_bits: Amount) -> Amount:
    """`surprise_bits` is limited by the caller to `MOST_SURPRISE_BITS`."""
    return 5 * (saliency - USUAL_SALIENCY) + 0.25 * (surprise_bits - USUAL_SURPRISE_BITS)


def harmonic_surprise_db(surprise: Amount) -> Amount:
    return 4 * (surprise - USUAL_HARMONIC_SURPRISE)


@score_rule(future="none", needs=("attention",), live=True)
def attention_accent(reading: Reading) -> Deviations:
    """Notes that stand out, or that the melody did not lead one to expect, are accented."""
    attention = reading.analysis.attention
    assert attention is not None
    surprise_bits = np.minimum(attention.surprise_bits, MOST_SURPRISE_BITS)
    level_db = reading.centred(attention_db(attention.saliency, surprise_bits))
    return Deviations(level_db=level_db, stretch=STRETCH_PER_DB * reading.by_onset(level_db))


@score_rule(future="1 onset", needs=("expectation",), live=True)
def harmonic_surprise(reading: Reading) -> Deviations:
    """An unexpected harmony is held back for a moment, and then stressed."""
    expectation = reading.analysis.expectation
    assert expectation is not None
    level_db = reading.centred(harmonic_surprise_db(expectation.surprise))
    coming_db = np.append(reading.by_onset(level_db)[1:], 0)
    return Deviations(level_db=level_db, stretch=STRETCH_PER_DB * coming_db)


@score_rule(future="none", needs=("repeats",), live=True)
def repeat_echo(reading: Reading) -> Deviations:
    """A passage that comes back is softer the second time."""
    return Deviations(level_db=ECHO_DB * reading.is_echo)

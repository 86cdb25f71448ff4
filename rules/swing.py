"""Unequal halves of the beat, and playing behind it."""

import numpy as np

from ..score.arrays import Bools, Floats
from .line import Change, Line
from .rule import Scope, line_rule

JAZZ_STUDY = "Director Musices, after Friberg & Sundström 2002"


def beat_ms(line: Line) -> Floats:
    return line.beat_q * line.quarter_ms


def beats_per_minute(line: Line) -> Floats:
    return 60_000 / beat_ms(line)


def is_swung(line: Line) -> Bools:
    """An off-beat longer than a sixteenth, after an eighth or more."""
    value_q = np.round(line.written_ms / line.quarter_ms, 3)
    return line.is_offbeat & (value_q > 0.25) & line.previous_is(value_q >= 0.5)


@line_rule(Scope.TUTTI, future="1 event", needs=("metre",), drums=True, keeps_beat=True)
def inegales(line: Line, k: float) -> Change:
    """Pairs of equal notes are played long-short, in the French baroque way."""
    late_ms = 0.11 * k * beat_ms(line)
    moves = line.is_offbeat & (line.before(line.ioi_ms) - late_ms > 50)
    return line.taken_from_previous(-late_ms * moves)


@line_rule(
    Scope.TUTTI, future="1 event", source=JAZZ_STUDY, needs=("metre",), drums=True, keeps_beat=True
)
def swing(line: Line, k: float) -> Change:
    """Off-beats come late, the more so the slower the tempo."""
    ratio = np.maximum(4.1019 - 0.01 * beats_per_minute(line), 1)
    late_ms = k * beat_ms(line) / 2 * (ratio - 1) / (ratio + 1)
    return line.taken_from_previous(-late_ms * is_swung(line))


def laid_back(line: Line, delay_ms: Floats) -> Change:
    """Late everywhere but on the swung off-beats, where the band meets."""
    late_ms = np.where(is_swung(line) | line.is_first, 0, delay_ms)
    return Change(ioi_ms=np.where(line.is_last, delay_ms, line.after(late_ms)) - late_ms)


@line_rule(Scope.VOICES, future="1 event", source=JAZZ_STUDY, needs=("metre",))
def swing_solo_delay(line: Line, k: float) -> Change:
    """The soloist plays behind the beat."""
    return laid_back(line, k * (125.1 - 0.4101 * beats_per_minute(line)) * line.is_melody)


@line_rule(Scope.VOICES, future="1 event", source=JAZZ_STUDY, needs=("metre",))
def swing_bass_delay(line: Line, k: float) -> Change:
    """The bass plays just behind the beat."""
    return laid_back(line, k * (23.279 - 0.0536 * beats_per_minute(line)) * line.is_bass)

"""Metronome marks, tempo words and fermatas as a tempo map."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import numpy as np

from ..arrays import Floats, last_at_or_before
from ..meter import Meters
from ..tempo import DEFAULT_QUARTER_S, LONGEST_QUARTER_S, TempoMap
from .spans import Span, progress
from .unfolding import on_tick
from .written import TICK_Q, Kind, Sign

# Of several at one place, the earliest in this list holds.
PRECEDENCE = (Kind.TEMPO, Kind.TEMPO_PRIMO, Kind.TEMPO_WORD, Kind.TEMPO_STEP, Kind.A_TEMPO)
TEMPO_RANGE = (4.0, 2000.0)  # quarters a minute; MIDI has nothing much slower
RAMP_FACTOR = 0.75  # the tempo at the end of a ritardando; an accelerando reaches its inverse
RAMP_STEP_Q = 0.25
OPEN_ENDED_Q, LONGEST_RAMP_Q = 8.0, 24.0  # a ramp that no tempo sign ends in time is the shorter
LONGEST_HOLD_S = 2.0  # a fermata doubles its note, but adds no more than this
NEARBY_Q = 4.0  # a heading may stand this far from its metronome mark, or after an upbeat


@dataclass(frozen=True, eq=False)
class Pace:
    tempo: TempoMap
    ramps: list[Span]
    changes_q: Floats  # where words set a new tempo or bring back an old one

    @classmethod
    def of(cls, signs: Sequence[Sign], meters: Meters, onsets_q: Floats, end_q: float) -> Self:
        """From the signs of all parts in time order, and the distinct onsets."""
        steady = _steady_tempos(signs, meters)
        steady_q = np.array(list(steady))
        marked = TempoMap.from_changes(steady_q, 60 / np.array(list(steady.values())))
        ramps = _ramps(signs, np.r_[steady_q, np.inf], end_q)
        steps_q = [np.arange(ramp.start_q, ramp.end_q, RAMP_STEP_Q) for ramp in ramps]
        holds = _holds(signs, onsets_q)
        at_q = np.unique(np.concatenate([marked.at_q, *steps_q, [r.end_q for r in ramps], *holds]))
        quarter_s = marked.quarter_s_at(at_q) * RAMP_FACTOR ** progress(ramps, at_q + TICK_Q / 2)
        for start_q, stop_q, note_q in zip(*holds[:2], holds[1] - holds[2], strict=True):
            held = slice(*np.searchsorted(at_q, (start_q, stop_q)))
            added_s = np.minimum(note_q * quarter_s[held], LONGEST_HOLD_S)
            quarter_s[held] += added_s / (stop_q - start_q)
        quarter_s = np.round(np.minimum(quarter_s, LONGEST_QUARTER_S), 6)  # as MIDI holds it
        differs = np.diff(quarter_s, prepend=0.0) != 0
        changes_q = np.array([s.at_q for s in signs if s.kind in PRECEDENCE[1:]])
        return cls(TempoMap(at_q[differs], quarter_s[differs]), ramps, changes_q)


def _steady_tempos(signs: Sequence[Sign], meters: Meters) -> dict[float, float]:
    """Quarters a minute, by position."""
    tempos: dict[float, float] = {}
    tempo = 60 / DEFAULT_QUARTER_S
    first, numbered_q = None, -np.inf
    for at_q, together in groupby((s for s in signs if s.kind in PRECEDENCE), lambda s: s.at_q):
        sign = min(reversed(list(together)), key=lambda s: PRECEDENCE.index(s.kind))
        match sign.kind:
            case Kind.TEMPO:
                tempo, numbered_q = sign.value, at_q
            case Kind.TEMPO_WORD if at_q > numbered_q + NEARBY_Q:
                # A word fixes neither the beat nor the quarter: in 6/8 or 2/2 it falls between.
                beat_q = meters.beat_q[last_at_or_before(meters.at_q, at_q + NEARBY_Q)]
                tempo = sign.value * float(np.sqrt(beat_q))
            case Kind.TEMPO_STEP:
                tempo *= sign.value
            case Kind.TEMPO_PRIMO:
                tempo = first or tempo
        tempos[at_q] = tempo = min(max(tempo, TEMPO_RANGE[0]), TEMPO_RANGE[1])
        first = first or (tempo if at_q <= NEARBY_Q else 60 / DEFAULT_QUARTER_S)
    return {0.0: first or tempo} | tempos


def _ramps(signs: Sequence[Sign], steady_q: Floats, end_q: float) -> list[Span]:
    starts = {s.at_q: s.value for s in signs if s.kind is Kind.TEMPO_RAMP and s.at_q < end_q}
    ramps: list[Span] = []
    for start_q, direction in starts.items():
        if ramps and start_q < ramps[-1].end_q:
            if direction == ramps[-1].direction:
                continue
            ramps[-1] = ramps[-1]._replace(end_q=start_q)
        stop_q = min(steady_q[np.searchsorted(steady_q, start_q, side="right")], end_q)
        is_ended = stop_q - start_q <= LONGEST_RAMP_Q
        ramps.append(Span(start_q, stop_q if is_ended else start_q + OPEN_ENDED_Q, direction))
    return ramps


def _holds(signs: Sequence[Sign], onsets_q: Floats) -> Floats:
    """Rows of (start, end, start of the fermata's note). Nothing is struck during a hold."""
    notes_q = {on_tick(s.at_q + s.value): s.at_q for s in signs if s.kind is Kind.FERMATA}
    holds: list[tuple[float, float, float]] = []
    for end_q, note_q in sorted(notes_q.items()):
        # Fermatas that overlap, in several voices, are one pause.
        if end_q > note_q and not (holds and note_q < holds[-1][1]):
            last_struck = np.searchsorted(onsets_q, end_q) - 1
            start_q = max(note_q, onsets_q[last_struck] if last_struck >= 0 else 0.0)
            holds.append((start_q, end_q, note_q))
    return np.array(holds).reshape(-1, 3).T

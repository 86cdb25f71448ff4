"""The mix: from a plan and the controls to a performance."""

import numpy as np

from ..score.arrays import Floats, Ints
from ..score.deviations import VELOCITY_PER_DB
from ..score.performance import Performance
from ..score.score import Score
from ..score.tempo import LONGEST_QUARTER_S, TempoMap
from .controls import Controls
from .pedal import sustain_pedal
from .plan import Plan
from .swells import swell_events
from .tuning import tuning_events
from .weighting import Weight, Weighting

STRAIGHT_SHARE = 0.65  # of the way to a limit, before a value starts to bend away from it
MOST_HURRY = 0.8  # no time between onsets loses more than this share
SOFTEST_VELOCITY = 10  # many instruments are silent below it
LENGTH_RANGE = (-2.6, 1.2)  # log: from a fourteenth of the written length to over three times it
SHORTEST_NOTE_S = 0.03  # unless it is written shorter
KEY_RETURN_S = 0.01  # a key is up this long before it strikes again
LEAST_ROOM = 1e-12
SAME_MOMENT_Q = 1e-9


def mix(plan: Plan, controls: Controls) -> Performance:
    """Pure and quick, so that engine, window and export each call it whenever a control moves."""
    score = plan.score
    if not len(score.notes):
        return Performance.as_written(score)
    weighting = Weighting(plan, controls)
    rubato = 1 + soft_limit(weighting.total("stretch"), MOST_HURRY, np.inf)
    tempo = _stretched(score, rubato / weighting.speed)
    quarter_s = tempo.quarter_s_at(score.onsets.at_q)[score.onsets.of_note]

    offset_q = _offsets_q(plan, weighting.total("offset_s"), quarter_s)
    onset_q = score.notes.onset_q + offset_q
    pedal, is_pedalled = sustain_pedal(plan, weighting, onset_q, quarter_s)
    length = np.where(is_pedalled, weighting.total("length"), weighting.total("dry_length"))
    touch = np.minimum(weighting.per_note(weighting.intensity) * weighting.part_amount, 1.0)
    release_q = _releases_q(plan, onset_q, offset_q, length, quarter_s)
    release_q = _clear_of_next_strikes(plan, onset_q, release_q, touch, quarter_s)

    general_db = weighting.per_note(weighting.level_db) * np.minimum(weighting.part_amount, 1.0)
    added = pedal.merged(
        *swell_events(plan, weighting, onset_q, release_q, quarter_s),
        *tuning_events(plan, weighting, onset_q, release_q),
    )
    return Performance(
        score,
        tempo,
        onset_q,
        release_q,
        shift_velocity(score.notes.velocity, weighting.total("level_db") + general_db),
        weighting.audible,
        added,
        plain_tempo=_stretched(score, 1 / weighting.speed),
    )


def soft_limit(values: Floats, room_below: Weight, room_above: Weight) -> Floats:
    """Small values as they are; large ones bent to near their limit and keep their order."""
    room = np.where(values < 0, room_below, room_above)
    limited = values.astype(np.float64)
    large = np.flatnonzero(np.abs(values) > STRAIGHT_SHARE * room)
    straight, rest = STRAIGHT_SHARE * room[large], (1 - STRAIGHT_SHARE) * room[large]
    excess = np.abs(values[large]) - straight
    bent = straight + rest * excess / np.maximum(rest + excess, LEAST_ROOM)
    limited[large] = np.copysign(bent, values[large])
    return limited


def shift_velocity(velocity: Ints, level_db: Floats) -> Ints:
    room_below = np.maximum(velocity - SOFTEST_VELOCITY, 0.0)
    change = soft_limit(VELOCITY_PER_DB * level_db, room_below, 127.0 - velocity)
    return velocity + np.rint(change).astype(np.int64)


def _stretched(score: Score, factor: Weight) -> TempoMap:
    """The written tempo map, with the time after each onset multiplied by its factor."""
    written = score.tempo
    if np.all(factor == 1.0):
        return written
    at_q, quarter_s = written.at_q, written.quarter_s * np.ravel(factor)[0]
    if isinstance(factor, np.ndarray) and np.ptp(factor):
        at_q, written_s, onset = score.tempo_steps
        quarter_s = written_s * factor[onset]
    # Whole microseconds, as a MIDI file holds them, so that what is played is what is saved.
    return TempoMap(at_q, np.clip(quarter_s, 1e-6, LONGEST_QUARTER_S).round(6))


def _offsets_q(plan: Plan, offset_s: Floats, quarter_s: Floats) -> Floats:
    early_q = np.minimum(plan.leeway.early_q, plan.restraints.max_early_s / quarter_s)
    late_q = np.minimum(plan.leeway.late_q, plan.restraints.max_late_s / quarter_s)
    # Notes that share a key and a moment are one strike, not a flam.
    return soft_limit(offset_s / quarter_s, early_q, late_q)[plan.score.strikes.first_twin]


def _releases_q(
    plan: Plan, onset_q: Floats, offset_q: Floats, length: Floats, quarter_s: Floats
) -> Floats:
    written_q, leeway = plan.score.notes.duration_q, plan.leeway
    span_q = np.maximum(written_q + offset_q[leeway.released_with] - offset_q, 0.1 * written_q)
    held_q = span_q * np.exp(soft_limit(length, -LENGTH_RANGE[0], LENGTH_RANGE[1]))
    held_q = np.maximum(held_q, np.minimum(span_q, SHORTEST_NOTE_S / quarter_s))
    # Stay a hair inside the pedal's moves, where ties would be settled by chance.
    end_q = plan.score.notes.end_q
    first_q = np.minimum(leeway.first_release_q + KEY_RETURN_S / quarter_s, end_q)
    last_q = np.maximum(leeway.last_release_q - KEY_RETURN_S / quarter_s, end_q)
    release_q: Floats = np.clip(onset_q + held_q, first_q, last_q)
    return release_q


def _clear_of_next_strikes(
    plan: Plan, onset_q: Floats, release_q: Floats, touch: Floats, quarter_s: Floats
) -> Floats:
    """No release may cut off its key's next strike, or overlap where the instrument cannot."""
    notes, strikes, instrument = plan.score.notes, plan.score.strikes, plan.restraints.instrument
    # Of two notes on one key, the first release would end both.
    is_twin = (strikes.first_twin != np.arange(len(notes))) & (touch > 0)
    twins = np.flatnonzero(is_twin & (instrument[strikes.first_twin] == instrument))
    np.maximum.at(release_q, strikes.first_twin[twins], release_q[twins])
    release_q[twins] = release_q[strikes.first_twin[twins]]

    for successor, gap_s in (strikes.following, KEY_RETURN_S), (plan.restraints.ends_by, 0.0):
        these = np.flatnonzero(successor >= 0)
        next_q, how_much = onset_q[successor[these]], touch[these]
        gap_q = how_much * np.minimum(gap_s / quarter_s[these], (next_q - onset_q[these]) / 4)
        # A written overlap stays if the note is played as written, or by another instrument.
        stays = (how_much == 0) | (instrument[these] != instrument[successor[these]])
        overlap_q = np.maximum(notes.end_q[these] - notes.onset_q[successor[these]], 0.0)
        last_q = np.where(stays & (overlap_q > SAME_MOMENT_Q), next_q + overlap_q, next_q - gap_q)
        release_q[these] = np.minimum(release_q[these], last_q)
    return np.maximum(release_q, onset_q)

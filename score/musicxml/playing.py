"""A part's written-out notes as columns, with their markings played literally."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, last_at_or_before
from ..events import SUSTAIN
from ..marks import Mark
from ..notes import FLAT_VELOCITY
from .dynamics import VELOCITY_PER_STEP, Dynamics
from .pace import Pace
from .pedalling import Press
from .spans import progress
from .written import Kind, Note, Sign

Columns = dict[str, NDArray[Any]]

# The share of its length for which a note is held. The first that applies holds.
HELD = {
    Mark.STACCATO | Mark.TENUTO: 0.75,
    Mark.STACCATISSIMO: 0.3,
    Mark.STACCATO: 0.5,
    Mark.BREATH: 0.85,
}
ACCENT_STEPS, SFORZANDO_STEPS = 1.0, 2.0
COLUMNS = {"id": np.str_, "is_drum": np.bool_}
COLUMNS |= dict.fromkeys(("at_q", "length_q", "onset_q", "end_q"), np.float64)
COLUMNS |= dict.fromkeys(("pitch", "velocity", "staff", "voice", "flags"), np.int64)


def play(
    notes: Sequence[Note], signs: Sequence[Sign], pedals: Sequence[Press], pace: Pace
) -> Columns:
    part: Columns = {
        name: np.array([getattr(n, name) for n in notes], t) for name, t in COLUMNS.items()
    }
    at_q, flags = part["at_q"], part["flags"]
    dynamics = Dynamics.of(signs)
    sustained = np.array([(-1.0, -1.0), *(p[1:3] for p in pedals if p.controller == SUSTAIN)])
    forced_q = np.array([sign.at_q for sign in signs if sign.kind is Kind.SFORZANDO])
    is_struck = flags & int(Mark.STROKE | Mark.GRACE) == 0
    for mark, where in {
        Mark.PEDAL: at_q < sustained[last_at_or_before(sustained[:, 0], at_q), 1],
        Mark.PEDAL_START: is_struck & _first_from(sustained[1:, 0], at_q),
        Mark.SFORZANDO: is_struck & _first_from(forced_q, at_q),
        Mark.DYNAMIC_CHANGE: is_struck & _first_from(dynamics.mark_q[1:], at_q),
        Mark.TEMPO_CHANGE: is_struck & _first_from(pace.changes_q, at_q),
    }.items():
        flags[where] |= int(mark)

    def has(mark: Mark) -> Bools:
        found: Bools = flags & int(mark) == int(mark)
        return found

    stress = np.select([has(Mark.SFORZANDO), has(Mark.ACCENT)], [SFORZANDO_STEPS, ACCENT_STEPS])
    steps = dynamics.level(np.maximum(at_q, part["onset_q"])) + stress
    marked = np.rint(FLAT_VELOCITY + VELOCITY_PER_STEP * steps).astype(np.int64)
    held = np.select([has(mark) for mark in HELD], list(HELD.values()), 1.0)
    held[has(Mark.ORNAMENTED) | has(Mark.GRACE)] = 1.0
    return part | {
        "velocity": np.clip(np.where(part["velocity"] > 0, part["velocity"], marked), 1, 127),
        "end_q": part["onset_q"] + held * (part["end_q"] - part["onset_q"]),
        "dynamic": dynamics.marked(at_q),
        "hairpin": progress(dynamics.hairpins, at_q),
    }


def _first_from(signs_q: Floats, at_q: Floats) -> Bools:
    """The notes of the first onset at or after each sign."""
    onsets_q = np.r_[np.unique(at_q), np.inf]
    return np.isin(at_q, onsets_q[np.searchsorted(onsets_q, signs_q)])

"""Tonal tension: remarkable notes and chords get weight and time."""

import numpy as np

from ..score.arrays import Bools, Floats, Ints, kernel, take_rows
from .line import Change, Line, is_step
from .rule import Scope, line_rule

DB_PER_MELODIC_CHARGE = 0.2
# By the triad's quality and its root's semitones above the tonic
HARMONIC_CHARGE = np.array(
    (
        (0, 7, 4, 3.5, 6, 3, 7.5, 1.5, 4, 6, 3.5, 7),
        (0.3, 8, 2.5, 7, 3, 3.5, 7, 2, 6.5, 1.5, 6, 5.5),
        (5,) * 12,
    )
)
CHORD_TENSION = np.sqrt(HARMONIC_CHARGE)
DB_PER_CHORD_TENSION = 1.5
LONGEST_RISE_MS = 1900


def chord_tension(tonic: Ints | int, root: Ints | int, quality: Ints | int) -> Floats:
    tension: Floats = CHORD_TENSION[quality, (root - tonic) % 12]
    return tension


def smoothed_charge_db(line: Line) -> Floats:
    """The level of each note's melodic charge, spread to the neighbours in a quick scale."""
    level_db = DB_PER_MELODIC_CHARGE * line.charge
    even = (line.before(line.written_ms) == line.written_ms) & (line.written_ms < 500)
    _smooth(level_db, is_step(line.approach) & line.next_is(line.is_note) & even)
    return level_db


@kernel
def _smooth(level_db: np.ndarray, in_scale: Bools) -> None:
    for i in range(len(level_db)):
        if in_scale[i] and level_db[i - 1] < 2 * level_db[i]:
            level_db[i - 1] = round(0.75 * level_db[i])
            if level_db[i] > 2 * level_db[i + 1]:
                level_db[i + 1] = round(0.55 * level_db[i])


@line_rule(Scope.BOTH, future="1 event", needs=("chords",), live=True)
def melodic_charge(line: Line, k: float) -> Change:
    """Notes far from the chord's root are longer and louder."""
    return Change(
        ioi_ms=line.ioi_ms * k * line.charge / 150,
        level_db=k * smoothed_charge_db(line),
    )


@line_rule(Scope.TUTTI, future="to the next chord", needs=("chords",), live=True)
def harmonic_charge(line: Line, k: float) -> Change:
    """The music swells and broadens towards chords far from the key."""
    tension = k * chord_tension(line.tonic, line.chord_root, line.chord_quality)
    height_db = DB_PER_CHORD_TENSION * tension
    is_anchor = line.new_chord | line.is_first | line.is_last
    start = line.latest(is_anchor)
    goal = line.soonest(is_anchor)[np.minimum(line.index + 1, line.last)]
    time_ms = np.cumsum(line.ioi_ms) - line.ioi_ms

    # A fall begins at once, but a rise waits until its goal is near.
    near = np.searchsorted(time_ms, time_ms[goal] - LONGEST_RISE_MS, side="right")
    rise_db = height_db[goal] - height_db[start]
    ramp_ms = time_ms[np.where(rise_db > 0, np.clip(near, start, goal), start)]
    progress = np.maximum(time_ms - ramp_ms, 0) / np.maximum(time_ms[goal] - ramp_ms, 1e-9)
    level_db = (height_db[start] + rise_db * progress) * line.is_note

    broader_ms = line.ioi_ms * (np.sqrt(1 + 0.018 * level_db) - 1)
    return Change(ioi_ms=broader_ms + tension * (2 + 8 * line.new_chord), level_db=level_db)


@line_rule(Scope.BOTH, future="3 notes")
def chromatic_charge(line: Line, k: float) -> Change:
    """In music without a key, passages of close pitches are longer and louder."""
    notes = take_rows(line, line.is_note)
    own = (32 - np.abs(notes.interval)) % 12 - 6
    around = own + sum(notes.before(own, by) + notes.after(own, by) for by in (1, 2))
    smoothed = np.where(notes.index - notes.first < 2, own, around / 5)
    charge = np.zeros(len(line))
    charge[line.is_note] = k * np.where(notes.last - notes.index < 4, 0, smoothed)
    return Change(ioi_ms=0.009 * charge * line.ioi_ms, level_db=1.35 * charge)

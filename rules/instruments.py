"""What kind of instrument plays each note, and which notes only switch its sound."""

import re
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Self

import numpy as np

from ..score.arrays import Bools, Ints
from ..score.events import PROGRAM
from ..score.score import Score


class Family(IntEnum):
    PIANO = auto()
    STRUCK = auto()  # other keyboards and tuned percussion: fixed pitch, and the note dies away
    PLUCKED = auto()
    ORGAN = auto()
    SOLO_STRINGS = auto()
    SECTION = auto()  # massed strings and synthesizer pads
    VOICE = auto()
    WIND = auto()
    DRUMS = auto()


SUSTAINING = (Family.ORGAN, Family.SOLO_STRINGS, Family.SECTION, Family.VOICE, Family.WIND)
FIXED_PITCH = (Family.PIANO, Family.STRUCK, Family.ORGAN, Family.DRUMS)

# Runs of General MIDI programs: the first, its family, and the lowest and highest playable pitch
PROGRAM_RUNS = (
    (0, Family.PIANO, 21, 108),
    (6, Family.STRUCK, 29, 108),
    (16, Family.ORGAN, 24, 108),
    (22, Family.WIND, 48, 100),  # harmonica
    (23, Family.ORGAN, 29, 100),  # bandoneon
    (24, Family.PLUCKED, 35, 93),  # guitars
    (32, Family.PLUCKED, 23, 72),  # basses
    (40, Family.SOLO_STRINGS, 55, 108),
    (41, Family.SOLO_STRINGS, 48, 96),
    (42, Family.SOLO_STRINGS, 36, 84),
    (43, Family.SOLO_STRINGS, 23, 72),
    (44, Family.SECTION, 28, 108),  # tremolo strings
    (45, Family.PLUCKED, 23, 108),  # pizzicato and harp
    (47, Family.STRUCK, 36, 65),  # timpani
    (48, Family.SECTION, 28, 108),
    (52, Family.VOICE, 36, 88),
    (55, Family.STRUCK, 24, 108),  # orchestra hit
    (56, Family.WIND, 52, 91),  # trumpet
    (57, Family.WIND, 28, 77),  # trombone and tuba
    (59, Family.WIND, 34, 96),  # other brass, and saxophones
    (68, Family.WIND, 52, 96),  # oboes
    (70, Family.WIND, 22, 77),  # bassoon
    (71, Family.WIND, 38, 108),  # clarinet, flutes and synthesizer leads
    (88, Family.SECTION, 24, 108),
    (104, Family.PLUCKED, 36, 108),
    (109, Family.WIND, 36, 108),
    (110, Family.SOLO_STRINGS, 55, 108),  # fiddle
    (111, Family.WIND, 36, 108),
    (112, Family.STRUCK, 0, 127),  # percussion and effects
)
_FIRST, _FAMILY, _LOWEST, _HIGHEST = np.array(PROGRAM_RUNS).T

# A sequencer that drives plug-ins writes no programs, so the track's name has to do. First match.
PROGRAM_BY_NAME = {
    r"piano|klavier|rhodes": 0,
    r"harpsichord|cembalo": 6,
    r"marimba|vibraphone|xylophone|glockenspiel|celest|steel ?drum": 12,
    r"timpani": 47,
    r"\bpizz": 45,
    r"accordion": 21,
    r"\borgan|orgel": 19,
    r"bassoon|fagott": 70,
    r"clarinet|flute|flauto|piccolo|recorder": 73,
    r"trombone|tuba": 57,
    r"trumpet": 56,
    r"horns?\b|brass|\bsax(o[pf]|es\b|\b)": 60,
    r"oboe": 68,
    r"contrabass|double bass": 43,
    r"cell[oi]|\bvc\b": 42,
    r"viola|\bvla\b": 41,
    r"violin|\bvln?\b|fiddle": 40,
    r"strings|\bpad\b": 48,
    r"choir|vocal|soprano|\balto\b|tenor|baritone": 52,
    r"guitar|banjo|mandolin|ukulele|\blute": 24,
    r"\bharps?\b": 46,
    r"synth ?bass": 38,
    r"synth": 80,
}
CHOIR, ELECTRIC_BASS = 52, 33

# Keyswitches lie outside the instrument's range, this far from all that it plays.
SWITCH_GAP = 7
# Sample libraries put them below C2 too, inside a piano's range; such a gap has to be wider.
LOW_SWITCHES_BELOW, LOW_SWITCH_GAP = 36, 19
LONGEST_SWITCH_Q = 0.3  # of those that are on the beat
FEWEST_IN_A_LINE = 16


@dataclass(frozen=True, eq=False)
class Instruments:
    """A row for each note."""

    family: Ints
    is_keyswitch: Bools

    @classmethod
    def of(cls, score: Score) -> Self:
        run = np.searchsorted(_FIRST, _programs(score), side="right") - 1
        family = np.where(score.is_drum, Family.DRUMS, _FAMILY[run])
        return cls(family, _keyswitches(score, run) & ~score.is_drum)

    def among(self, *families: Family) -> Bools:
        chosen = np.zeros(len(Family) + 1, np.bool_)
        chosen[list(families)] = True
        return chosen[self.family]


def _programs(score: Score) -> Ints:
    stated = set(score.events.channel[score.events.kind == PROGRAM].tolist())
    named = [-1 if part.channel in stated else _named(part.name) for part in score.parts]
    for i, part in enumerate(score.parts):
        # A bare "Bass" sings if others do; beside nothing but pianos it is a left hand.
        if named[i] < 0 and part.channel not in stated and "bass" in part.name.lower():
            in_band = bool(score.is_drum.any()) or max(named) > 0
            named[i] = (
                CHOIR if CHOIR in named and not score.is_drum.any() else ELECTRIC_BASS * in_band
            )
    program = np.array(named, np.int64)[score.part]
    return np.where(program < 0, score.program, program)


def _named(name: str) -> int:
    found = (p for words, p in PROGRAM_BY_NAME.items() if re.search(words, name, re.IGNORECASE))
    return next(found, -1)


def _keyswitches(score: Score, run: Ints) -> Bools:
    """Clusters of pitches that stand apart from the one in which their part mostly plays."""
    if score.marks is not None:
        return np.zeros(len(score.notes), np.bool_)
    used, kind, count = np.unique(
        256 * score.part + score.notes.pitch, return_inverse=True, return_counts=True
    )
    part, pitch = np.divmod(used, 256)
    gap = np.diff(used, prepend=-256)
    starts, cluster = np.flatnonzero(gap >= SWITCH_GAP), np.cumsum(gap >= SWITCH_GAP) - 1
    if len(starts) == len(score.parts):
        return np.zeros(len(score.notes), np.bool_)
    its_run = np.zeros(len(used), np.int64)
    its_run[kind] = run
    playable = (_LOWEST[its_run] <= pitch) & (pitch <= _HIGHEST[its_run])
    gap_above = np.append(gap[starts[1:]], 256)[cluster]
    top = np.maximum.reduceat(pitch, starts)[cluster]
    far_below = (top < LOW_SWITCHES_BELOW) & (gap_above >= LOW_SWITCH_GAP) & (gap_above < 128)
    size, part_size = np.add.reduceat(count, starts)[cluster], np.bincount(part, count)[part]
    unplayable = ~np.logical_or.reduceat(playable, starts)[cluster]
    is_apart = (2 * size <= part_size) & (unplayable | far_below)
    if not is_apart.any():
        return np.zeros(len(score.notes), np.bool_)

    # A bass line stands apart too, but it keeps time: under chords, or in many notes of its own.
    keeps_time = 2 * np.bincount(cluster[kind], _keeps_time(score))[cluster] > size
    is_busy = size >= np.maximum(FEWEST_IN_A_LINE, 0.15 * part_size)
    is_line = is_busy & (np.bincount(cluster)[cluster] > 2)
    under_chords = _has_chords(score, ~is_apart[kind]) & ~unplayable[kind]
    found: Bools = is_apart[kind] & ~(keeps_time[kind] & (is_line[kind] | under_chords))
    return found


def _keeps_time(score: Score) -> Bools:
    """Keyswitches are short, or come a little ahead of their notes."""
    eighths = 2 * score.notes.onset_q
    in_chord = score.onsets.size[score.onsets.of_note] > 2
    on_time = in_chord | (np.abs(eighths - np.rint(eighths)) < 0.01)
    found: Bools = on_time & (score.notes.duration_q > LONGEST_SWITCH_Q)
    return found


def _has_chords(score: Score, chosen: Bools) -> Bools:
    """For each note: the chosen notes of its channel are often struck together."""
    channel = score.notes.channel
    struck = np.unique((16 * score.onsets.of_note + channel)[chosen]) % 16
    notes, onsets = (np.bincount(each, minlength=16) for each in (channel[chosen], struck))
    found: Bools = (notes > 1.1 * onsets)[channel]
    return found

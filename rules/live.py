"""The rules that need no future, for a keyboard: each note's level, fixed as it is struck."""

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from .accents import (
    CONTOUR_WINDOW_NOTES,
    DB_PER_PEAK,
    SALIENCE_PER_CHORD_TENSION,
    accent_peak,
    contour_salience,
)
from .attention import ECHO_DB, MOST_SURPRISE_BITS, attention_db, harmonic_surprise_db
from .charge import DB_PER_CHORD_TENSION, DB_PER_MELODIC_CHARGE, chord_tension
from .contour import high_loud_db
from .decisions import ACCOMPANIMENT_SHARE, BASS_SHARE, REPEAT_DYNAMICS
from .line import MELODIC_CHARGE
from .noise import MOTOR_SPREAD_DB, chance
from .piano import MELODY_DB

MEMORY_NOTES = 48  # running means stand in for the means over a whole piece
CENTRED = ("high_loud", "motor_level_noise")  # the other rules have their mean taken out
CHORD_S = 0.06  # notes this soon after a new chord is heard are part of its arrival


class LiveNote(NamedTuple):
    """A note and what the listeners made of it. A rule whose cue is None stays silent."""

    time_s: float
    pitch: int
    voice: int
    is_melody: bool
    is_bass: bool
    key: int
    chord_root: int
    chord_quality: int
    times_heard: int = 0  # of the passage that the melody is in
    saliency: float | None = None
    surprise_bits: float | None = None
    harmonic_surprise: float | None = None


@dataclass
class RunningMean:
    mean: float = 0.0
    count: int = 0

    def departure(self, value: float) -> float:
        """Take in a value, and say how far it lies from the mean."""
        self.count = min(self.count + 1, MEMORY_NOTES)
        self.mean += (value - self.mean) / self.count
        return value - self.mean


@dataclass
class LiveVoice:
    pitch: RunningMean = field(default_factory=RunningMean)
    recent: deque[int] = field(default_factory=lambda: deque(maxlen=CONTOUR_WINDOW_NOTES))
    salience: float = 0.0  # of its last note


class LiveRules:
    """Call `level_db` from one thread, once a note. Its memory is constant."""

    def __init__(self, seed: int | None = None) -> None:
        self._voices: defaultdict[int, LiveVoice] = defaultdict(LiveVoice)
        self._means: defaultdict[str, RunningMean] = defaultdict(RunningMean)
        self._chance = None if seed is None else chance(seed, "motor level")
        self._chord, self._chord_since_s = (-1, -1), 0.0

    def level_db(self, note: LiveNote, weights: Mapping[str, float]) -> float:
        """The weighted sum of `shares_db`. The weights may change from note to note."""
        return sum(weights.get(name, 0.0) * db for name, db in self.shares_db(note).items())

    def shares_db(self, note: LiveNote) -> dict[str, float]:
        """By rule, at weight 1, as the decision rules weigh them."""
        role = 1.0 if note.is_melody else BASS_SHARE if note.is_bass else ACCOMPANIMENT_SHARE
        asked = {name: role * db for name, db in self._in_voice(note).items()} | self._in_all(note)
        shares = {
            n: db if n in CENTRED else self._means[n].departure(db) for n, db in asked.items()
        }
        if note.times_heard % 2 == 1:
            shares["repeat_echo"] = ECHO_DB
            return {name: REPEAT_DYNAMICS * db for name, db in shares.items()}
        return shares

    def _in_voice(self, note: LiveNote) -> dict[str, float]:
        voice = self._voices[note.voice]
        recent = voice.recent or (note.pitch,)
        salience = contour_salience(note.pitch - fmean(recent), note.pitch - recent[-1])
        charge = MELODIC_CHARGE.item((note.pitch - note.chord_root) % 12)
        # Whether the next note will outdo this one is not known yet; only the last is.
        stands_out, voice.salience = salience > voice.salience, salience
        voice.recent.append(note.pitch)
        asked = {
            "high_loud": high_loud_db(voice.pitch.departure(note.pitch)),
            "melodic_charge": DB_PER_MELODIC_CHARGE * charge,
            "contour_accent": DB_PER_PEAK * accent_peak(salience) * stands_out,
        }
        if self._chance is not None:
            asked["motor_level_noise"] = self._chance.normal(0, MOTOR_SPREAD_DB)
        return asked

    def _in_all(self, note: LiveNote) -> dict[str, float]:
        chord = (note.chord_root, note.chord_quality)
        if chord != self._chord:
            self._chord, self._chord_since_s = chord, note.time_s
        tension = float(chord_tension(note.key % 12, *chord))
        arrives = tension > 0 and note.time_s - self._chord_since_s < CHORD_S
        asked = {
            "harmonic_charge": DB_PER_CHORD_TENSION * tension,
            "harmonic_accent": DB_PER_PEAK
            * accent_peak(SALIENCE_PER_CHORD_TENSION * tension)
            * arrives,
            "voicing": MELODY_DB * note.is_melody,
        }
        if note.saliency is not None and note.surprise_bits is not None:
            surprise_bits = min(note.surprise_bits, MOST_SURPRISE_BITS)
            asked["attention_accent"] = attention_db(note.saliency, surprise_bits)
        if note.harmonic_surprise is not None:
            asked["harmonic_surprise"] = harmonic_surprise_db(note.harmonic_surprise)
        return asked

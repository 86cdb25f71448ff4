"""The Markov chain of pitches. Its state is the last pitch and the place in the theme."""

import numpy as np

from ...score.analysis import Harmony
from ...score.arrays import Bools, Ints
from ..listening.profile import TRIADS
from .entropy import choose

SCALES = np.array([(0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10)])
ROOM_SEMITONES = 4  # beyond the theme's compass
REACH_SEMITONES = 9  # from the theme's note
STEP_SEMITONES = 2.5  # with nothing else to go by, a move this much wider is e times rarer
ON_BEAT_CHORD_ODDS, OFF_BEAT_CHORD_ODDS = 6.0, 1.5
THEME_ODDS = 2.0  # the theme's own note over its best rival: so no entropy gives the theme
PITCHES = np.arange(128)


class PitchSource:
    """Learns a melody's moves; `harmony` has a row for each of its notes."""

    def __init__(self, melody: Ints, harmony: Harmony, classes_used: Bools) -> None:
        self._melody, self._harmony = melody, harmony
        self._follows = np.zeros((128, 128))
        np.add.at(self._follows, (melody[:-1], melody[1:]), 1)
        self._follows /= self._follows.sum(1, keepdims=True) + 1
        sizes = np.bincount(np.abs(np.diff(melody)), minlength=128) / len(melody)
        self._leaps = sizes + 0.3 * np.exp(-np.abs(PITCHES - 1.5) / STEP_SEMITONES)
        self._leaps[0] /= 4  # repeating a note is the dullest way to vary it

        # A scale note that the theme never plays is safe, unless it plays an altered one beside it.
        scales = np.array([_scale(key) for key in range(24)])
        home = scales[np.bincount(harmony.key).argmax()]
        altered = classes_used & ~home
        safe = classes_used | (home & ~np.roll(altered, 1) & ~np.roll(altered, -1))
        leading = np.eye(12, dtype=np.bool_)[(np.arange(24) - 1) % 12]
        low, high = melody.min() - ROOM_SEMITONES, melody.max() + ROOM_SEMITONES
        self._allowed = (
            ((scales | leading) & safe)[:, PITCHES % 12] & (low <= PITCHES) & (high >= PITCHES)
        )

    def sing(self, place: Ints, on_beat: Bools, entropy: float, dice: np.random.Generator) -> Ints:
        """A pitch for each note; `place` is the theme's note at its time. It ends as the theme."""
        written = self._melody[place]
        sung = written.copy()
        for i in range(len(place) - 1):
            last = sung[max(i - 1, 0)]
            pitches, odds = self._odds(
                place[i], last, written[i] - written[max(i - 1, 0)], on_beat[i]
            )
            if i == 0 or place[i] != place[i - 1]:  # not a note added between the theme's
                odds[pitches == written[i]] = THEME_ODDS * odds.max()
            sung[i] = pitches[choose(odds, entropy, dice)]
        return sung

    def _odds(self, place: int, last: int, move: int, on_beat: bool) -> tuple[Ints, np.ndarray]:
        harmony, written = self._harmony, self._melody[place]
        away = np.abs(PITCHES - written)
        pitches = np.flatnonzero(
            (self._allowed[harmony.key[place]] & (away <= REACH_SEMITONES)) | (away == 0)
        )
        in_sequence = np.abs(pitches - last - move) <= 1  # the theme's move, from where we are
        odds = 0.2 + self._follows[last, pitches] + 0.5 * in_sequence * (move != 0)
        odds *= self._leaps[np.abs(pitches - last)]
        triad = (harmony.chord_root[place] + np.array(TRIADS[harmony.chord_quality[place]])) % 12
        in_chord = (pitches[:, None] % 12 == triad).any(1)
        odds[in_chord] *= ON_BEAT_CHORD_ODDS if on_beat else OFF_BEAT_CHORD_ODDS
        return pitches, odds


def _scale(key: int) -> Bools:
    return np.isin(np.arange(12), (key + SCALES[key // 12]) % 12)

"""The table that `agogic analyse` writes: a row a note, by onset and then by pitch."""

from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ..models.attention.mood import attend
from ..models.listening import names
from ..models.listening.listener import KEYS
from ..models.listening.overruling import overrule_harmony
from ..models.listening.replay import hear_live
from ..score.analysis import PHRASE, Analysis
from ..score.arrays import Bools
from ..score.corrections import Corrections
from ..score.score import Score
from .analyser import analyse


def analysis_table(
    score: Score, listener: str, corrections: Corrections, *, live: bool = False
) -> dict[str, ArrayLike]:
    """A `live` row uses only the rows up to itself, and the releases before it."""
    if live:
        harmony, voices, repeats, phrase_end = hear_live(score, listener)
        harmony = overrule_harmony(harmony, replace(score, marks=None), corrections)
    else:
        analysis = analyse(score, listener, corrections=corrections)
        harmony, voices, repeats = analysis.harmony, analysis.voices, analysis.repeats
        phrase_end = _phrase_ends(score, analysis)
    attention = attend(score, voices, repeats, live=live)
    pitch, key, root = score.notes.pitch, harmony.key, harmony.chord_root
    note_names, degree_names, chord_names = _spellings()
    return {
        "onset": score.onset_s,
        "pitch": pitch,
        "tonic": key % 12,
        "mode": np.where(key < 12, "major", "minor"),
        "confidence": harmony.confidence,
        "degree": (pitch - key) % 12,
        "chord_root": root,
        "voice": voices.voice,
        "phrase_end": phrase_end,
        "saliency": attention.saliency,
        "next_pitch": attention.next_pitch,
        "surprise_bits": attention.surprise_bits,
        "note_name": np.where(score.is_drum, "", note_names[key, pitch % 12]),
        "degree_name": np.where(score.is_drum, "", degree_names[key, pitch % 12]),
        "chord_name": chord_names[key, harmony.chord_quality * 12 + root],
        "melody": voices.is_melody,
        "bass": voices.is_bass,
        "times_heard": repeats.times_heard,
    }


def _phrase_ends(score: Score, analysis: Analysis) -> Bools:
    phrases = analysis.phrases
    is_last = np.isin(score.onsets.of_note, phrases.last_onset[phrases.level == PHRASE])
    if is_last.any() and not score.is_drum.all():  # the drums may play on after the last phrase
        is_last |= score.onsets.of_note == score.onsets.of_note[~score.is_drum][-1]
    return is_last & ~score.is_drum


@cache
def _spellings() -> tuple[np.ndarray, ...]:
    """By key: the name and the degree of each pitch class, and the name of each triad."""
    keys, tones = range(KEYS), range(12)
    return (
        np.array([[names.note_name(tone, key) for tone in tones] for key in keys]),
        np.array([[names.degree_name(tone, key) for tone in tones] for key in keys]),
        np.array([[names.chord_name(t, q, key) for q in range(3) for t in tones] for key in keys]),
    )

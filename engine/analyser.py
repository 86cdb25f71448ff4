"""Listen to a whole score: key, chord, voices, phrases and repeats."""

from dataclasses import replace

import numpy as np

from ..models.listening.grid import is_on_grid
from ..models.listening.listener import make_listener
from ..models.listening.nesting import LEVELS, nest
from ..models.listening.overruling import overrule_ends, overrule_harmony
from ..models.listening.phrases import find_phrase_ends
from ..models.listening.pitched import carry_to_drums, links_among_all, without_drums
from ..models.listening.repeats import find_repeats
from ..models.listening.replay import listen_through
from ..models.listening.voices import find_voices
from ..models.listening.whole_piece import hear_whole_piece
from ..score.analysis import Analysis, Harmony, Repeats, Voices
from ..score.arrays import Bools
from ..score.corrections import Corrections
from ..score.score import Score

UNCORRECTED = Corrections()


def analyse(
    score: Score,
    listener: str = "default",
    *,
    corrections: Corrections = UNCORRECTED,
    expectation: bool = False,
    attention: bool = False,
) -> Analysis:
    """The chosen listener gives key and chord; all else is the same whichever is chosen."""
    analysis = (
        _by_default(score, corrections)
        if not score.is_drum.all()
        else _unpitched(score, corrections)
    )
    if listener != "default":
        analysis = replace(analysis, harmony=hear_harmony(score, listener, corrections))
    if expectation:
        from ..models.musact.expectation import expect_chords

        analysis = replace(analysis, expectation=expect_chords(score))
    if attention:
        from ..models.attention.mood import attend

        analysis = replace(analysis, attention=attend(score, analysis.voices, analysis.repeats))
    return analysis


def hear_harmony(score: Score, listener: str, corrections: Corrections = UNCORRECTED) -> Harmony:
    """Key and chord alone. Only the default listener looks ahead."""
    if listener == "default" and not score.is_drum.all():
        heard = hear_whole_piece(without_drums(score), is_on_grid(score))
        harmony = carry_to_drums(heard, score.is_drum)
    else:
        harmony = listen_through(make_listener(listener), score)
    return overrule_harmony(harmony, score, corrections)


def _by_default(score: Score, corrections: Corrections) -> Analysis:
    pitched, is_drum = without_drums(score), score.is_drum
    on_grid = is_on_grid(score)
    harmony = hear_whole_piece(pitched, on_grid)
    voices = find_voices(pitched)
    repeats = find_repeats(pitched, voices.is_melody)
    heard_ends = find_phrase_ends(pitched, harmony, voices, repeats, on_grid)

    onsets = score.onsets.of_note[~is_drum][pitched.onsets.first_note]
    ends = {
        level: np.bincount(onsets[:-1], heard_ends[level][:-1], len(score.onsets))
        for level in LEVELS
    }
    is_melody = _among_all(voices.is_melody, is_drum, False)
    latest_pitched = np.maximum(np.cumsum(~is_drum) - 1, 0)
    return Analysis(
        overrule_harmony(carry_to_drums(harmony, is_drum), score, corrections),
        Voices(
            _among_all(voices.voice, is_drum, -1),
            links_among_all(voices.next_note, is_drum),
            is_melody,
            _among_all(voices.is_bass, is_drum, False),
        ),
        nest(overrule_ends(ends, score, is_melody, corrections)),
        Repeats(links_among_all(repeats.source, is_drum), repeats.times_heard[latest_pitched]),
        on_grid,
    )


def _unpitched(score: Score, corrections: Corrections) -> Analysis:
    """Drums alone, or no notes at all."""
    no_note, never = np.full(len(score.notes), -1), np.zeros(len(score.notes), np.bool_)
    ends = dict.fromkeys(LEVELS, np.zeros(len(score.onsets)))
    return Analysis(
        hear_harmony(score, "profile", corrections),
        Voices(no_note, no_note, never, never),
        nest(overrule_ends(ends, score, never, corrections) if len(never) else ends),
        Repeats(no_note, np.zeros_like(no_note)),
        is_on_grid(score),
    )


def _among_all(column: np.ndarray, is_drum: Bools, for_drums: int) -> np.ndarray:
    full = np.full(len(is_drum), for_drums, column.dtype)
    full[~is_drum] = column
    return full

"""Listen to a whole score: key, chord, voices, phrases and repeats."""

from dataclasses import replace

import numpy as np

from ..models.listening.grid import is_on_grid
from ..models.listening.hymn_lines import as_hymn_lines
from ..models.listening.listener import make_listener
from ..models.listening.nesting import LEVELS, Ends, nest
from ..models.listening.overruling import overrule_ends, overrule_harmony
from ..models.listening.phrase_frames import Moments
from ..models.listening.phrases import find_phrase_ends
from ..models.listening.pitched import Pitched
from ..models.listening.repeats import find_repeats
from ..models.listening.replay import listen_through
from ..models.listening.voices import find_voices
from ..models.listening.whole_piece import hear_whole_piece
from ..rules.hymn import is_hymn
from ..rules.instruments import Instruments
from ..score.analysis import Analysis, Harmony, Repeats, Voices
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
    pitched = _pitched(score)
    on_grid = is_on_grid(pitched.score if len(pitched.score.notes) else score)
    harmony, voices, repeats, heard_ends = _listen(pitched.score, on_grid)
    if listener != "default":
        harmony = listen_through(make_listener(listener), pitched.score)
    voices = pitched.voices(voices)
    ends = {level: pitched.ends(heard_ends[level]) for level in LEVELS}
    analysis = Analysis(
        overrule_harmony(pitched.harmony(harmony), score, corrections),
        voices,
        nest(overrule_ends(ends, score, voices.is_melody, corrections)),
        pitched.repeats(repeats),
        on_grid or is_on_grid(score),
    )
    if expectation:
        from ..models.musact.expectation import expect_chords

        analysis = replace(analysis, expectation=expect_chords(score))
    if attention:
        from ..models.attention.mood import attend

        analysis = replace(analysis, attention=attend(score, voices, analysis.repeats))
    return analysis


def hear_harmony(score: Score, listener: str, corrections: Corrections = UNCORRECTED) -> Harmony:
    """Key and chord alone. Only the default listener looks ahead."""
    pitched = _pitched(score)
    if listener == "default" and len(pitched.score.notes):
        harmony = hear_whole_piece(pitched.score, is_on_grid(pitched.score))
    else:
        harmony = listen_through(make_listener(listener), pitched.score)
    return overrule_harmony(pitched.harmony(harmony), score, corrections)


def _pitched(score: Score) -> Pitched:
    return Pitched(score, ~(score.is_drum | Instruments.of(score).is_keyswitch))


def _listen(score: Score, on_grid: bool) -> tuple[Harmony, Voices, Repeats, Ends]:
    if not len(score.notes):
        none, never = np.zeros(0, np.int64), np.zeros(0, np.bool_)
        return (
            hear_harmony(score, "profile"),
            Voices(none, none, never, never),
            Repeats(none, none),
            dict.fromkeys(LEVELS, np.zeros(0)),
        )
    harmony, voices = hear_whole_piece(score, on_grid), find_voices(score)
    repeats = find_repeats(score, voices.is_melody)
    moments = Moments.of(score, harmony, voices.is_melody, repeats, on_grid)
    ends = find_phrase_ends(moments)
    return harmony, voices, repeats, as_hymn_lines(ends, moments) if is_hymn(score) else ends

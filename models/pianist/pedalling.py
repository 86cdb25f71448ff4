"""The foot, and how long the fingers must stay down for the lines to hold together."""

from typing import NamedTuple

import numpy as np

from ...score.analysis import Analysis
from ...score.arrays import Bools, Floats, Ints, kernel, last_at_or_before, take_rows
from ...score.marks import Mark
from .answers import Answers, chance
from .columns import Spans, following, previous, running_totals
from .hearing import chord_tones
from .layers import PEDAL_MIDDLE, PEDAL_UNIT
from .outline import Outline

STEADY_S = 0.2  # the wish is averaged over this long either way, so that the foot does not flutter
QUICKEST_CHANGE_S = 0.25
DUE = 0.6  # the chances of a change add up from onset to onset, and one is due at this sum
# The pedal keeps a low bass while its chord is filled in above it.
HIGHEST_BASS, OVER_THE_BASS, BASS_RINGS_S = 52, 7, 3.0
A_TUNE, TUNE_DETACHMENT = 1.15, 0.35  # a line with this few notes at once is nearly sung
CAUGHT_S = 0.09  # a key that is held this long after a change is caught by the pedal
# The chances between which a note goes from detached to legato. With no pedal at all to lend
# resonance, a doubtful note is joined.
JOINED_RANGE, DRY_JOINED_RANGE = (0.5, 0.75), (0.3, 0.5)


class Pedalling(NamedTuple):
    wish: Floats
    changes: Bools


def plan_pedal(length: Floats, answers: Answers, outline: Outline, analysis: Analysis) -> Pedalling:
    score, onsets = outline.score, outline.score.onsets
    wish = _wish(length, answers, outline)
    likely = chance(answers["pedal change"])
    harmony, pitch = take_rows(analysis.harmony, outline.rows), score.notes.pitch
    root, lowest = harmony.chord_root[outline.top], pitch[outline.bottom]
    is_new = root != previous(root)
    in_chord = np.any(chord_tones(pitch, harmony.chord_root, harmony.chord_quality), axis=1)
    fills_in = ~is_new & (in_chord[outline.top] | (onsets.size > 2))
    has_bass = np.logical_or.reduceat(analysis.voices.is_bass[outline.rows], onsets.first_note)
    likely[is_new & has_bass] = 1.0
    if score.marks is not None:  # where the score marks the pedal, that is what will be played
        marked = score.marks.has(Mark.PEDAL)[outline.bottom]
        wish[marked] = 1.0
        likely[marked] = score.marks.has(Mark.PEDAL_START)[outline.bottom][marked]
    changes = np.zeros(len(onsets), np.bool_)
    _choose_changes(likely, following(likely), onsets.at_s, lowest, fills_in, changes)
    return Pedalling(wish, changes)


def _wish(length: Floats, answers: Answers, outline: Outline) -> Floats:
    """Each onset has its say, and so has each key that rises before the next onset."""
    at_s = outline.score.onsets.at_s
    rises = last_at_or_before(at_s, outline.score.onset_s + outline.duration_s * np.exp(length))
    depth = np.clip((PEDAL_MIDDLE + PEDAL_UNIT * answers["pedal at release"]) / 127, 0.01, 0.99)
    wishes = np.bincount(rises, depth, len(at_s)) + chance(answers["pedal"])
    says = np.bincount(rises, minlength=len(at_s)) + 1
    near = Spans(at_s, STEADY_S)
    return near.around(running_totals(wishes)) / near.around(running_totals(says))


@kernel
def _choose_changes(
    likely: Floats, next_likely: Floats, at_s: Floats, lowest: Ints, fills_in: Bools, changes: Bools
) -> None:
    total, last_s, bass, bass_s = 0.0, -np.inf, 127, 0.0
    for i in range(len(likely)):
        over_bass = lowest[i] >= bass + OVER_THE_BASS and at_s[i] - bass_s < BASS_RINGS_S
        if likely[i] < 1 and fills_in[i] and over_bass:
            continue
        total += likely[i]
        is_best = likely[i] >= next_likely[i] or likely[i] >= DUE
        if likely[i] == 1 or (total >= DUE and is_best and at_s[i] - last_s >= QUICKEST_CHANGE_S):
            changes[i], total, last_s, bass = True, 0.0, at_s[i], 127
        if lowest[i] <= bass and lowest[i] <= HIGHEST_BASS:
            bass, bass_s = lowest[i], at_s[i]


def key_lengths(
    length: Floats, answers: Answers, outline: Outline, pedal: Pedalling
) -> tuple[Floats, Floats]:
    """Log lengths with our pedal and without it. A legato note sounds to its end in both."""
    onsets = outline.score.onsets
    is_last = outline.release == len(onsets)
    joined = np.where(is_last, 1.0, chance(answers["joined"]))
    legato = np.interp(joined, JOINED_RANGE, (0.0, 1.0))
    dry = np.minimum(length, 0.0) * np.interp(joined, DRY_JOINED_RANGE, (1.0, 0.0))
    # The nets never heard a tune alone, and take it for a crisp fugue subject.
    is_tune = np.mean(outline.release - onsets.of_note) * onsets.size.mean() < A_TUNE
    if is_tune and outline.score.marks is None:
        return TUNE_DETACHMENT * dry, TUNE_DETACHMENT * dry

    # The key may rise once the pedal that lasts to the note's end has gone down.
    down = pedal.wish > 0.5
    pressed = down & (pedal.changes | ~np.r_[False, down[:-1]])
    pressed_s = np.maximum.accumulate(np.where(pressed, onsets.at_s, -np.inf))
    wait_s = pressed_s[outline.release - 1] + CAUGHT_S - outline.score.onset_s
    needed = np.log(np.clip(wait_s / outline.duration_s, 1e-3, 1.0))
    needed[~down[outline.release - 1] | is_last] = 0.0
    return length + legato * np.maximum(needed - length, 0.0), dry

"""Where phrases end, at each level.

One net has learned from analysts of piano music and from editors of songs. Shown the whole texture
it finds cadences, which close phrases. Shown the melody alone it finds where a singer would
breathe, which closes sub-phrases. A tune with no accompaniment has only the second kind, so there
they are the phrases. Sections and motifs have no labels to learn from, and follow plain rules.
"""

from dataclasses import replace

import numpy as np

from ...score.analysis import MOTIF, PHRASE, SECTION, SUBPHRASE
from ...score.arrays import Floats, Ints, take_rows
from ..weights import load_weights
from .memory_net import MemoryNet, sigmoid
from .nesting import Ends, Spacing, pick_ends
from .phrase_frames import Moments, phrase_frames
from .piece_frames import moving_mean

CADENCES = Spacing(0.27, 1.95, 14.0)  # in bars; the others are in seconds
BREATHS = Spacing(0.45, 0.9, 6.0)
SECTIONS = Spacing(0.5, 15.0, 40.0)
HALF_BREATHS = Spacing(0.08, 1.2, 3.0)
MOTIFS = Spacing(0.25, 0.6, 1.5)
LONE_TUNE = 0.9  # the share of notes that are melody
USUAL_BAR_S = 1.6  # where the file's bars mean nothing
AFTERBEATS_BARS = 0.7  # a phrase may run on this long after its cadence arrives
LEAST_CONFIDENCE = 1e-3


def find_phrase_ends(moments: Moments) -> Ends:
    at_s, none = moments.at_s, np.zeros(len(moments.at_s), np.bool_)
    breath, gap = np.zeros((2, len(at_s)))
    if moments.is_melody.any():
        tune = take_rows(moments, moments.is_melody)
        alone = replace(
            tune, size=np.ones_like(tune.size), lowest=tune.melody, end_s=tune.melody_end_s
        )
        breath[moments.is_melody], gap[moments.is_melody] = _likelihood(alone), _gap(tune)

    phrase: Floats
    if moments.is_melody.sum() >= LONE_TUNE * moments.size.sum():
        phrase = breath * pick_ends(breath, at_s, BREATHS, none)
        subphrases = pick_ends(breath, at_s, HALF_BREATHS, phrase > 0)
    else:
        phrase = _cadences(moments, breath)
        subphrases = pick_ends(breath, at_s, BREATHS, phrase > 0)
    closure = phrase * _contrast(moments, gap)
    return {
        SECTION: closure * pick_ends(closure, at_s, SECTIONS, none),
        PHRASE: phrase,
        SUBPHRASE: breath * subphrases,
        MOTIF: gap * pick_ends(gap, at_s, MOTIFS, subphrases),
    }


def _likelihood(moments: Moments) -> Floats:
    frames = phrase_frames(moments)
    logits = MemoryNet(load_weights("listener_phrases")).over_piece(frames.__getitem__, len(frames))
    return np.maximum(sigmoid(logits[:, 0, 0].astype(np.float64)), LEAST_CONFIDENCE)


def _cadences(moments: Moments, breath: Floats) -> Floats:
    """Each phrase's confidence at its last onset, which may come a little after its cadence."""
    at_bars = moments.at_bars if moments.at_bars[-1] else moments.at_s / USUAL_BAR_S
    arrival = _likelihood(moments)
    # Doubt about which onset is the arrival is no doubt that there is one.
    first, stop = np.searchsorted(at_bars, (at_bars - 1.0, at_bars + 1.001))
    so_far = np.r_[0.0, np.cumsum(arrival)]
    strength = arrival**0.25 * (so_far[stop] - so_far[first]) ** 0.75
    phrase = np.zeros(len(at_bars))
    for i in np.flatnonzero(pick_ends(strength, at_bars, CADENCES, phrase > 0))[:-1].tolist():
        after = slice(i, np.searchsorted(at_bars, at_bars[i] + AFTERBEATS_BARS))
        best = i + int(breath[after].argmax())
        last = best if breath[best] > max(2 * breath[i], HALF_BREATHS.threshold) else i
        phrase[last] = min(strength[i], 1.0)
    return phrase


def _gap(tune: Moments) -> Floats:
    """From 0 to 1: how far a note stands apart from the next, in time and in pitch."""
    gap_s = np.diff(tune.at_s, append=tune.at_s[-1] + 1.0)
    rest_s = np.maximum(tune.at_s + gap_s - tune.melody_end_s, 0.0)
    log_gap = np.log(gap_s + rest_s + 1e-3)
    leap = np.abs(np.diff(tune.melody, append=tune.melody[-1]))
    apart = log_gap - moving_mean(log_gap, 3) + (leap - moving_mean(leap, 3)) / 24
    gap: Floats = np.tanh(apart + 0.3 * np.append(tune.starts_return[1:], False))
    return gap.clip(min=LEAST_CONFIDENCE)


def _contrast(moments: Moments, gap: Floats) -> Floats:
    """From 0.3 to 1: a section ends where there is a break, a return, or another key or texture."""
    at_s = moments.at_s
    before, soon, after = np.searchsorted(at_s, (at_s - 6.0, at_s + 2.0, at_s + 6.0))
    now, soon, after = np.arange(len(at_s)), soon - 1, after - 1
    starts = np.cumsum(moments.starts_return)
    notes: Ints = np.cumsum(moments.size)
    density = np.log((notes[after] - notes[now] + 4) / (notes[now] - notes[before] + 4))
    signs: Floats = (
        0.3 * gap
        + 0.3 * (starts[soon] > starts[now])
        + 0.2 * (moments.key[after] != moments.key)
        + 0.3 * np.abs(density)
    )
    return (0.3 + signs).clip(max=1.0)

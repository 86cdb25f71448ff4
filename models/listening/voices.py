"""Voices from a whole file. Each note joins the voice of its part that it continues best.

A net that sees both ways gives every note two points: where its line comes from, and where it
goes. A link costs the squared distance between two such points, and a learned price for its leap
and its rest or overlap. Nothing says how many voices there are: one is added when none fits.
"""

import numpy as np

from ...score.analysis import Voices
from ...score.arrays import Floats, Ints, kernel
from ...score.score import Score
from ..weights import load_weights
from .memory_net import MemoryNet
from .outer_lines import find_outer_lines
from .voice_frames import FAR, LEGATO_S, Strands, voice_frames

VOICES_A_PART = 10
NEW_VOICE = 14.0  # the cost of adding one
TIMINGS = 12  # kinds of link in time: legato, 3 of overlap, 7 of rest, and struck together
TOGETHER = TIMINGS - 1


def find_voices(score: Score) -> Voices:
    """For a score with notes and without drums."""
    weights = load_weights("listener_voices")
    strands = Strands.of(score)
    note, part, pitch, onset_s, end_s = strands
    frames = voice_frames(strands)
    points = MemoryNet(weights).over_piece(frames.__getitem__, len(note)).reshape(len(note), 2, -1)

    # A chord with more notes than a part has voices is dealt out in handfuls.
    new_chord = np.r_[True, (np.diff(part) != 0) | (np.diff(onset_s) != 0)]
    nth = np.arange(len(note)) - np.flatnonzero(new_chord)[np.cumsum(new_chord) - 1]
    edges = np.r_[np.flatnonzero(nth % VOICES_A_PART == 0), len(note)]
    in_part = np.zeros(len(note), np.int64)
    scratch = np.zeros(VOICES_A_PART, np.int64), np.zeros((VOICES_A_PART, VOICES_A_PART))
    _deal(
        edges, part, pitch, onset_s, end_s, points, weights["prices"], NEW_VOICE, in_part, *scratch
    )

    label = part * VOICES_A_PART + in_part
    count = np.bincount(label)
    mean_pitch = np.where(count > 0, np.bincount(label, pitch) / np.maximum(count, 1), -1)
    voice = np.empty_like(label)
    voice[note] = np.argsort(np.argsort(-mean_pitch, kind="stable"))[label]
    return Voices(voice, next_in_voice(voice), *find_outer_lines(score))


def next_in_voice(voice: Ints) -> Ints:
    order = np.argsort(voice, kind="stable")
    goes_on = (np.diff(voice[order]) == 0) & (voice[order[1:]] >= 0)
    next_note = np.full(len(voice), -1)
    next_note[order[:-1][goes_on]] = order[1:][goes_on]
    return next_note


@kernel
def timing(struck_s: float, released_s: float, next_s: float) -> int:
    """The kind of link from a note to one struck at `next_s`."""
    if next_s == struck_s:
        return TOGETHER
    rest_s = next_s - released_s
    if rest_s < -LEGATO_S:
        return 1 + int(2.999 * -rest_s / (released_s - struck_s))
    kind, limit_s = 3, LEGATO_S
    while rest_s > limit_s and kind < TOGETHER - 1:
        kind, limit_s = kind + 1, 2 * limit_s
    return kind if kind > 3 else 0


@kernel
def _deal(
    edges: Ints,
    part: Ints,
    pitch: Ints,
    onset_s: Floats,
    end_s: Floats,
    points: Floats,
    prices: Floats,
    new_voice: float,
    voice: Ints,
    latest: Ints,
    cost: Floats,
) -> None:
    """Chord by chord, the cheapest link first. `latest` holds each voice's last note."""
    voices = 0
    for chord in range(len(edges) - 1):
        first, notes = edges[chord], edges[chord + 1] - edges[chord]
        if first > 0 and part[first] != part[first - 1]:
            voices = 0
        for n in range(notes):
            voice[first + n] = -1
            for v in range(voices):
                i, j = latest[v], first + n
                link = prices[
                    timing(onset_s[i], end_s[i], onset_s[j]), min(abs(pitch[j] - pitch[i]), FAR)
                ]
                for d in range(points.shape[2]):
                    link += (points[i, 1, d] - points[j, 0, d]) ** 2
                cost[n, v] = link
        for _ in range(notes):
            least, note, chosen = np.inf, 0, voices
            for n in range(notes):
                if voice[first + n] < 0:
                    if least == np.inf:
                        note = n
                    for v in range(voices):
                        if latest[v] < first and cost[n, v] < least:
                            least, note, chosen = cost[n, v], n, v
            if least > new_voice and voices < VOICES_A_PART:
                chosen = voices
                voices += 1
            voice[first + note], latest[chosen] = chosen, first + note

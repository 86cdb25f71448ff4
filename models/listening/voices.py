"""Voices from a whole file: each onset's notes are matched, in order of pitch, to a part's voices."""

import numpy as np

from ...score.analysis import Voices
from ...score.arrays import Floats, Ints, kernel
from ...score.score import Score
from .outer_lines import find_outer_lines

VOICES_A_PART = 10
# Costs, in semitones of leap:
NEW_VOICE = 30.0
OVERLAP = 40.0  # for cutting a held note short by the whole of its length
REST, A_SECOND_OF_REST, LONGEST_REST_S = 4.0, 1.0, 4.0
LEGATO_S = 0.06  # a gap or an overlap this short is neither
SKIP_VOICE, MATCH, ADD_VOICE = range(3)


def find_voices(score: Score) -> Voices:
    """For a score with notes and without drums."""
    by_part = np.lexsort((score.notes.pitch, score.onsets.of_note, score.part))
    part, pitch = score.part[by_part], score.notes.pitch[by_part]
    new_chord = np.diff(part * len(score.onsets) + score.onsets.of_note[by_part], prepend=-1) != 0
    # A chord with more notes than a part has voices is dealt out in handfuls.
    nth = np.arange(len(part)) - np.flatnonzero(new_chord)[np.cumsum(new_chord) - 1]
    edges = np.r_[np.flatnonzero(nth % VOICES_A_PART == 0), len(part)]

    in_part = np.zeros(len(part), np.int64)
    onset_s = score.onset_s[by_part]
    end_s = onset_s + score.duration_s[by_part]
    table = (VOICES_A_PART + 1, VOICES_A_PART + 1)
    scratch = np.zeros(2 * VOICES_A_PART, np.int64), np.zeros(table), np.zeros(table, np.int64)
    _deal(edges, part, pitch, onset_s, end_s, in_part, *scratch)

    label = part * VOICES_A_PART + in_part
    count = np.bincount(label)
    mean_pitch = np.where(count > 0, np.bincount(label, pitch) / np.maximum(count, 1), -1)
    voice = np.empty_like(label)
    voice[by_part] = np.argsort(np.argsort(-mean_pitch, kind="stable"))[label]
    return Voices(voice, next_in_voice(voice), *find_outer_lines(score))


def next_in_voice(voice: Ints) -> Ints:
    order = np.argsort(voice, kind="stable")
    goes_on = (np.diff(voice[order]) == 0) & (voice[order[1:]] >= 0)
    next_note = np.full(len(voice), -1)
    next_note[order[:-1][goes_on]] = order[1:][goes_on]
    return next_note


@kernel
def _deal(
    edges: Ints,
    part: Ints,
    pitch: Ints,
    onset_s: Floats,
    end_s: Floats,
    voice: Ints,
    latest: Ints,
    cost: Floats,
    move: Ints,
) -> None:
    """`latest` holds each voice's last note, lowest first. Matching is an edit distance."""
    voices = 0
    for chord in range(len(edges) - 1):
        first, notes = edges[chord], edges[chord + 1] - edges[chord]
        if first > 0 and part[first] != part[first - 1]:
            voices = 0
        new_voice = NEW_VOICE if voices + notes <= VOICES_A_PART else 1e6
        for v in range(voices + 1):
            cost[v, 0] = 0.0
            for n in range(1, notes + 1):
                best, how = cost[v, n - 1] + new_voice, ADD_VOICE
                if v > 0:
                    if cost[v - 1, n] < best:
                        best, how = cost[v - 1, n], SKIP_VOICE
                    last, note = latest[v - 1], first + n - 1
                    matched = cost[v - 1, n - 1] + abs(pitch[note] - pitch[last])
                    rest_s = onset_s[note] - end_s[last]
                    if rest_s > LEGATO_S:
                        matched += REST + A_SECOND_OF_REST * min(rest_s, LONGEST_REST_S)
                    elif rest_s < -LEGATO_S or onset_s[note] == onset_s[last]:
                        matched += OVERLAP * (1 - rest_s / (end_s[last] - onset_s[last] + 1e-9)) / 2
                    if matched < best:
                        best, how = matched, MATCH
                cost[v, n], move[v, n] = best, how

        v, n = voices, notes
        while n > 0:
            how = move[v, n]
            if how != ADD_VOICE:
                v -= 1
            if how != SKIP_VOICE:
                n -= 1
                if how == MATCH:
                    voice[first + n], latest[v] = voice[latest[v]], first + n
                else:
                    voice[first + n], latest[voices] = voices, first + n
                    voices += 1
        for v in range(1, voices):
            while v > 0 and pitch[latest[v - 1]] > pitch[latest[v]]:
                latest[v - 1], latest[v] = latest[v], latest[v - 1]
                v -= 1

"""Passages that come back, exact or transposed, found by their melody one note at a time.

The last few intervals are looked up among all those heard before; a match is then followed for as
long as intervals and rhythm agree. A file is matched by the same loop as live playing. Only the
hindsight differs: once a return is recognised, a file's is marked from its first note.
"""

from typing import NamedTuple

import numpy as np

from ...score.analysis import Repeats
from ...score.arrays import Bools, Floats, Ints, kernel
from ...score.score import Score
from .live_voices import SAME_CHORD_S

LOOKED_UP = 4  # intervals
CANDIDATES = 12  # of the latest places with those intervals
LOOK_BACK = 32  # notes compared to choose among them
# A passage, unlike a figure or a trill, has at least:
FEWEST_NOTES, SHORTEST_S, NARROWEST_SEMITONES = 7, 1.5, 3
RUBATO, UNEVENNESS_S = 1.4, 0.03  # how far two gaps may differ and still be the same rhythm
LIVE_NOTES = 16384  # about an hour of melody

# Rows of the memory. Notes are counted from the first, and kept at their count modulo its size.
PITCH, SOURCE, LENGTH, TIMES, EARLIER, LATEST = range(6)


class Return(NamedTuple):
    times_heard: int  # 0 in new material
    length: int  # melody notes matched so far
    next_pitch: int  # how the passage went on then, in the present key; -1 in new material


NEW = Return(0, 0, -1)


class RepeatFinder:
    """Is given the melody's notes. Of several in one chord, the last holds."""

    def __init__(self) -> None:
        self._memory, self._at_s = _blank_memory(LIVE_NOTES), np.zeros(LIVE_NOTES)
        self._count = 0
        _match(self._memory, self._at_s, 0, 0)  # compiled now, not at the first note

    def note_on(self, time_s: float, pitch: int) -> Return:
        if not self._count or time_s - self._at_s[(self._count - 1) % LIVE_NOTES] >= SAME_CHORD_S:
            self._count += 1
        memory, now = self._memory, (self._count - 1) % LIVE_NOTES
        memory[PITCH, now], self._at_s[now] = pitch, time_s
        _match(memory, self._at_s, self._count - 1, self._count)
        if not memory[TIMES, now]:
            return NEW
        then = memory[SOURCE, now] % LIVE_NOTES
        step = int(memory[PITCH, (then + 1) % LIVE_NOTES] - memory[PITCH, then])
        times, length = int(memory[TIMES, now]), int(memory[LENGTH, now])
        return Return(times, length, min(max(pitch + step, 0), 127))


def find_repeats(score: Score, is_melody: Bools) -> Repeats:
    """The accompaniment comes back with its melody, and has a source where it is the same too."""
    melody = np.flatnonzero(is_melody)
    if not len(melody):
        return Repeats(np.full(len(is_melody), -1), np.zeros(len(is_melody), np.int64))
    pitch, onset = score.notes.pitch, score.onsets.of_note
    memory = _blank_memory(1 << (len(melody) + LOOK_BACK).bit_length())
    memory[PITCH, : len(melody)] = pitch[melody]
    _match(memory, np.resize(score.onset_s[melody], memory.shape[1]), 0, len(melody))
    melody_source = _with_hindsight(*memory[SOURCE : TIMES + 1, : len(melody)])

    under = np.maximum(np.searchsorted(onset[melody], onset, side="right") - 1, 0)
    now, then = melody[under], melody[melody_source[under]]
    wanted = (onset + onset[then] - onset[now]) * 256 + pitch + pitch[then] - pitch[now]
    places = onset * 256 + pitch
    by_place = np.argsort(places, kind="stable")
    found = by_place[np.minimum(np.searchsorted(places[by_place], wanted), len(places) - 1)]
    returning = (melody_source[under] >= 0) & (onset >= onset[now])
    source = np.where(returning & (places[found] == wanted), found, -1)
    return Repeats(source, np.where(returning, _depth(melody_source)[under], 0))


def _blank_memory(notes: int) -> Ints:
    return np.full((6, notes), -1, np.int64)


def _with_hindsight(source: Ints, length: Ints, times: Ints) -> Ints:
    """Each note's source, also where the return was recognised only some notes later."""
    index = np.arange(len(source))
    recognised = np.where(times > 0, index, len(source) - 1)
    by = np.minimum.accumulate(recognised[::-1])[::-1]
    return np.where((times[by] > 0) & (by - index < length[by]), source[by] - (by - index), -1)


def _depth(source: Ints) -> Ints:
    """How many links lead back from each note, counted by doubling the stride."""
    depth, further = (source >= 0).astype(np.int64), source.copy()
    while len(going := np.flatnonzero(further >= 0)):
        depth[going] += depth[further[going]]
        further[going] = further[further[going]]
    return depth


@kernel
def _match(memory: Ints, at_s: Floats, first: int, stop: int) -> None:
    """Match the notes counted from `first` to `stop`. The latest may be replaced and rematched."""
    ring = len(at_s) - 1  # the size is a power of two
    pitch = memory[PITCH]
    for i in range(first, stop):
        code = code_before = 0
        for k in range(min(LOOKED_UP, i - 1)):
            code = code * 37 + pitch[(i - k) & ring] - pitch[(i - k - 1) & ring]
            code_before = code_before * 37 + pitch[(i - k - 1) & ring] - pitch[(i - k - 2) & ring]
        if i > LOOKED_UP and memory[LATEST, code_before & ring] != i - 1:
            memory[EARLIER, (i - 1) & ring] = memory[LATEST, code_before & ring]
            memory[LATEST, code_before & ring] = i - 1

        # A return that is under way is tried first, and need only agree in its newest step.
        under_way = i > 0 and memory[TIMES, (i - 1) & ring] > 0
        j = memory[SOURCE, (i - 1) & ring] + 1 if under_way else memory[LATEST, code & ring]
        source, length = -1, 0
        for _ in range(CANDIDATES):
            if j < 0 or i - j > ring - LOOK_BACK:
                break
            agreed, low, high = 1, pitch[i & ring], pitch[i & ring]
            while agreed <= j and agreed < (2 if under_way else min(LOOK_BACK, i - j)):
                a, b = (i - agreed) & ring, (j - agreed) & ring
                gap_s, then_s = at_s[(a + 1) & ring] - at_s[a], at_s[(b + 1) & ring] - at_s[b]
                if pitch[i & ring] - pitch[a] != pitch[j & ring] - pitch[b]:
                    break
                if max(gap_s, then_s) > RUBATO * min(gap_s, then_s) + UNEVENNESS_S:
                    break
                agreed, low, high = agreed + 1, min(low, pitch[a]), max(high, pitch[a])
            if under_way and agreed == 2:
                source, length = j, memory[LENGTH, (i - 1) & ring] + 1
                break
            lasts_s = at_s[i & ring] - at_s[(i - agreed + 1) & ring]
            is_passage = lasts_s >= SHORTEST_S and high - low >= NARROWEST_SEMITONES
            if is_passage and agreed >= FEWEST_NOTES and agreed > length:
                source, length = j, agreed
            j = memory[LATEST, code & ring] if under_way else memory[EARLIER, j & ring]
            under_way = False
        memory[SOURCE, i & ring], memory[LENGTH, i & ring] = source, length
        memory[TIMES, i & ring] = memory[TIMES, source & ring] + 1 if length else 0

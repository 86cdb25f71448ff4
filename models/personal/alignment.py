"""Which note of a recording plays which note of its score."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...score.arrays import Floats, Ints, kernel
from ...score.score import Score
from .following import follow

MARGIN = 6  # onsets and notes beyond the ends of a passage that may still belong to it
NEAREST_S, REACH = 0.2, 1.5  # a note may be this far from its place, plus so many local gaps
FEWEST_NOTES, SHORT_TAKE = 8, 40
LEAST_MATCHED = 0.3


@dataclass(frozen=True, eq=False)
class Passage:
    """Pairs of notes that were played without a leap, in the order of the score."""

    written: Ints
    played: Ints


def align(score: Score, take: Score) -> list[Passage]:
    """`score` has principal notes only, as in an `Outline`. A passage played twice comes twice."""
    heard = np.flatnonzero(~take.is_drum)
    take_s, take_pitch, onsets = take.onset_s[heard], take.notes.pitch[heard], score.onsets
    if not len(heard) or not len(onsets):
        return []
    paths = follow(onsets.at_s, onsets.of_note, score.notes.pitch, take_s, take_pitch)
    starts = [notes[0] for notes, _ in paths[1:]]
    passages, free = [], 0
    for (notes, at), next_start in zip(paths, [*starts, len(heard)], strict=False):
        played = np.arange(max(notes[0] - MARGIN, free), min(notes[-1] + 1 + MARGIN, next_start))
        span = np.searchsorted(onsets.of_note, (at.min() - MARGIN, at.max() + 1 + MARGIN))
        written = np.arange(*span)
        times_s = take_s[notes]
        for _ in range(2):  # the first pairs give a better clock than the path did
            pairs = _pair(score, written, at, times_s, take_s[played], take_pitch[played])
            found = np.flatnonzero(pairs >= 0)
            if len(found) < FEWEST_NOTES:
                break
            at, times_s = onsets.of_note[written[found]], take_s[played[pairs[found]]]
        else:
            passages.append(Passage(written[found], heard[played[pairs[found]]]))
            free = played[pairs[found]].max() + 1
    return list(_first_times_first(score, passages)) if score.marks else passages


def _pair(
    score: Score, written: Ints, at: Ints, times_s: Floats, take_s: Floats, take_pitch: Ints
) -> Ints:
    """For each written note, the played one or -1, given some onsets and when they were played."""
    order = np.lexsort((times_s, at))
    known, first, count = np.unique(at[order], return_index=True, return_counts=True)
    played_s = (times_s[order][first + (count - 1) // 2] + times_s[order][first + count // 2]) / 2
    played_s, known_s = np.maximum.accumulate(played_s), score.onsets.at_s[known]
    slowness = np.ptp(played_s) / max(np.ptp(known_s), 1e-6)
    written_s = score.onsets.at_s[score.onsets.of_note[written]]
    due_s = np.interp(written_s, known_s, played_s)
    due_s += slowness * (written_s - np.clip(written_s, known_s[0], known_s[-1]))
    gaps_s = np.diff(played_s, prepend=played_s[0], append=played_s[-1])
    reach_s = NEAREST_S + REACH * np.interp(written_s, known_s, (gaps_s[1:] + gaps_s[:-1]) / 2)

    pairs, pitch = np.full(len(written), -1), score.notes.pitch[written]
    for key in np.intersect1d(pitch, take_pitch):
        ours, theirs = np.flatnonzero(pitch == key), np.flatnonzero(take_pitch == key)
        chosen = _pair_key(due_s[ours], reach_s[ours], take_s[theirs])
        pairs[ours] = np.where(chosen >= 0, theirs[chosen], -1)
    return pairs


def _pair_key(due_s: Floats, reach_s: Floats, played_s: Floats) -> Ints:
    """The strikes of one key, paired in order so that as many as can be are close to their time."""
    nearest = np.searchsorted(played_s, due_s)
    candidates = nearest[:, None] + np.arange(-2, 2)
    miss = np.abs(played_s.take(candidates, mode="clip") - due_s[:, None]) / reach_s[:, None]
    is_possible = (miss < 1) & (candidates >= 0) & (candidates < len(played_s))
    note, column = np.nonzero(is_possible)
    strike, before = candidates[note, column], np.empty(len(note), np.int64)
    ends = np.full(len(played_s) + 1, -1)
    link = _best_chain(note, strike, 1 - miss[note, column], np.zeros(len(note)), before, ends)
    chosen = np.full(len(due_s), -1)
    while link >= 0:
        chosen[note[link]], link = strike[link], before[link]
    return chosen


@kernel
def _best_chain(
    note: Ints, strike: Ints, worth: Floats, total: Floats, before: Ints, ends: Ints
) -> int:
    """The last of the worthiest pairs that rise in both note and strike.

    `ends[k]` is the best chain of earlier notes that uses only strikes before k, for k to `filled`.
    """
    filled = settled = 0
    for link in range(len(note) + 1):
        while settled < link and (link == len(note) or note[settled] < note[link]):
            while filled <= strike[settled]:
                ends[filled + 1] = ends[filled]
                filled += 1
            for k in range(strike[settled] + 1, filled + 1):
                if ends[k] < 0 or total[settled] > total[ends[k]]:
                    ends[k] = settled
            settled += 1
        if link < len(note):
            before[link] = ends[min(strike[link], filled)]
            total[link] = worth[link] + (total[before[link]] if before[link] >= 0 else 0.0)
    return int(ends[filled])


def _first_times_first(score: Score, passages: list[Passage]) -> Iterator[Passage]:
    """Where a repeat is left out, what was played is the first time through, not the last."""
    assert score.marks is not None
    on_page = np.unique(np.char.rpartition(score.marks.id, "-")[:, 0], return_inverse=True)[1]
    copies = np.argsort(on_page, kind="stable")
    first_copy = np.searchsorted(on_page[copies], np.arange(on_page.max() + 2))
    times = np.zeros(on_page.max() + 1, np.int64)  # that each note has been passed so far
    for passage in passages:
        passed = np.arange(passage.written[0], passage.written[-1] + 1)
        moved = np.empty(len(passed), np.int64)
        for i, note in enumerate(on_page[passed].tolist()):
            moved[i] = copies[min(first_copy[note] + times[note], first_copy[note + 1] - 1)]
            times[note] += 1
        written = moved[passage.written - passed[0]]
        shift_q = score.notes.onset_q[written] - score.notes.onset_q[passage.written]
        leaps = np.flatnonzero(np.abs(np.diff(shift_q)) > 0.01) + 1
        for own, played in zip(
            np.split(written, leaps), np.split(passage.played, leaps), strict=True
        ):
            yield Passage(np.sort(own), played[np.argsort(own)])


def is_same_piece(passages: list[Passage], played: int) -> bool:
    """A chance match leaves out much of the take or of the score, the more so the longer it is."""
    matched = sum(len(passage.played) for passage in passages)
    if matched < max(FEWEST_NOTES, LEAST_MATCHED * played):
        return False
    spanned = sum(int(np.ptp(passage.written)) + 1 for passage in passages)
    return matched / played + matched / spanned >= 1.05 + 0.35 * min(SHORT_TAKE / played, 1)

"""Follow a recording through its score, from any start and across any leap.

This is local sequence alignment. Each played note either joins a path at a score onset that has
its pitch or is an extra note, and every path carries its own idea of the tempo.
"""

import math

import numpy as np

from ...score.arrays import Floats, Ints, kernel

# What a path loses, where a matched note gains 1
EXTRA_COST, SKIP_COST, BACK_COST, LEAP_COST, TIMING_COST = 0.5, 0.45, 0.6, 14.0, 0.5
MOST_SKIPPED, MOST_BACK = 10, 2  # onsets
CHORD_S = 0.05  # notes this close may well be one chord
TEMPO_FOLLOWING = 0.3
MOST_STEPS, NARROWEST_SEARCH = 12_000_000, 64  # a long take looks for leaps only nearby


def follow(
    onset_s: Floats, of_note: Ints, pitch: Ints, take_s: Floats, take_pitch: Ints
) -> list[tuple[Ints, Ints]]:
    """Passages that were played without a leap: their notes in the take, and the score's onsets.

    `onset_s` has a row for each onset of the score; `of_note` and `pitch` for each of its notes.
    """
    places = np.unique(pitch * len(onset_s) + of_note)
    first_place = np.searchsorted(places, np.arange(129) * len(onset_s))
    width = max(MOST_STEPS // max(len(take_s), 1), NARROWEST_SEARCH)
    size = int(np.minimum(np.diff(first_place)[take_pitch], width).sum())
    steps = np.empty((size, 3), np.int32)
    paths = np.zeros((len(onset_s), 4))
    paths[:, 0] = -np.inf
    step = _search(
        *(onset_s, places % len(onset_s), first_place, take_s, take_pitch.astype(np.int64), width),
        *(paths, np.full(len(onset_s), -1), np.empty((min(width, len(places)), 3)), steps),
    )
    passages, rows = [], []
    while step != -1:
        rows.append(step)
        step = int(steps[step, 2])
        if step < 0:
            passages.append((steps[rows[::-1], 0], steps[rows[::-1], 1]))
            rows, step = [], -1 if step == -1 else -2 - step
    return [(notes.astype(np.int64), at.astype(np.int64)) for notes, at in passages[::-1]]


@kernel
def _search(
    onset_s: Floats,
    places: Ints,
    first_place: Ints,
    take_s: Floats,
    take_pitch: Ints,
    width: int,
    paths: Floats,
    last_step: Ints,
    found: Floats,
    steps: Ints,
) -> int:
    """The last step of the best path.

    `paths` has, for the best path that ends at each onset: its merit, when it got there, the log of
    its slowness, and its last note. A step is (note, onset, step before), and the step before a
    leap is stored as -2 less its index.
    """
    best, best_step, count = 0.0, -1, 0
    centre = 0
    for note in range(len(take_s)):
        first, last = first_place[take_pitch[note]], first_place[take_pitch[note] + 1]
        while last - first > width:  # halve the places on the side far from the best path
            cut = min((last - first) // 4 + 1, last - first - width)
            if places[(first + last) // 2] < centre:
                first += cut
            else:
                last -= cut
        for place in range(first, last):
            at = places[place]
            merit, before = (best - LEAP_COST, -2 - best_step) if best > LEAP_COST else (0.0, -1)
            since_s, slowness = take_s[note], math.nan
            for old in range(max(at - MOST_SKIPPED, 0), min(at + MOST_BACK + 1, len(onset_s))):
                rival = paths[old, 0] - EXTRA_COST * (note - paths[old, 3] - 1)
                if rival <= merit:
                    continue
                gap_s, slow = take_s[note] - paths[old, 1], paths[old, 2]
                if old < at:
                    written_s = onset_s[at] - onset_s[old]
                    rival -= SKIP_COST * (at - old - 1)
                    heard = math.log((gap_s + 1e-3) / written_s)
                    if math.isnan(slow):
                        slow = heard
                    else:
                        miss = math.log((gap_s + CHORD_S) / (written_s * math.exp(slow) + CHORD_S))
                        rival -= TIMING_COST * min(abs(miss), 2.0)
                        slow += TEMPO_FOLLOWING * max(min(miss, 0.7), -0.7)
                elif take_pitch[int(paths[old, 3])] == take_pitch[note]:
                    continue
                else:
                    rival -= TIMING_COST * min(max(gap_s / CHORD_S - 1, 0.0), 3.0)
                    rival -= BACK_COST * (old - at)
                if rival > merit:
                    merit, slowness, before = rival, slow, last_step[old]
                    since_s = paths[old, 1] if old == at else take_s[note]
            row = place - first
            found[row, 0], found[row, 1], found[row, 2] = merit + 1, since_s, slowness
            steps[count + row, 0], steps[count + row, 1], steps[count + row, 2] = note, at, before
        for row in range(last - first):
            at, merit = places[first + row], found[row, 0]
            if merit >= paths[at, 0] - EXTRA_COST * (note - paths[at, 3]):
                paths[at, 0], paths[at, 1], paths[at, 2] = merit, found[row, 1], found[row, 2]
                paths[at, 3], last_step[at] = note, count + row
            if merit > best:
                best, best_step, centre = merit, count + row, at
        count += last - first
    return best_step

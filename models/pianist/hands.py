"""Inputs from what each hand has to do. A pianist shortens a note to leave for a leap in time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ...score.arrays import Bools, Floats, Ints
from .columns import Columns, Spans, following, previous, running_totals
from .outline import Outline
from .texture import USUAL_GAP_S, mean_pitch_around

HANDS = 2
REACH = 12  # semitones
LOOK = 6  # grips searched for the one that takes the hand away from a key
SHORTEST_S, LONGEST_S = 0.02, 4.0  # between two grips
USUAL_TRAVEL = 20.0  # semitones a second
NEAR_S = 1.0


@dataclass(frozen=True, eq=False)
class Grips:
    """What one hand strikes at one onset. The left hand's grips come first, then the right's."""

    of_note: Ints
    hand: Ints
    onset: Ints
    size: Ints
    low: Ints
    high: Ints
    at_s: Floats
    end_s: Floats

    @classmethod
    def of(cls, outline: Outline, is_right: Bools) -> Self:
        score, onsets, pitch = outline.score, outline.score.onsets, outline.score.notes.pitch
        order = outline.by_pitch[np.argsort(is_right[outline.by_pitch], kind="stable")]
        keys = (is_right * len(onsets) + onsets.of_note)[order]
        first = np.flatnonzero(np.diff(keys, prepend=-1))
        size = np.diff(first, append=len(order))
        of_note = np.empty_like(order)
        of_note[order] = np.repeat(np.arange(len(first)), size)
        hand, onset = np.divmod(keys[first], len(onsets))
        low, high = pitch[order[first]], pitch[order[first + size - 1]]
        end_s = np.maximum.reduceat((score.onset_s + outline.duration_s)[order], first)
        return cls(of_note, hand, onset, size, low, high, onsets.at_s[onset], end_s)

    @cached_property
    def centre(self) -> Floats:
        return (self.low + self.high) / 2

    @cached_property
    def before(self) -> Ints:
        """The same hand's last grip. Its first is its own."""
        own = np.arange(len(self.hand))
        return np.where(previous(self.hand) == self.hand, previous(own), own)

    @cached_property
    def after(self) -> Ints:
        own = np.arange(len(self.hand))
        return np.where(following(self.hand) == self.hand, following(own), own)

    def gap_s(self, other: Ints) -> Floats:
        gap_s = np.abs(self.at_s[other] - self.at_s)
        return np.where(gap_s > 0, np.clip(gap_s, SHORTEST_S, LONGEST_S), LONGEST_S)

    def haste(self, other: Ints) -> Floats:
        """How fast the hand must travel between each grip and the other."""
        leap = np.abs(self.centre[other] - self.centre)
        haste: Floats = np.log1p(leap / self.gap_s(other) / USUAL_TRAVEL)
        return haste

    def span_with(self, other: Ints, pitch: Ints) -> Ints:
        """How wide the hand must open to take the other grip and hold this key."""
        span: Ints = np.maximum(self.high[other] - pitch, pitch - self.low[other])
        return span

    def clock_s(self, hand: Ints) -> Floats:
        """Times on which one hand's part lies wholly after the other's, so that none overlap."""
        return self.at_s + hand * (float(self.end_s.max()) + 2 * NEAR_S)


def describe_hands(outline: Outline) -> tuple[Columns, Columns]:
    """The hands are the parts if there are two, as a score has one for each staff, or guessed."""
    score, pitch = outline.score, outline.score.notes.pitch
    are_written = score.part.max() + 1 == HANDS
    if are_written:
        is_first = score.part == 0
        is_right = is_first == (pitch[is_first].mean() > pitch[~is_first].mean())
    else:
        is_right = pitch > mean_pitch_around(outline, Spans(score.onsets.at_s, NEAR_S / 2))
    grips = Grips.of(outline, is_right)
    own = grips.of_note
    centre, count = _near_centre(grips, grips.hand)
    of_grips = _company(grips, centre, count) | {
        "right hand": 2.0 * grips.hand - 1,
        "notes in the hand": np.log(grips.size),
        "span": (grips.high - grips.low) / 6,
    }
    notes: Columns = {
        "top of the hand": pitch == grips.high[own],
        "bottom of the hand": pitch == grips.low[own],
        "pitch in the hand": (pitch - centre[own]) / 6,
        "length over gap": np.log(outline.duration_s / grips.gap_s(grips.after)[own]),
        "time to leave": np.log(
            np.clip(_in_reach_s(grips, grips.after, pitch) / outline.duration_s, 0.2, 6)
        ),
        "time since arriving": np.log(_in_reach_s(grips, grips.before, pitch)),
    }
    for side, other in ("before", grips.before), ("after", grips.after):
        of_grips |= {f"{name} {side}": column for name, column in _move(grips, other).items()}
        notes[f"reach {side}"] = np.minimum(grips.span_with(other[own], pitch), 2 * REACH) / 6 - 1
    notes |= {name: column.astype(np.float16)[own] for name, column in of_grips.items()}
    return notes, _coming(grips, len(score.onsets)) | {"hands are written": float(are_written)}


def _move(grips: Grips, other: Ints) -> dict[str, Floats]:
    step = grips.centre[other] - grips.centre
    return {
        "gap": np.log(grips.gap_s(other) / USUAL_GAP_S),
        "step": np.tanh(step / 5),
        "leap": np.log1p(np.abs(step)) - 1,
        "leap of two": np.log1p(np.abs(step + step[other])) - 1,
        "haste": grips.haste(other),
        "notes": np.log(grips.size[other]),
        "same grip": 1.0 * ((grips.low[other] == grips.low) & (grips.high[other] == grips.high)),
    }


def _in_reach_s(grips: Grips, link: Ints, pitch: Ints) -> Floats:
    """For each note: the time to the first grip, along these links, that is out of its reach."""
    other, at_s = grips.of_note, grips.at_s[grips.of_note]
    time_s = np.full(len(pitch), LONGEST_S)
    for _ in range(LOOK):
        other = link[other]
        is_far = grips.span_with(other, pitch) > REACH
        np.minimum(time_s, np.abs(grips.at_s[other] - at_s) + SHORTEST_S, out=time_s, where=is_far)
    return time_s


def _near_centre(grips: Grips, hand: Ints) -> tuple[Floats, Ints]:
    """Where this hand lies around the time of each grip, and how many grips it has there."""
    edges_s = grips.clock_s(hand) + np.array([[-NEAR_S], [NEAR_S]])
    first, last = np.searchsorted(grips.clock_s(grips.hand), edges_s)
    totals = running_totals(grips.centre)
    return (totals[last] - totals[first]) / np.maximum(last - first, 1), last - first


def _company(grips: Grips, centre: Floats, count: Ints) -> dict[str, Floats]:
    """What else the two hands are doing, given `_near_centre` of each grip's own."""
    other_centre, other_count = _near_centre(grips, 1 - grips.hand)
    clock_s = grips.clock_s(grips.hand)
    sounds_s = np.maximum.accumulate(clock_s + grips.end_s - grips.at_s) - clock_s
    gap_s = grips.gap_s(grips.after)
    rests = 2 * np.clip(1 - sounds_s / gap_s, 0, 1)
    return {
        "busy": np.log(count / 8),
        "the other is busier": np.log((other_count + 1) / count),
        "apart": np.abs(other_centre - centre) * (other_count > 0) / 12 - 1,
        "holds a key": 1.0 * (sounds_s > gap_s + SHORTEST_S)[grips.before],
        "rests after": rests,
        "rests before": rests[grips.before],
    }


def _coming(grips: Grips, onset_count: int) -> Columns:
    """For each onset and hand. A leap into the next onset may delay it."""
    striking, haste, pulse = np.zeros((3, onset_count, HANDS))
    striking[grips.onset, grips.hand] = 1.0
    haste[grips.onset, grips.hand] = grips.haste(grips.before)
    gap = np.log(grips.gap_s(grips.before) / USUAL_GAP_S)
    for hand in np.unique(grips.hand):
        own = grips.hand == hand
        coming = np.searchsorted(grips.onset[own], np.arange(onset_count), "right")
        pulse[:, hand] = gap[own].take(coming, mode="clip")
    return {"hands striking": striking, "haste into the next": following(haste), "pulse": pulse}

"""The places in a piece at which a conductor taps."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...models.pulse import Beat
from ...score.arrays import Floats, Ints, last_at_or_before
from ...score.meter import ROUNDING_Q
from ...score.score import Score


@dataclass(frozen=True, eq=False)
class Taps:
    at_q: Floats
    source: Ints  # the earlier tap whose music this one repeats, or -1
    onsets: Ints  # until the next tap
    kind: Ints  # the same for one place in the bar, with as many onsets before, in and after it

    @classmethod
    def on_beats(cls, score: Score, repeated: Ints) -> Self:
        """From the beat in which the first note falls. `repeated` is `Repeats.source`."""
        onset_q = score.notes.onset_q
        beats_q = score.meters.beats_q(onset_q.max(initial=0.0) + 1e-3)
        first = last_at_or_before(beats_q, onset_q[0] + ROUNDING_Q) if len(onset_q) else 0
        return cls._at(beats_q[first:], score, repeated)

    @classmethod
    def on_chords(cls, score: Score, repeated: Ints) -> Self:
        """An ornament or an arpeggio is one chord."""
        chords_q = score.onsets.at_q
        if score.marks is not None:
            written_q = score.marks.written_onset_q[score.onsets.first_note]
            chords_q = chords_q[np.sort(np.unique(written_q, return_index=True)[1])]
        return cls._at(chords_q, score, repeated)

    @classmethod
    def _at(cls, at_q: Floats, score: Score, repeated: Ints) -> Self:
        tap = last_at_or_before(at_q, score.notes.onset_q + ROUNDING_Q)
        since_q = score.notes.onset_q - at_q[tap]
        same = (repeated >= 0) & (np.abs(since_q - since_q[repeated]) < 1e-3)
        source = np.full(len(at_q), -1)
        source[tap[same]] = tap[repeated[same]]
        onsets = np.minimum(np.bincount(tap[score.onsets.first_note], minlength=len(at_q)), 15)
        place = np.rint(48 * score.meters.locate(at_q).in_bar_q).astype(np.int64)
        kind = place << 12 | np.roll(onsets, 1) << 8 | onsets << 4 | np.roll(onsets, -1)
        return cls(at_q, source, onsets, kind)

    def beat(self, number: int, styled_s: float) -> Beat:
        if number >= len(self.at_q):  # the tail of a piece, after a seek
            return Beat(number, -1, 0, -1, styled_s)
        source, onsets, kind = (int(c[number]) for c in (self.source, self.onsets, self.kind))
        return Beat(number, source, onsets, kind, styled_s)

"""The named musical quantities that a learned style speaks of. Each is a whole number."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...score.analysis import PHRASE, SUBPHRASE, Analysis
from ...score.arrays import Floats, Ints, last_at_or_before
from ...score.marks import Mark
from ...score.meter import BarPlaces
from ...score.score import Score
from ..pianist.outline import Outline

FINGERPRINTS = 999_999_937  # a prime
MIXER = 1_000_003
PARTS_OF_A_QUARTER = 12
# An interval in scale steps, so that a passage is recognised in minor as well as in major
STEPS = np.array([0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6])
TOUCHES = Mark.STACCATO | Mark.STACCATISSIMO | Mark.TENUTO | Mark.ACCENT | Mark.SFORZANDO
TOUCHES |= Mark.FERMATA | Mark.SLUR_START | Mark.SLURRED | Mark.SLUR_END


class Page:
    """A score as a player sees it. `page[name]` has a row for each note of its outline."""

    def __init__(self, whole: Score, analysis: Analysis) -> None:
        self.whole, self.analysis = whole, analysis
        self.outline = Outline.of(whole)
        self.score, self.rows = self.outline.score, self.outline.rows
        self.pitch, self.onset = self.score.notes.pitch, self.score.onsets.of_note
        self._known: dict[str, Ints] = {}

    def __getitem__(self, name: str) -> Ints:
        if name not in self._known:
            values = OF_NOTES[name](self) if name in OF_NOTES else OF_ONSETS[name](self)[self.onset]
            self._known[name] = values.astype(np.int64)
        return self._known[name]

    @cached_property
    def places(self) -> BarPlaces:
        return self.score.meters.locate(self.score.onsets.at_q)

    @cached_property
    def top(self) -> Ints:
        return self.pitch[self.outline.top]

    @cached_property
    def gap(self) -> Ints:
        return _note_value(self.outline.gap_q)

    @cached_property
    def move(self) -> Ints:
        """Of the top note into each onset."""
        return _in_steps(np.diff(self.top, prepend=self.top[0]))

    @cached_property
    def rhythm(self) -> Ints:
        return self.gap * 4 + np.minimum(self.score.onsets.size, 3)

    @cached_property
    def shape(self) -> Ints:
        return self.rhythm * 3 + np.sign(self.move)

    @cached_property
    def sound(self) -> Ints:
        """Each onset, whatever its key and octave."""
        sound: Ints = self.gap * 256 + np.sign(self.move) * (np.abs(self.move) % 7)
        return sound

    @cached_property
    def voice_steps(self) -> tuple[Ints, Ints]:
        """Into and out of each note, in its own voice."""
        pitch, following = self.whole.notes.pitch, self.analysis.voices.next_note
        leaves = np.flatnonzero(following >= 0)
        into, out = np.zeros((2, len(pitch)), np.int64)
        out[leaves] = np.clip(_in_steps(pitch[following[leaves]] - pitch[leaves]), -4, 4)
        into[following[leaves]] = out[leaves]
        return into[self.rows], out[self.rows]

    def phrase_edge(self, level: int) -> Ints:
        """1 at a phrase's first onset, 3 at its last and 2 at the one before; 0 within."""
        phrases, edge = self.analysis.phrases, np.zeros(len(self.whole.onsets), np.int64)
        last = phrases.last_onset[phrases.level == level]
        edge[np.maximum(last - 1, 0)] = 2
        edge[phrases.first_onset[phrases.level == level]] = 1
        edge[last] = 3
        return edge[self.whole.onsets.of_note[self.rows[self.outline.top]]]

    def within(self, group: Ints, tokens: Ints) -> Ints:
        """For each onset, a fingerprint of all the onsets of its bar or beat."""
        starts = np.flatnonzero(np.diff(group, prepend=-1))
        own = last_at_or_before(starts, np.arange(len(group)))
        placed = _scrambled(tokens * 64 + np.minimum(np.arange(len(group)) - starts[own], 63))
        return np.add.reduceat(placed, starts)[own] % FINGERPRINTS

    @cached_property
    def beat_number(self) -> Ints:
        in_bar = (self.places.in_bar_q / self.places.beat_q + 1e-6).astype(np.int64)
        return self.places.bar * 256 + in_bar

    def beat_means(self, values: Floats) -> Floats:
        """For each onset, the mean over the time of its beat of something that onsets have."""
        beat, gap_s = np.unique(self.beat_number, return_inverse=True)[1], self.outline.gap_s
        return (np.bincount(beat, values * gap_s) / np.bincount(beat, gap_s))[beat]

    @cached_property
    def landmarks(self) -> Ints:
        """For each onset, a fingerprint of the top notes there, by which a piece is known again."""
        return _around(self.top * 64 + self.gap, 0, 5)


def fingerprint(columns: list[Ints]) -> Ints:
    """One number that stands for several."""
    total = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        total = (total * MIXER + column) % FINGERPRINTS
    return total


def _scrambled(values: Ints) -> Ints:
    mixed = values % FINGERPRINTS * MIXER % FINGERPRINTS
    return mixed * mixed % FINGERPRINTS * mixed % FINGERPRINTS


def _around(tokens: Ints, before: int, after: int) -> Ints:
    padded = np.pad(tokens, (before, after))
    return fingerprint([padded[i : i + len(tokens)] for i in range(before + after + 1)])


def _note_value(length_q: Floats) -> Ints:
    """0 for a quarter, 3 for a half, -3 for an eighth; dotted notes and triplets fall between."""
    value: Ints = np.rint(3 * np.log2(np.maximum(length_q, 1 / 64))).astype(np.int64)
    return value


def _in_steps(semitones: Ints) -> Ints:
    octaves, within = np.divmod(np.abs(semitones), 12)
    steps: Ints = np.sign(semitones) * (7 * octaves + STEPS[within])
    return steps


def _twelfths(position_q: Floats) -> Ints:
    return np.rint(position_q * PARTS_OF_A_QUARTER).astype(np.int64)


def _from_top(page: Page) -> Ints:
    place = np.empty(len(page.pitch), np.int64)
    place[page.outline.by_pitch] = np.arange(len(place))
    onsets = page.score.onsets
    return np.minimum((onsets.first_note + onsets.size - 1)[page.onset] - place, 4)


def _role(page: Page) -> Ints:
    voices = page.analysis.voices
    return np.where(voices.is_melody, 0, np.where(voices.is_bass, 2, 1))[page.rows]


def _marks(page: Page) -> Ints:
    marks = page.score.marks
    return np.zeros_like(page.pitch) if marks is None else marks.flags & int(TOUCHES)


Quantity = Callable[[Page], Ints]

# docs/learning.md says what each value means. Stored styles rely on these never changing.
OF_NOTES: dict[str, Quantity] = {
    "pitch": lambda p: p.pitch,
    "register": lambda p: p.pitch // 6,
    "length": lambda p: _note_value(p.score.notes.duration_q),
    "degree": lambda p: (p.pitch - p.analysis.harmony.key[p.rows]) % 12,
    "role": _role,
    "from_top": _from_top,
    "step_in": lambda p: p.voice_steps[0],
    "step_out": lambda p: p.voice_steps[1],
    "marks": _marks,
    "times_heard": lambda p: np.minimum(p.analysis.repeats.times_heard[p.rows], 2),
}
OF_ONSETS: dict[str, Quantity] = {
    "gap": lambda p: p.gap,
    "gap_before": lambda p: np.r_[p.gap[:1], p.gap[:-1]],
    "gap_after": lambda p: np.r_[p.gap[1:], p.gap[-1:]],
    "chord_size": lambda p: np.minimum(p.score.onsets.size, 6),
    "bar_length": lambda p: _twelfths(p.places.bar_q),
    "in_bar": lambda p: _twelfths(p.places.in_bar_q),
    "beat": lambda p: p.beat_number % 256,
    "in_beat": lambda p: _twelfths((p.places.in_bar_q + 1e-6) % p.places.beat_q),
    "phrase_edge": lambda p: p.phrase_edge(PHRASE),
    "subphrase_edge": lambda p: p.phrase_edge(SUBPHRASE),
    # Fingerprints of the music around an onset
    "rhythm": lambda p: _around(p.rhythm, 2, 2),
    "contour": lambda p: _around(p.shape, 2, 2),
    "figure": lambda p: _around(p.sound, 1, 2),
    "lead_in": lambda p: _around(p.sound, 6, 0),
    "lead_out": lambda p: _around(p.sound, 0, 6),
    "beat_rhythm": lambda p: p.within(p.beat_number, p.rhythm),
    "beat_figure": lambda p: p.within(p.beat_number, p.sound),
    "bar_rhythm": lambda p: p.within(p.places.bar, p.rhythm),
    "bar_gaps": lambda p: p.within(p.places.bar, p.gap),
    "bar_contour": lambda p: p.within(p.places.bar, p.shape),
    "bar_figure": lambda p: p.within(p.places.bar, p.sound),
}
QUANTITIES = (*OF_NOTES, *OF_ONSETS)

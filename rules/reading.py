"""A score and its analysis, laid out for the rules. Each view is made once, when first read."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..score.analysis import PHRASE, SECTION, Analysis
from ..score.arrays import Bools, Floats, Ints, last_at_or_before, take_rows
from ..score.marks import Mark
from ..score.score import Score
from . import Sync
from .hymn import is_hymn
from .instruments import Family, Instruments
from .line import PHRASE_LEVELS, REST, Line
from .sync import lengths_ms, timing_line

# Sequencers and notation programs end notes a little early. A gap counts as a rest only from:
SHORTEST_REST_Q, SHORTEST_REST_SHARE = 0.2, 0.15  # the share is of the note before it
SHORTEST_NOTE_Q = 1 / 16
JOINED_S = 0.02  # a shorter gap is heard as legato


@dataclass(frozen=True, eq=False)
class Reading:
    score: Score
    analysis: Analysis
    seed: int | None = None
    sync: Sync = "top"

    @cached_property
    def instruments(self) -> Instruments:
        return Instruments.of(self.score)

    @cached_property
    def pitched(self) -> Bools:
        """The notes whose pitches are music: neither drums nor keyswitches."""
        return ~self.score.is_drum & ~self.instruments.is_keyswitch

    @cached_property
    def is_piano(self) -> Bools:
        return self.instruments.among(Family.PIANO)

    @cached_property
    def is_hymn(self) -> bool:
        return is_hymn(self.score)

    @cached_property
    def gap_s(self) -> Floats:
        """The written silence between each note and the next in its voice; infinite at the end."""
        score, following = self.score, self.analysis.voices.next_note
        gap_s = score.onset_s[following] - score.onset_s - score.duration_s
        return np.where(following >= 0, gap_s, np.inf)

    @cached_property
    def is_joined(self) -> Bools:
        return self.gap_s < JOINED_S

    @cached_property
    def next_interval(self) -> Floats:
        """Semitones from each note to the next in its voice; NaN at the end."""
        pitch, following = self.score.notes.pitch, self.analysis.voices.next_note
        return np.where(following >= 0, pitch[following] - pitch, np.nan)

    @cached_property
    def is_echo(self) -> Bools:
        """In a passage heard for the second time, or the fourth: the third is like the first."""
        return np.equal(self.analysis.repeats.times_heard % 2, 1) & self.pitched

    @property
    def voices(self) -> Line:
        """Every voice, the drums' too. A chord within a voice is one event with its top pitch."""
        return self._voices[0]

    @property
    def event(self) -> Ints:
        """Each note's event in `voices`."""
        return self._voices[1]

    @cached_property
    def timing(self) -> Line:
        """The timing line of all voices, for rules that read no pitches."""
        return timing_line(self.voices, self.sync)

    @cached_property
    def pitched_timing(self) -> Line:
        if self.pitched.all():
            return self.timing
        voices = self.voices
        is_pitched_voice = np.bincount(voices.voice[self.event], self.pitched) > 0
        own = take_rows(voices, is_pitched_voice[voices.voice])
        return timing_line(replace(own, voice=np.cumsum(own.is_first) - 1), self.sync)

    @cached_property
    def span_s(self) -> Floats:
        """The written time from each onset to the next, or to the end."""
        end_s = self.score.tempo.seconds(self.score.end_q)
        return np.maximum(np.diff(self.score.onsets.at_s, append=end_s), 1e-6)

    @cached_property
    def release_onset(self) -> Ints:
        """For each note, the last onset before it ends."""
        onsets = self.score.onsets
        before_end = last_at_or_before(onsets.at_q, self.score.notes.end_q - SHORTEST_NOTE_Q)
        return np.maximum(before_end, onsets.of_note)

    @cached_property
    def phrase_marks(self) -> tuple[Bools, Floats]:
        """[onset, level]: where phrases start, and the confidence that one ends. Not on drums."""
        phrases, onsets = self.analysis.phrases, self.score.onsets
        held = np.logical_or.reduceat(self.pitched, onsets.first_note)
        held = np.flatnonzero(held | ~held.any())
        first = held.take(np.searchsorted(held, phrases.first_onset), mode="clip")
        last = held[last_at_or_before(held, phrases.last_onset)]
        starts = np.zeros((len(onsets), PHRASE_LEVELS), np.bool_)
        ends = np.zeros(starts.shape)
        starts[first, phrases.level - SECTION] = True
        ends[last, phrases.level - SECTION] = np.maximum(phrases.confidence, 1e-6)
        return starts, ends

    @cached_property
    def line_ends(self) -> Floats:
        """0 to 1 for each onset. A breath is taken or not, so fair confidence counts in full."""
        return np.interp(self.phrase_marks[1][:, PHRASE - SECTION], (0.3, 0.6), (0, 1))

    @property
    def breaths(self) -> Floats:
        """The line ends after which the music goes on."""
        return np.append(self.line_ends[:-1], 0.0)

    @cached_property
    def new_chord(self) -> Bools:
        """For each onset."""
        harmony = self.analysis.harmony
        chord = (3 * harmony.chord_root + harmony.chord_quality)[self.score.onsets.first_note]
        return np.not_equal(np.diff(chord, prepend=-9), 0)

    @cached_property
    def new_bar(self) -> Bools:
        """For each onset: it is the first in its bar."""
        bar = self.score.meters.locate(self.score.onsets.at_q).bar
        return np.not_equal(np.diff(bar, prepend=-1), 0)

    def by_onset(self, values: Floats | Bools) -> Floats:
        """The mean over each onset's pitched notes, or 0 where it has none."""
        of_note = self.score.onsets.of_note
        count = np.maximum(np.bincount(of_note, self.pitched), 1)
        return np.bincount(of_note, values * self.pitched) / count

    def centred(self, values: Floats) -> Floats:
        """Less their mean over the pitched notes."""
        return values - float(values[self.pitched].mean())

    def marked(self, mark: Mark) -> Bools:
        marks = self.score.marks
        return np.zeros(len(self.score.notes), np.bool_) if marks is None else marks.has(mark)

    @cached_property
    def _voices(self) -> tuple[Line, Ints]:
        score, onsets = self.score, self.score.onsets
        unpitched = -1 - 2 * score.part - score.is_drum  # a voice for each kit or set of switches
        voice = np.where(self.pitched, self.analysis.voices.voice, unpitched)
        order = np.lexsort((score.notes.pitch + 128 * onsets.of_note, voice))
        ends_voice = np.append(np.diff(voice[order]) != 0, True)
        is_top = ends_voice | np.append(np.diff(onsets.of_note[order]) != 0, True)
        top, ends_voice = order[is_top], ends_voice[is_top]

        start_q, end_q = onsets.at_q[onsets.of_note[top]], self._written_end_q()[top]
        next_q = np.where(ends_voice, end_q, np.roll(start_q, -1))
        rests = _is_rest(next_q - end_q, end_q - start_q) & self.pitched[top]
        row = np.repeat(np.arange(len(top)), 1 + rests)
        is_note = np.diff(row, prepend=-1) > 0
        onset_q = np.where(is_note, start_q[row], end_q[row])
        until_q = np.where(is_note & rests[row], end_q[row], next_q[row])

        event = np.empty(len(order), np.int64)
        event[order] = np.flatnonzero(is_note)[np.cumsum(is_top) - is_top]
        numbered = (np.cumsum(ends_voice) - ends_voice)[row]
        return self._line(top[row], is_note, numbered, onset_q, until_q), event

    def _written_end_q(self) -> Floats:
        """Where each note ends, with the small gap before a following onset closed."""
        notes, marks, at_q = self.score.notes, self.score.marks, self.score.onsets.at_q
        end_q = notes.end_q
        if marks is not None:  # a staccato note is followed by no rest
            written_end_q = marks.written_onset_q + marks.written_duration_q
            end_q = np.where(marks.has(Mark.STACCATO | Mark.STACCATISSIMO), written_end_q, end_q)
        end_q = np.maximum(end_q, notes.onset_q + SHORTEST_NOTE_Q)
        next_q = np.append(at_q, np.inf)[np.searchsorted(at_q, end_q - 1e-6)]
        closed_q: Floats = np.where(_is_rest(next_q - end_q, end_q - notes.onset_q), end_q, next_q)
        return closed_q

    def _line(
        self, note: Ints, is_note: Bools, voice: Ints, onset_q: Floats, until_q: Floats
    ) -> Line:
        """A rest keeps the harmony and the role of the note before it."""
        score, harmony, roles = self.score, self.analysis.harmony, self.analysis.voices
        onset = score.onsets.of_note[note]
        written_ms = lengths_ms(
            1000 * (score.tempo.seconds(until_q) - score.tempo.seconds(onset_q))
        )
        starts, ends = self.phrase_marks
        nothing = np.zeros(len(note))
        return Line(
            tempo=score.tempo,
            meters=score.meters,
            seed=self.seed,
            voice=voice,
            onset_q=onset_q,
            written_ms=written_ms,
            pitch=np.where(is_note, score.notes.pitch[note], REST),
            tonic=harmony.key[note] % 12,
            chord_root=harmony.chord_root[note],
            chord_quality=harmony.chord_quality[note],
            new_chord=self.new_chord[onset] & is_note,
            phrase_starts=starts.take(onset, axis=0) & is_note[:, None],
            phrase_ends=ends.take(onset, axis=0) * is_note[:, None],
            slurred=self.marked(Mark.SLURRED)[note] & is_note,
            staccato=self.marked(Mark.STACCATO | Mark.STACCATISSIMO)[note] & is_note,
            is_melody=roles.is_melody[note],
            is_bass=roles.is_bass[note] & ~roles.is_melody[note],
            ioi_ms=written_ms,
            level_db=nothing,
            off_ms=nothing,
            cents=nothing,
        )


def _is_rest(gap_q: Floats, note_q: Floats) -> Bools:
    return (gap_q >= SHORTEST_REST_Q) & (gap_q >= SHORTEST_REST_SHARE * note_q)

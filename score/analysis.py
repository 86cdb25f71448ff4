"""What the listeners hear in a score. Arrays have a row for each note unless they say otherwise."""

from dataclasses import dataclass

from .arrays import Bools, Floats, Ints

MAJOR, MINOR, DIMINISHED = range(3)  # chord qualities
SECTION, PHRASE, SUBPHRASE, MOTIF = 4, 5, 6, 7  # phrase levels, numbered as in the KTH rules


@dataclass(frozen=True, eq=False)
class Harmony:
    """Drum notes carry the values in force."""

    key: Ints  # 0-11 major and 12-23 minor, from C
    confidence: Floats
    key_probabilities: Floats  # [note, 24]
    chord_root: Ints
    chord_quality: Ints


@dataclass(frozen=True, eq=False)
class Expectation:
    """MUSACT's chord expectation."""

    chords: Floats  # [note, 24]: major then minor triads, as expected after this note
    surprise: Floats  # 0 to 1: how little this note's harmony was expected


@dataclass(frozen=True, eq=False)
class Voices:
    voice: Ints  # from 0, highest first; -1 for drums
    next_note: Ints  # the next note of the same voice, or -1
    is_melody: Bools  # at most one note at an onset
    is_bass: Bools


@dataclass(frozen=True, eq=False)
class Phrases:
    """A row for each phrase, by level and then by time. A level's phrases nest in those above."""

    level: Ints
    first_onset: Ints  # indexes into `Score.onsets`
    last_onset: Ints
    confidence: Floats  # that a phrase of this level ends here


@dataclass(frozen=True, eq=False)
class Repeats:
    source: Ints  # the earlier note that this one repeats, in a repeated passage, or -1
    times_heard: Ints  # 0 in new material, 1 the second time through, and so on


@dataclass(frozen=True, eq=False)
class Attention:
    saliency: Floats  # 0 to 1
    next_pitch: Ints  # expected next in this voice
    surprise_bits: Floats
    attended: Bools  # the note is in the voice that holds the attention


@dataclass(frozen=True, eq=False)
class Analysis:
    harmony: Harmony
    voices: Voices
    phrases: Phrases
    repeats: Repeats
    on_grid: bool  # the file's beats describe the music; a free recording's do not
    # Worked out only where something reads them:
    expectation: Expectation | None = None
    attention: Attention | None = None

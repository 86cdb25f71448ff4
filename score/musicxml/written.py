"""A score as it stands on the page, before repeats are written out."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

TICKS_PER_QUARTER = 960
TICK_Q = 1 / TICKS_PER_QUARTER


class Kind(Enum):
    """What a sign does, and the meaning of its value."""

    DYNAMIC = auto()  # steps from mp
    SFORZANDO = auto()
    HAIRPIN = auto()  # 1 opens a crescendo, -1 a diminuendo, and 0 closes either
    DYNAMIC_WORD = auto()  # 1 for "cresc." and -1 for "dim.", which do not say where they end
    TEMPO = auto()  # quarters a minute
    TEMPO_WORD = auto()  # beats a minute, which yields to a number at the same place
    TEMPO_STEP = auto()  # a factor, as for "meno mosso"
    TEMPO_RAMP = auto()  # 1 for "accel." and -1 for "rit."
    A_TEMPO = auto()
    TEMPO_PRIMO = auto()
    FERMATA = auto()  # the length in quarters of the note or rest under it
    PEDAL = auto()  # the controller, negative to release it
    CHORD = auto()  # 12 times the quality plus the root, or -1 for no chord
    # These have a MIDI message:
    KEY = auto()
    MARKER = auto()
    LYRIC = auto()  # the verse


class Sign(NamedTuple):
    at_q: float
    kind: Kind
    value: float = 0.0
    message: bytes = b""


class Ornament(NamedTuple):
    name: str  # MusicXML's
    upper: int = 0  # the neighbours, in semitones from the note
    lower: int = 0
    strokes: int = 0  # of a tremolo


@dataclass(slots=True)
class Note:
    id: str
    at_q: float  # in its bar, and in the piece once repeats are written out
    length_q: float  # 0 for a grace note
    pitch: int
    staff: int
    voice: int
    in_chord: bool = False  # it shares the stem of the note before
    flags: int = 0  # of `Mark`
    velocity: int = 0  # where the note states its own
    tied: bool = False  # to the next of its pitch
    ends_tie: bool = False
    is_drum: bool = False
    is_cue: bool = False
    is_hidden: bool = False
    leans_q: float = 0.0  # a grace note that is played on the beat asks for this long
    rolls_down: bool = False
    ornament: Ornament | None = None
    slurs: tuple[tuple[str, bool], ...] = ()  # (number, whether it starts here)
    # As played:
    onset_q: float = 0.0
    end_q: float = 0.0


@dataclass(slots=True)
class Bar:
    """What all parts share in a measure."""

    length_q: float = 0.0  # of the fullest part
    meter: tuple[int, int] | None = None
    starts_repeat: bool = False
    times: int = 0  # a repeat sign at its end asks for this many times through
    ending: frozenset[int] = frozenset()  # the numbers of an ending that starts here
    closes_ending: bool = False
    closes_section: bool = False
    # By MusicXML's names: segno, coda, dacapo, dalsegno, tocoda and fine, each with its label
    jumps: dict[str, str] = field(default_factory=dict)


class Measure(NamedTuple):
    """One part's share of a bar."""

    notes: list[Note]
    signs: list[Sign]

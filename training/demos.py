"""Write the demo pieces: `python -m agogic.training.demos`.

They are our own encodings of public-domain music, flat as a sequencer holds it, and not editions.
A note is its name and octave; `+` joins a chord; `r` rests; `:N` gives the length in sixteenths,
which holds until the next one; `|` is a bar line, and is checked.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..assets import DEMO_PIECES
from ..score.events import PROGRAM, TRACK_NAME, Events, text_event, time_signature
from ..score.files import save
from ..score.notes import Notes
from ..score.performance import Performance
from ..score.score import Score
from ..score.tempo import TempoMap


class Demo(NamedTuple):
    meter: tuple[int, int]
    quarters_per_minute: float
    right_hand: str
    left_hand: str


MINUET_RISE = """D5:4 G4:2 A4 B4 C5 | D5:4 G4 G4 | E5 C5:2 D5 E5 F#5 | G5:4 G4 G4 |
    C5 D5:2 C5 B4 A4 | B4:4 C5:2 B4 A4 G4 |"""
MINUET_RIGHT = f"""{MINUET_RISE} F#4:4 G4:2 A4 B4 G4 | A4:12 |
    {MINUET_RISE} A4:4 B4:2 A4 G4 F#4 | G4:12 |
    B5:4 G5:2 A5 B5 G5 | A5:4 D5:2 E5 F#5 D5 | G5:4 E5:2 F#5 G5 D5 | C#5:4 B4:2 C#5 A4:4 |
    A4:2 B4 C#5 D5 E5 F#5 | G5:4 F#5 E5 | F#5 A4 C#5 | D5:12 |
    D5:4 G4:2 F#4 G4:4 | E5 G4:2 F#4 G4:4 | D5 C5 B4 | A4:2 G4 F#4 G4 A4:4 |
    D4:2 E4 F#4 G4 A4 B4 | C5:4 B4 A4 | B4:2 D5 G4:4 F#4 | B3+D4+G4:12 |"""
MINUET_LEFT = """G3+B3+D4:8 A3:4 | B3:12 | C4 | B3 | A3 | G3 | D4:4 B3 G3 | D4 D3:2 C4 B3 A3 |
    B3:8 A3:4 | G3 B3 G3 | C4:12 | B3:4 C4:2 B3 A3 G3 | A3:8 F#3:4 | G3:8 B3:4 |
    C4 D4 D3 | G3:8 G2:4 |
    G3:12 | F#3 | E3:4 G3 E3 | A3:8 A2:4 | A3:12 | B3:4 D4 C#4 | D4 F#3 A3 | D4 D3 C4 |
    B3 D4 B3 | C4 E4 C4 | B3 A3 G3 | D4:8 r:4 | D3:8 F#3:4 | E3 G3 F#3 | G3 B2 D3 | G3 D3 G2 |"""

PRELUDE_CALL = "C#5:3 D5:1 D4+G#4+B4:4 D4+G#4+B4 | D4+G#4+B4:8 D5+F#5:4 |"
PRELUDE_RIGHT = f"""r:8 E4:4 | {PRELUDE_CALL}
    C5+D#5:3 C#5+E5:1 C#5+A5:4 C#5+A5 | C#5+A5:8 E4+C#5:4 |
    C#4+A#4:3 D4+B4:1 F#4+D5:4 F#4+D5 | F#4+D5:8 D4+G#4:4 |
    D4+G#4:3 C#4+A4:1 E4+C#5:4 E4+C#5 | E4+C#5:8 E4:4 | {PRELUDE_CALL}
    C5+D#5:3 C#5+E5:1 C#5+E5+A5+C#6:4 C#5+E5+A5+C#6 | A#4+C#5+E5+A#5+C#6:8 E4+C#5:4 |
    E4+C#5:3 D4+D5:1 A4+D5+F#5:4 A4+D5+F#5 | G#4+D5+F#5:8 D4+G#4:4 |
    D4+B4:3 C#4+A4:1 A4+C#5+A5:4 A4+C#5+A5 | A4+C#5+A5:8 r:4 |"""
PRELUDE_DOMINANT, PRELUDE_TONIC = "E2:4 E3+B3 E3+B3 | E3+B3:8 r:4 |", "A2:4 A3+E4 A3+E4 |"
PRELUDE_LEFT = f"""r:12 | {PRELUDE_DOMINANT} {PRELUDE_TONIC} A3+E4:8 r:4 | {PRELUDE_DOMINANT}
    A1:4 E3+A3 E3+A3 | E3+A3:8 r:4 | {PRELUDE_DOMINANT} {PRELUDE_TONIC} F#3+C#4+E4+F#4:8 r:4 |
    B1:4 F#3+B3+D4 F#3+B3+D4 | E3+B3+D4:8 r:4 | A1:4 E3+A3+E4 E3+A3+E4 | E3+A3+E4:8 r:4 |"""

RAG_CALL = "E4:1 C5:2 E4:1 C5:2 E4:1 C5:6 C5+E5+C6:1 D5+F5+D6 D#5+F#5+D#6"
RAG_ANSWER = "E5+G5+E6:1 C5+E5+C6 D5+F5+D6 E5+G5+E6:2 B4+D5+B5:1 D5+F5+D6:2 C5+E5+C6:6"
RAG_TURN = "E5+G5+E6:1 C5+E5+C6 D5+F5+D6 E5+G5+E6:2 C5+E5+C6:1 D5+F5+D6 C5+E5+C6"
RAG_RIGHT = f"""r:6 D4:1 D#4 | {RAG_CALL} | {RAG_ANSWER} D4:1 D#4 |
    E4:1 C5:2 E4:1 C5:2 E4:1 C5:7 A4+C5+A5:1 G4+C5+G5 |
    F#4+C5+F#5 A4+A5 C5+E5+C6 E5+F#5+E6:2 D5+F#5+D6:1 C5+F#5+C6 A4+F#5+A5 D5+F5+D6:6 D4:1 D#4 |
    {RAG_CALL} | {RAG_ANSWER} C5+E5+C6:1 D5+F5+D6 | {RAG_TURN} | {RAG_TURN} |
    {RAG_ANSWER} r:2 |"""
RAG_OPENING = """C3:2 E3+G3+C4 G2+G3 G3+Bb3+C4 | F2+F3 A3+C4 E2+E3 G3+C4 |"""
RAG_CLOSE = """G2:2 E3+G3+C4 G2 F3+G3+B3 | C3 E3+G3+C4 E3+G3+C4 G3+B3 |"""
RAG_LEFT = f"""r:8 | {RAG_OPENING} {RAG_CLOSE}
    C3:2 E3+G3+C4 G2+G3 G3+Bb3+C4 | F2+F3 A3+C4 E2+E3 Eb2+Eb3 |
    D2+D3 D3+F#3+A3+C4 D3 F#3+A3+C4 | G3+B3 G2+G3 A2+A3 B2+B3 | {RAG_OPENING} {RAG_CLOSE}
    C3+C4:2 G3+C4+E4 Bb2+Bb3 G3+C4+E4 | A2+A3 A3+C4+F4 Ab2+Ab3 Ab3+C4+F4 |
    G2+G3 G3+C4+E4 G2 G3+B3 | C3+G3+C4 G2+G3 C2+C3 r |"""

PIECES = {
    "chopin-prelude": Demo((3, 4), 72, PRELUDE_RIGHT, PRELUDE_LEFT),
    "petzold-minuet": Demo((3, 4), 120, MINUET_RIGHT, MINUET_LEFT),
    "joplin-entertainer": Demo((2, 4), 72, RAG_RIGHT, RAG_LEFT),
}
STEPS = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))


def read_line(line: str, bar_q: float) -> Iterator[tuple[float, float, int]]:
    """Onset, length and pitch of each note."""
    at_q, length_q = 0.0, 1.0
    for word in line.split():
        if word == "|":
            if at_q % bar_q:
                raise ValueError(f"a bar line falls at quarter {at_q}")
            continue
        chord, _, sixteenths = word.partition(":")
        length_q = int(sixteenths) / 4 if sixteenths else length_q
        for letter, sign, octave in re.findall(r"([A-G])([#b]?)(\d)", chord):
            yield (
                at_q,
                length_q,
                12 * (int(octave) + 1) + STEPS[letter] + (sign == "#") - (sign == "b"),
            )
        at_q += length_q


def demo_score(title: str, demo: Demo) -> Score:
    bar_q = 4 * demo.meter[0] / demo.meter[1]
    hands = {"Right hand": demo.right_hand, "Left hand": demo.left_hand}
    events = [(0.0, 0, text_event(TRACK_NAME, title)), (0.0, 0, time_signature(*demo.meter))]
    events += [(0.0, track, text_event(TRACK_NAME, name)) for track, name in enumerate(hands, 1)]
    events.append((0.0, 1, bytes((PROGRAM, 0))))
    rows = [
        (*note, t) for t, line in enumerate(hands.values(), 1) for note in read_line(line, bar_q)
    ]
    onset_q, duration_q, pitch, track = np.array(rows).T
    notes = Notes.of(onset_q, duration_q, pitch, track=track)
    return Score(notes, TempoMap.steady(60 / demo.quarters_per_minute), Events.of(events))


if __name__ == "__main__":
    for title, path in DEMO_PIECES.items():
        save(Performance.as_written(demo_score(title, PIECES[path.stem])), path)

"""A pop song, a string quartet and a hymn, as a sequencer holds them: on the grid and flat."""

from typing import NamedTuple

import mido

from support.tunes import chords

TICKS = 480


class Part(NamedTuple):
    name: str
    channel: int
    program: int | None
    music: str


POP = (
    Part(
        "Lead",
        0,
        65,
        """E4:1 G4:.5 A4 G4:1.5 E4:.5 | D4:1 G4:.5 A4 B4:2 | C5:1 B4:.5 A4 E4:1.5 G4:.5 | A4:3 -:1
        E4:1 G4:.5 A4 G4:1.5 E4:.5 | D4:1 G4:.5 A4 B4:2 | A4:1 C5:.5 D5 E5:1 D5 | C5:3 -:1 """
        * 2,
    ),
    Part(
        "Keys",
        1,
        0,
        """E3+G3+C4:1.5 E3+G3+C4:2.5 | D3+G3+B3:1.5 D3+G3+B3:2.5 | E3+A3+C4:1.5 E3+A3+C4:2.5
        F3+A3+C4:4 | E3+G3+C4:1.5 E3+G3+C4:2.5 | D3+G3+B3:1.5 D3+G3+B3:2.5
        F3+A3+C4:2 F3+G3+B3 | E3+G3+C4:4 """
        * 2,
    ),
    Part("Strings", 2, 48, "G3+C4:4 G3+D4 A3+C4 A3+F4 G3+C4 G3+D4 A3+F4:2 B3+F4 G3+E4:4 " * 2),
    Part(
        "Bass",
        3,
        33,
        """C2:1.5 C2:.5 G2:1 C2 | G1:1.5 G1:.5 D2:1 G1 | A1:1.5 A1:.5 E2:1 A1 | F1:2 A1:1 B1
        C2:1.5 C2:.5 G2:1 C2 | G1:1.5 G1:.5 D2:1 G1 | F1:2 G1 | C2:4 """
        * 2,
    ),
    Part(
        "Drums",
        9,
        None,
        (
            "36+42:.5 42 38+42 42 36+42 36+42 38+42 42 " * 3
            + "36+42:.5 42 38+42 42 38:.25 38 48 48 45 45 43 43 "
        )
        * 4,
    ),
)

QUARTET = (
    Part(
        "Violin I",
        0,
        40,
        """F#5:1.5 G5:.5 A5:1 | B5:.5 A5 G5 F#5 E5:1 | D5:1 G5 F#5 | E5:3
        F#5:1.5 G5:.5 A5:1 | D6:.5 C#6 B5 A5 G5:1 | F#5:1 E5:1.5 C#5:.5 | D5:3 """
        * 2,
    ),
    Part(
        "Violin II",
        1,
        40,
        """A4:.5 D5 A4 F#4 A4 D5 | D5:1 B4 C#5 | A4:.5 F#4 B4 G4 A4 D5 | C#5:1 B4 A4
        A4:.5 D5 A4 F#4 A4 C5 | B4:1 D5 E5 | D5:.5 A4 B4 G4 A4 G4 | F#4:3 """
        * 2,
    ),
    Part(
        "Viola",
        2,
        41,
        """F#4:1 D4:2 | G4:2 E4:1 | F#4:1 D4:2 | E4:1 G#4 E4
        D4:2 F#4:1 | G4:2 B4:1 | A4:1 G4 E4 | A3:3 """
        * 2,
    ),
    Part(
        "Cello",
        3,
        42,
        "D3:2 F#3:1 | G3:2 A3:1 | D3:1 B2 D3 | A2:1 E3 C#3 | D3:3 | G2:2 E3:1 | A2:1 G2 A2 | D2:3 "
        * 2,
    ),
)

# The Old Hundredth (Genevan Psalter, 1551), in a setting of our own
HYMN = (
    Part(
        "Soprano",
        0,
        52,
        """G4:2 G4:1 F#4 E4 D4 G4:2 A4 B4 | B4:2 B4:1 B4 A4 G4 C5:2 B4 A4
        G4:2 A4:1 B4 A4 G4 E4:2 F#4 G4 | D5:2 B4:1 G4 A4 C5 B4:2 A4 G4""",
    ),
    Part(
        "Alto",
        1,
        52,
        """D4:2 D4:1 D4 B3 B3 B3:2 D4 D4 | D4:2 D4:1 G4 F#4 E4 G4:2 G4 F#4
        E4:2 F#4:1 G4 F#4 D4 C4:2 D4 D4 | G4:2 G4:1 E4 F#4 A4 G4:2 F#4 D4""",
    ),
    Part(
        "Tenor",
        2,
        52,
        """B3:2 B3:1 A3 G3 F#3 G3:2 F#3 G3 | G3:2 B3:1 D4 D4 B3 E4:2 D4 D4
        B3:2 D4:1 D4 D4 B3 G3:2 A3 B3 | B3:2 D4:1 B3 D4 E4 D4:2 C4 B3""",
    ),
    Part(
        "Bass",
        3,
        52,
        """G2:2 G3:1 D3 E3 B2 E3:2 D3 G2 | G2:2 G3:1 G3 D3 E3 C3:2 G3 D3
        E3:2 D3:1 G3 D3 G2 C3:2 A2 G2 | G3:2 G3:1 E3 D3 A2 B2:2 D3 G2""",
    ),
)
HYMN_LINE_ENDS_Q = (12, 24, 36)


def write(path, parts, bpm=96, beats=4):
    conductor = [
        mido.MetaMessage("time_signature", numerator=beats),
        mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(bpm)),
    ]
    tracks = [mido.MidiTrack(conductor), *map(_track, parts)]
    mido.MidiFile(ticks_per_beat=TICKS, tracks=tracks).save(path)
    return path


def _track(part):
    track = mido.MidiTrack([mido.MetaMessage("track_name", name=part.name)])
    if part.program is not None:
        track.append(mido.Message("program_change", channel=part.channel, program=part.program))
    wait = 0
    for pitches, length_q in chords(part.music):
        for kind, then in ("note_on", round(TICKS * length_q)), ("note_off", 0):
            for pitch in pitches:
                track.append(mido.Message(kind, channel=part.channel, note=pitch, time=wait))
                wait = 0
            wait += then
    return track

"""Music whose analysis is beyond dispute."""

from dataclasses import replace

from support.tunes import tune

ODE = (
    "E5:1 E5 F5 G5 | G5 F5 E5 D5 | C5 C5 D5 E5 | E5:1.5 D5:.5 D5:2 | "
    "E5:1 E5 F5 G5 | G5 F5 E5 D5 | C5 C5 D5 E5 | D5:1.5 C5:.5 C5:2 "
)
ODE_CHORDS = "C3+E3+G3:4 B2+D3+G3 C3+E3+G3 G2+B2+D3 C3+E3+G3 B2+D3+G3 C3+E3+G3 G2+B2+F3:2 C3+E3+G3 "
CADENCE = "C3+G3+E4+C5:2 F2+A3+F4+C5 G2+G3+D4+B4 C3+G3+E4+C5 "
MINOR_CADENCE = "D3+A3+F4+D5:2 G2+Bb3+G4+D5 A2+A3+E4+C#5 D3+A3+F4+D5 "
E_MAJOR_CADENCE = "E3+B3+G#4+E5:2 A2+C#4+A4+E5 B2+B3+F#4+D#5 E3+B3+G#4+E5 "
C_MAJOR, E_MAJOR, D_MINOR = 0, 4, 14


def ode():
    return tune(ODE, ODE_CHORDS)


def transposed(score, semitones):
    return replace(score, notes=replace(score.notes, pitch=score.notes.pitch + semitones))

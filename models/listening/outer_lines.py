"""Melody and bass: the outer lines, less the accompaniment that shows through their rests."""

import re

import numpy as np

from ...score.arrays import Bools, Floats, kernel
from ...score.score import Score

LEAP = 9.0  # semitones inwards that a line takes for granted; beyond it, a note may be another's
FADE_SEMITONES_A_SECOND = 4.0  # how fast a resting line loses its claim
RETURN_S = 2.0  # a line that is back in its register this soon was only resting
LEGATO_SHARE = 0.3  # an overlap of less than this share of a note's length is only legato
RUNG_OUT_S = 4.0  # a note held longer than this is a drone, and hides no line

# In an arrangement the tune need not be on top. These count as semitones of height.
NAMED, CHORDAL = 36.0, 12.0
MELODY_NAME = re.compile(r"\b(melod\w*|lead|vocals?|vox|tune)\b", re.IGNORECASE)
BACKING_NAME = re.compile(r"\b(back\w*|counter\w*|harmony|pads?|arp\w*|chords?)\b", re.IGNORECASE)
BASS_PROGRAMS, PAD_PROGRAMS = range(32, 40), range(88, 96)
CHORDAL_NOTES_AN_ONSET = 2.5


def find_outer_lines(score: Score) -> tuple[Bools, Bools]:
    """Which notes are melody and which bass. A line that plays alone is the melody."""
    for_melody, for_bass = _leanings(score)
    pitch = score.notes.pitch
    is_melody = _outer_line(score, pitch + for_melody[score.part])
    is_bass = _outer_line(score, for_bass[score.part] - pitch)
    on_a_bass = for_bass[score.part] > 0
    is_melody &= ~on_a_bass
    return is_melody, is_bass & ~is_melody


def _leanings(score: Score) -> tuple[Floats, Floats]:
    """How much each part is favoured as the melody, and as the bass."""
    parts = score.parts
    for_melody, for_bass = np.zeros((2, len(parts)))
    if len(parts) < 2:
        return for_melody, for_bass
    if len({part.program for part in parts}) > 1:  # a pianist's right hand may be all chords
        struck = np.unique(score.onsets.of_note * len(parts) + score.part) % len(parts)
        thickness = np.bincount(score.part) / np.bincount(struck)
        for_melody -= CHORDAL * (thickness > CHORDAL_NOTES_AN_ONSET)
    for i, part in enumerate(parts):
        if BACKING_NAME.search(part.name) or part.program in PAD_PROGRAMS:
            for_melody[i] -= CHORDAL
        elif MELODY_NAME.search(part.name):
            for_melody[i] = NAMED
        elif part.program in BASS_PROGRAMS:
            for_bass[i] = NAMED
    return for_melody, for_bass


def _outer_line(score: Score, height: Floats) -> Bools:
    onsets = score.onsets
    highest = np.maximum.reduceat(height, onsets.first_note)
    top = np.maximum.reduceat(
        np.where(height == highest[onsets.of_note], np.arange(len(height)), 0), onsets.first_note
    )
    carries = np.zeros(len(onsets), np.bool_)
    _follow(highest, onsets.at_s, np.minimum(score.duration_s[top], RUNG_OUT_S), carries)
    in_line = np.zeros(len(height), np.bool_)
    in_line[top[carries]] = True
    return in_line


@kernel
def _follow(height: Floats, at_s: Floats, length_s: Floats, carries: Bools) -> None:
    last = 0
    carries[0] = True
    for i in range(1, len(height)):
        inside = height[last] - height[i]
        rest_s = at_s[i] - at_s[last] - length_s[last]
        if inside > 0 and -rest_s > LEGATO_SHARE * min(length_s[last], 2 * length_s[i]):
            continue  # under a held note
        if inside > LEAP:
            # Where the line soon comes back, or has only just stopped, this is another's note.
            back = i + 1
            while back < min(len(height) - 1, i + 32) and height[last] - height[back] > LEAP:
                back += 1
            returns = back < len(height) and height[last] - height[back] <= LEAP
            resting = returns and at_s[back] - at_s[i] < RETURN_S
            if (resting and inside > 12) or inside > 2 * LEAP + FADE_SEMITONES_A_SECOND * rest_s:
                continue
        carries[i] = True
        last = i

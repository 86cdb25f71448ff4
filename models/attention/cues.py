"""What the long-term model is told about each pitch that could come next, and about the moment.

Everything is measured from the candidate or from the last note, so no key is favoured.
"""

import math

import numpy as np

from ...score.arrays import Floats, fast_kernel
from .parallels import PARALLELS, PAST, draw_parallels
from .patterns import BY_PITCH, BY_STEP, TABLES, choice_of
from .state import CHOICES, DURATION, ELAPSED, PITCH, REACH, STEPS, VOICES, Record, Records

RECENT = 4  # notes
SCALE_KEPT, RANGE_KEPT, TURN_KEPT = 0.99, 0.98, 0.75  # from one note to the next
HARMONY_HALF_LIFE_S = 0.6

# Where each group of cues starts. For a candidate:
VOTES = PARALLELS
SCALE = VOTES + 2 * TABLES
HARMONY = SCALE + 12
OWN = HARMONY + 12
CANDIDATE_CUES = OWN + 12 + RECENT
# For the moment:
LAST_STEPS = PARALLELS
GAPS = LAST_STEPS + (RECENT - 1) * CHOICES
CERTAINTIES = GAPS + 2 * RECENT
PLACE = CERTAINTIES + 2 * TABLES
MOMENT_CUES = PLACE + 6

LINE = np.dtype(
    [
        ("range", "f4", 128 + 2 * REACH),  # how often each pitch has come, with a margin
        ("turn", "f4", 128 + 2 * REACH),  # the same, over the last few notes
        ("rests", "f4", 128 + 2 * REACH),  # the same, of the notes that were dwelt on
        ("steps", "f4", CHOICES),
        ("pitches", "i4", RECENT + 1),  # newest first
        ("gaps", "f4", RECENT + 1),
        ("first_pitch", "i4"),
        ("since_rest", "f4"),
        ("count", "f4"),
        ("past", PAST),
    ],
    align=True,
)
TONES = np.dtype(  # of all voices together
    [
        ("scale", "f4", 12),
        ("harmony", "f4", 12),
        ("follows", "f4", (12, CHOICES)),
        ("last_s", "f8"),
    ],
    align=True,
)


class Cues:
    def __init__(self) -> None:
        self._lines = np.zeros(VOICES, LINE)
        self._tones = np.zeros(1, TONES)

    def after(self, notes: Records, ballots: Records) -> tuple[Floats, Floats]:
        """[note, choice, candidate cue] and [note, moment cue]."""
        candidates = np.zeros((len(notes), CHOICES, CANDIDATE_CUES), np.float32)
        moments = np.zeros((len(notes), MOMENT_CUES), np.float32)
        _describe(notes, ballots, self._lines, self._tones, candidates, moments)
        return candidates, moments


@fast_kernel
def _describe(
    notes: Records,
    ballots: Records,
    lines: Records,
    all_tones: Records,
    candidates: Floats,
    moments: Floats,
) -> None:
    tones = all_tones[0]
    for i in range(len(notes)):
        note, votes, cues, moment = notes[i], ballots[i]["votes"], candidates[i], moments[i]
        line, pitch = lines[note["voice"]], note["pitch"]
        _remember(note, line, tones)
        draw_parallels(note, line["past"], cues, moment)
        pitches, gaps = line["pitches"], line["gaps"]

        for t in range(TABLES):
            for c in range(CHOICES):
                cues[c, VOTES + t] = votes[BY_STEP, t, c]
                cues[c, VOTES + TABLES + t] = votes[BY_PITCH, t, c]
            moment[CERTAINTIES + t] = math.exp(20 * (ballots[i]["certainty"][t] - 1))
            moment[CERTAINTIES + TABLES + t] = 2 * ballots[i]["gap"][t]

        scale_size = harmony_size = 1.0
        for tone in range(12):
            scale_size += tones["scale"][tone]
            harmony_size += tones["harmony"][tone]
        below = 0.0
        for place in range(pitch):
            below += line["range"][place]
        size = line["count"] + 1
        for c in range(STEPS):
            step, place = c - REACH, pitch + c
            for above in range(12):
                tone = (place + above) % 12
                cues[c, SCALE + above] = math.sqrt(4 * tones["scale"][tone] / scale_size)
                cues[c, HARMONY + above] = 2 * tones["harmony"][tone] / harmony_size
            # Where the candidate lies in the voice's range
            cues[c, OWN] = math.sqrt(4 * line["range"][place] / size)
            cues[c, OWN + 1] = line["turn"][place]
            cues[c, OWN + 2] = math.sqrt(4 * line["rests"][place] / size)
            cues[c, OWN + 3] = (2 * below + line["range"][place] - line["count"]) / size
            below += line["range"][place]
            cues[c, OWN + 4] = (note["relative"][PITCH] * note["range"] + step) / 12
            # How usual the step is, in this voice and from this tone
            cues[c, OWN + 5] = math.sqrt(line["steps"][c] / size)
            cues[c, OWN + 6] = math.sqrt(tones["follows"][pitch % 12, c]) / 2
            # Most tunes start on the tonic or a fourth below it.
            cues[c, OWN + 7] = (pitch + step - line["first_pitch"]) % 12 == 0
            cues[c, OWN + 8] = (pitch + step - line["first_pitch"]) % 12 == 5
            cues[c, OWN + 9] = pitch + step == line["first_pitch"]
            # A sequence moves a pattern along the scale, which can alter a step by a semitone.
            for near in range(max(c - 1, 0), min(c + 2, STEPS)):
                cues[c, OWN + 10] += votes[BY_STEP, 1, near]
                cues[c, OWN + 11] += votes[BY_STEP, 3, near]
            for back in range(RECENT):
                cues[c, OWN + 12 + back] = pitch + step == pitches[back + 1]

        for back in range(RECENT):
            if back < min(RECENT - 1, line["count"] - 1):
                moment[
                    LAST_STEPS + back * CHOICES + choice_of(pitches[back] - pitches[back + 1])
                ] = 1
            moment[GAPS + back] = 2 * gaps[back]
            moment[GAPS + RECENT + back] = 2 * abs(gaps[back] - gaps[back + 1])
        moment[PLACE] = 1 / line["count"]
        moment[PLACE + 1] = line["count"] / 25
        moment[PLACE + 2] = min(line["since_rest"], 16) / 8
        moment[PLACE + 3] = line["since_rest"] == 0
        moment[PLACE + 4] = note["relative"][ELAPSED]
        moment[PLACE + 5] = note["saliency"]


@fast_kernel
def _remember(note: Record, line: Record, tones: Record) -> None:
    pitch, pitches, gaps = note["pitch"], line["pitches"], line["gaps"]
    gap = note["relative"][DURATION]
    for back in range(RECENT, 0, -1):
        pitches[back] = pitch if note["is_first"] else pitches[back - 1]
        gaps[back] = gaps[back - 1]
    pitches[0], gaps[0] = pitch, gap
    line["since_rest"] = 0 if gap > 0.35 else line["since_rest"] + 1
    line["count"] = RANGE_KEPT * line["count"] + 1

    # The tiny addend keeps fading values clear of the denormal numbers, which are slow.
    for place in range(len(line["range"])):
        line["range"][place] = RANGE_KEPT * line["range"][place] + 1e-20
        line["rests"][place] = RANGE_KEPT * line["rests"][place] + 1e-20
        line["turn"][place] = TURN_KEPT * line["turn"][place] + 1e-20
    line["range"][pitch + REACH] += 1
    line["turn"][pitch + REACH] += 0.5
    line["rests"][pitches[1] + REACH] += 3 * max(gap, 0)
    kept = 0.5 ** (max(note["time_s"] - tones["last_s"], 0) / HARMONY_HALF_LIFE_S)
    for tone in range(12):
        tones["scale"][tone] = SCALE_KEPT * tones["scale"][tone] + 1e-20
        tones["harmony"][tone] = kept * tones["harmony"][tone] + 1e-20
    tones["scale"][pitch % 12] += 1
    tones["harmony"][pitch % 12] += 1
    tones["last_s"] = note["time_s"]

    if note["is_first"]:
        line["first_pitch"] = pitch
        return
    follows = tones["follows"][pitches[1] % 12]
    for c in range(CHOICES):
        line["steps"][c] = RANGE_KEPT * line["steps"][c] + 1e-20
        follows[c] = 0.9 * follows[c] + 1e-20
    line["steps"][choice_of(note["step"])] += 1
    follows[choice_of(note["step"])] += 1

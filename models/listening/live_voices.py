"""Voices, melody and bass with no knowledge of the next note, even in the same chord."""

from dataclasses import dataclass
from typing import NamedTuple

from .outer_lines import FADE_SEMITONES_A_SECOND, LEAP

MAX_VOICES = 16
# Costs, in semitones of leap:
NEW_VOICE = 14.0
HELD = 8.0  # a legato player lets go just after the next note, so a held voice may still step on
A_SECOND_OF_REST, LONGEST_REST_S = 2.0, 2.0
PASSED_OVER = 7.0  # for each lower voice that has just come free, as chords arrive from the bottom
SAME_CHORD_S = 0.04
LEGATO_STEP = 4  # the widest step that takes over a line whose last note is still held


class Voiced(NamedTuple):
    voice: int  # below MAX_VOICES, numbered as they appear
    is_melody: bool
    is_bass: bool


@dataclass(slots=True)
class _Last:
    """The latest note of a voice or a line."""

    pitch: int
    channel: int
    struck_s: float
    released_s: float | None = None

    def just_ended(self, time_s: float) -> bool:
        return self.released_s is not None and time_s - self.released_s < SAME_CHORD_S


class VoiceTracker:
    def __init__(self) -> None:
        self._voices: list[_Last] = []
        self._melody: _Last | None = None
        self._bass: _Last | None = None

    def note_on(self, time_s: float, pitch: int, channel: int = 0) -> Voiced:
        note = _Last(pitch, channel, time_s)
        freed = [v.pitch for v in self._voices if v.channel == channel and v.just_ended(time_s)]
        costs = [_cost(last, note, freed) for last in self._voices]
        if len(costs) < MAX_VOICES and min(costs, default=NEW_VOICE) >= NEW_VOICE:
            voice = len(costs)
            self._voices.append(note)
        else:
            voice = costs.index(min(costs))
            self._voices[voice] = note

        is_melody, is_bass = _carries(self._melody, note, 1), _carries(self._bass, note, -1)
        if is_melody:
            self._melody = note
        if is_bass:
            self._bass = note
        return Voiced(voice, is_melody, is_bass and not is_melody)

    def note_off(self, time_s: float, pitch: int, channel: int = 0) -> None:
        for last in (*self._voices, self._melody, self._bass):
            if last and last.released_s is None and (last.pitch, last.channel) == (pitch, channel):
                last.released_s = time_s


def _cost(last: _Last, note: _Last, freed: list[int]) -> float:
    since_s = note.struck_s - last.struck_s
    if last.channel != note.channel or since_s < SAME_CHORD_S:
        return 2 * NEW_VOICE + 1 / (
            1 + abs(since_s)
        )  # with no voice to spare, the oldest gives way
    leap = abs(note.pitch - last.pitch) + PASSED_OVER * sum(pitch < last.pitch for pitch in freed)
    if last.released_s is None:
        return leap + HELD
    return leap + A_SECOND_OF_REST * min(note.struck_s - last.released_s, LONGEST_REST_S)


def _carries(last: _Last | None, note: _Last, outwards: int) -> bool:
    """Whether the note carries on the top line (`outwards` 1) or the bottom one (-1)."""
    if last is None:
        return True
    inside = outwards * (last.pitch - note.pitch)
    if note.struck_s - last.struck_s < SAME_CHORD_S:
        return inside < 0
    if last.released_s is None:
        return inside <= LEGATO_STEP
    return inside <= LEAP + FADE_SEMITONES_A_SECOND * (note.struck_s - last.released_s)

"""Pattern tables: short runs of notes, matched relative to the window, which vote on the next."""

import math

import numpy as np

from ...score.arrays import Floats, fast_kernel
from .state import CHOICES, DURATION, FIELDS, LEAP, PITCH_CHANGE, REACH, VOICES, Record, Records

# The notes in a pattern, with the one that it predicts. All voices share the tables. The last
# table runs across voices: two notes of another voice, then one of this voice and its next.
LENGTHS = np.array([2, 3, 4, 6, 9, 4])
TABLES, ACROSS, LONGEST = len(LENGTHS), len(LENGTHS) - 1, int(LENGTHS.max())
CAPACITY = 96  # patterns in a table; the one that has gone unmatched the longest makes room
SHORT = 4  # longer patterns are recorded only from the attended voice

FIELD_WEIGHT = np.array([2, 0.5, 1, 4, 0.5, 1, 0.5], np.float32) / np.float32(9.5)
SAME = 0.97  # the certainty from which a run is an instance of a stored pattern
DOUBT = 0.025  # a vote falls by a factor of e for this much less certainty
BY_STEP, BY_PITCH = range(2)  # a pattern votes for its step, scaled to the window, and its pitch

# The last axis is the pattern, so that all of a table is matched at once.
TABLE = np.dtype(
    [
        ("elements", "f4", (LONGEST, FIELDS, CAPACITY)),
        ("pitch", "i4", CAPACITY),  # the last element's, when last heard
        ("certainty", "f4", CAPACITY),  # the mean over its matches
        ("count", "f4", CAPACITY),
        ("used", "i8", CAPACITY),
        ("clock", "i8"),
        ("size", "i8"),
        # For each voice, the run that awaits its last note, and its distance from each pattern.
        ("run", "f4", (VOICES, LONGEST, FIELDS)),
        ("run_weight", "f4", VOICES),
        ("distance", "f4", (VOICES, CAPACITY)),
    ],
    align=True,
)
TRAIL = np.dtype(  # a voice's latest notes, newest first
    [("vectors", "f4", (LONGEST, FIELDS)), ("weight", "f4", LONGEST), ("last_s", "f8")], align=True
)
BALLOT = np.dtype(  # what the tables say after a note, of the next and of the gap before it
    [("votes", "f4", (2, TABLES, CHOICES)), ("certainty", "f4", TABLES), ("gap", "f4", TABLES)]
)


class PatternTables:
    def __init__(self) -> None:
        self._tables = np.zeros(TABLES, TABLE)
        self._trails = np.zeros(VOICES, TRAIL)

    def learn_and_vote(self, notes: Records) -> Records:
        """A ballot for each note, on the next note of its voice."""
        ballots = np.zeros(len(notes), BALLOT)
        _learn_and_vote(notes, self._tables, self._trails, ballots)
        return ballots


def weighted_vote(ballots: Records) -> Floats:
    """MOOD's own prediction [note, choice]: longer and more certain patterns count for more.

    The paper averages its predictions, but the mean of two likely pitches is often an unlikely one.
    """
    weight = LENGTHS * np.exp((ballots["certainty"] - 1) / (2 * DOUBT))
    votes = np.einsum("nt,nktc->nc", weight, ballots["votes"])
    votes += 1.2 * 0.66 ** np.abs(np.arange(CHOICES) - REACH)  # failing all, a small step
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))


@fast_kernel
def _learn_and_vote(notes: Records, tables: Records, trails: Records, ballots: Records) -> None:
    for i in range(len(notes)):
        note = notes[i]
        voice = note["voice"]
        trail = trails[voice]
        vectors, weight = trail["vectors"], trail["weight"]
        for back in range(LONGEST - 1, -1, -1):
            weight[back] = weight[back - 1] if back else 0.5 + note["saliency"]
            for field in range(FIELDS):
                vectors[back, field] = vectors[back - 1, field] if back else note["relative"][field]
        trail["last_s"] = note["time_s"]

        other = note["focus"]  # the attended voice, or for that voice the latest of the rest
        if other == voice:
            other = (voice + 1) % VOICES
            for each in range(VOICES):
                is_later = trails[each]["last_s"] > trails[other]["last_s"]
                if each != voice and trails[each]["weight"][0] > 0 and is_later:
                    other = each

        for t in range(TABLES):
            table, last = tables[t], LENGTHS[t] - 1
            if table["run_weight"][voice] > 0 and (last < SHORT or note["focus"] == voice):
                _learn(table, last, note, weight[0])

            table["run_weight"][voice] = 0
            if (trails[other]["weight"][1] if t == ACROSS else weight[last - 1]) == 0:
                continue  # too few notes so far
            for pattern in range(CAPACITY):
                table["distance"][voice, pattern] = 0
            for place in range(last):
                source, back = trail, last - 1 - place
                if t == ACROSS and back > 0:
                    source, back = trails[other], back - 1
                _compare(table, voice, place, source["vectors"][back], source["weight"][back])
            _vote(table, last, note, ballots[i], t)


@fast_kernel
def _compare(table: Record, voice: int, place: int, vector: Floats, weight: float) -> None:
    """Add a note to the voice's run. Salient notes count for more in a match."""
    elements, distance = table["elements"], table["distance"]
    table["run_weight"][voice] += weight
    for field in range(FIELDS):
        value, share = vector[field], weight * FIELD_WEIGHT[field]
        table["run"][voice, place, field] = value
        for pattern in range(CAPACITY):
            apart = abs(elements[place, field, pattern] - value)
            distance[voice, pattern] += share * min(apart, np.float32(1))


@fast_kernel
def _learn(table: Record, last: int, note: Record, weight: float) -> None:
    """Average the finished run into the pattern that it matches, or else store it."""
    voice, elements, distance = note["voice"], table["elements"], table["distance"]
    _compare(table, voice, last, note["relative"], weight)
    match, least, oldest = -1, (1 - SAME) * table["run_weight"][voice], 0
    for pattern in range(table["size"]):
        if table["used"][pattern] < table["used"][oldest]:
            oldest = pattern
        if distance[voice, pattern] < least and _step(table, last, pattern, note) == note["step"]:
            match, least = pattern, distance[voice, pattern]
    if match < 0:
        match, least = table["size"] if table["size"] < CAPACITY else oldest, 0.0
        table["size"] = max(table["size"], match + 1)
        table["count"][match] = 0
        for each in range(VOICES):  # their runs were measured against the pattern that has gone
            distance[each, match] = LONGEST

    table["count"][match] = min(table["count"][match] + 1, 4)  # it never stops adapting
    rate = 1 / table["count"][match]
    certainty = 1 - least / table["run_weight"][voice]
    table["certainty"][match] += rate * (certainty - table["certainty"][match])
    for place in range(last + 1):
        for field in range(FIELDS):
            value = table["run"][voice, place, field]
            elements[place, field, match] += rate * (value - elements[place, field, match])
    table["clock"] += 1
    table["pitch"][match], table["used"][match] = note["pitch"], table["clock"]


@fast_kernel
def _vote(table: Record, last: int, note: Record, ballot: Record, t: int) -> None:
    """The best match votes, with those that come close to it. A table's votes sum to 1."""
    distance, weight = table["distance"][note["voice"]], table["run_weight"][note["voice"]]
    least = weight
    for pattern in range(table["size"]):
        least = min(least, distance[pattern])
    ballot["certainty"][t] = 1 - least / weight
    total = 1e-9
    for pattern in range(table["size"]):
        doubt = (distance[pattern] - least) / (weight * DOUBT)
        if doubt < 3:
            vote = math.exp(-doubt) * table["count"][pattern] * table["certainty"][pattern]
            by_step, by_pitch = (
                _step(table, last, pattern, note),
                table["pitch"][pattern] - note["pitch"],
            )
            ballot["votes"][BY_STEP, t, choice_of(by_step)] += vote
            ballot["votes"][BY_PITCH, t, choice_of(by_pitch)] += vote
            ballot["gap"][t] += vote * table["elements"][last, DURATION, pattern]
            total += vote
    ballot["gap"][t] /= total
    for choice in range(CHOICES):
        ballot["votes"][BY_STEP, t, choice] /= total
        ballot["votes"][BY_PITCH, t, choice] /= total


@fast_kernel
def _step(table: Record, last: int, pattern: int, note: Record) -> int:
    """A pattern's last step, in semitones of the present window."""
    step: float = table["elements"][last, PITCH_CHANGE, pattern] * note["range"]
    return math.floor(step + 0.5)


@fast_kernel
def choice_of(step: int) -> int:
    return step + REACH if abs(step) <= REACH else LEAP

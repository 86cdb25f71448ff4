"""Inputs from the listeners and from the rules."""

from collections.abc import Mapping

import numpy as np

from ...score.analysis import DIMINISHED, MAJOR, PHRASE, SECTION, SUBPHRASE, Analysis
from ...score.arrays import Bools, Ints, take_rows
from ...score.deviations import Deviations
from ...score.score import Score
from .columns import Columns, following, one_hot, previous
from .outline import Outline


def describe_analysis(whole: Score, outline: Outline, heard: Analysis) -> tuple[Columns, Columns]:
    rows, top = outline.rows, outline.rows[outline.top]
    harmony, pitch = heard.harmony, outline.score.notes.pitch
    tones = chord_tones(pitch, harmony.chord_root[rows], harmony.chord_quality[rows])
    notes: Columns = {
        "melody": heard.voices.is_melody[rows],
        "bass line": heard.voices.is_bass[rows],
        "degree": one_hot((pitch - harmony.key[rows]) % 12, 12),
        "root": tones[:, 0],
        "third": tones[:, 1],
        "fifth": tones[:, 2],
    }
    here = take_rows(harmony, top)
    new_chord = here.chord_root != previous(here.chord_root)
    function = (here.chord_root - here.key) % 12
    returns = heard.repeats.times_heard[top] > 0
    columns: Columns = {
        "was analysed": 1.0,
        "minor key": here.key >= 12,
        "sure of the key": 2 * here.confidence - 1,
        "new key": 2.0 * (here.key != previous(here.key)),
        "new chord": np.c_[new_chord, following(new_chord)] * 2.0,
        "tonic, subdominant, dominant": function[:, None] == (0, 5, 7),
        "chord quality": here.chord_quality[:, None] == (MAJOR, DIMINISHED),
        "heard before": returns,
        "a return begins": 2.0 * (returns > previous(returns)),
    }
    at_s, own = whole.onsets.at_s, whole.onsets.of_note[top]
    for name, level in (("section", SECTION), ("phrase", PHRASE), ("subphrase", SUBPHRASE)):
        phrases = take_rows(heard.phrases, heard.phrases.level == level)
        if len(phrases.level):
            i = np.minimum(np.searchsorted(phrases.last_onset, own), len(phrases.level) - 1)
            since_s = np.abs(at_s[own] - at_s[phrases.first_onset[i]])
            left_s = np.abs(at_s[phrases.last_onset[i]] - at_s[own])
            ending, begun = phrases.confidence[i], previous(phrases.confidence)[i]
            columns[f"{name} begins"] = 2 * begun * np.exp(-since_s / 0.5)
            columns[f"{name} ends"] = 2 * ending[:, None] * np.exp(-left_s[:, None] / (0.05, 1.0))
            columns[f"way through the {name}"] = (since_s - left_s) / (since_s + left_s + 0.1)
    return notes, columns


def chord_tones(pitch: Ints, root: Ints, quality: Ints) -> Bools:
    """[note, 3]: whether it is the root, the third or the fifth of its chord."""
    third, fifth = np.where(quality == MAJOR, 4, 3), np.where(quality == DIMINISHED, 6, 7)
    tones: Bools = ((pitch - root) % 12)[:, None] == np.c_[0 * third, third, fifth]
    return tones


def describe_rules(
    whole: Score, outline: Outline, rule_outputs: Mapping[str, Deviations]
) -> tuple[Columns, Columns]:
    notes: Columns = {}
    columns: Columns = {}
    own = whole.onsets.of_note[outline.rows[outline.top]]
    for name, rule in rule_outputs.items():
        if rule.level_db is not None:
            notes[f"{name} level"] = np.tanh(rule.level_db[outline.rows] / 2)
        if rule.length is not None:
            notes[f"{name} length"] = np.tanh(rule.length[outline.rows] * 3)
        if rule.stretch is not None:
            columns[f"{name} stretch"] = np.tanh(rule.stretch[own] * 8)
    return notes, columns

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given

from agogic.engine.analyser import analyse
from agogic.models.listening.grid import is_on_grid
from agogic.models.listening.nesting import LEVELS
from agogic.models.listening.replay import track_voices
from agogic.score import Score, load
from agogic.score.analysis import MINOR, MOTIF, PHRASE, SECTION, SUBPHRASE
from agogic.score.corrections import Corrections
from agogic.score.errors import Refusal
from agogic.score.events import TRACK_NAME, Events, text_event
from agogic.score.marks import Mark, Marks
from agogic.score.notes import Notes
from support.listening import C_MAJOR, D_MINOR, E_MAJOR, ODE, ODE_CHORDS, ode
from support.midi import FORMS
from support.scores import scores
from support.tunes import tune

FOUR_PARTS = (
    "E5:1 F5 G5:2 F5:1 E5 D5:2 C5:4",
    "G4:1 A4 B4 C5 A4 G4:2 F4:1 E4:4",
    "C4:2 D4:1 E4 D4 C4:2 B3:1 G3:4",
    "C3:1 F3 G3 C3 D3 E3 G3 G2 C3:4",
)


def ends_q(score, level, **options):
    phrases = analyse(score, **options).phrases
    return score.onsets.at_q[phrases.last_onset[phrases.level == level]].tolist()


def in_one_track(score):
    notes = score.notes
    return replace(score, notes=Notes.of(notes.onset_q, notes.duration_q, notes.pitch))


def marked(score, flags=0, chord_root=-1):
    count = len(score.notes)
    whole, none = np.zeros(count, int), np.zeros(count)
    written = score.notes.onset_q, score.notes.duration_q
    chords = whole + chord_root, whole + MINOR
    marks = Marks(
        np.full(count, ""), whole + flags, *written, none, none, none, whole, whole, *chords
    )
    return replace(score, marks=marks)


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_voices_are_found_in_one_track_without_being_counted(count):
    score = tune(*FOUR_PARTS[:count])
    voices = analyse(in_one_track(score)).voices
    assert np.array_equal(voices.voice, score.part)
    assert np.array_equal(voices.is_melody, score.part == 0)
    assert np.array_equal(voices.is_bass, (score.part == count - 1) & (count > 1))


def test_live_voices_follow_two_hands_even_in_legato():
    score = tune(ODE, "C3:2 E3 G3 D3 " * 4)
    legato = replace(score, notes=replace(score.notes, duration_q=score.notes.duration_q + 0.05))
    voices = track_voices(in_one_track(legato))
    assert np.array_equal(voices.voice, 1 - score.part)
    assert np.array_equal(voices.is_melody[1:], score.part[1:] == 0)


def test_accompaniment_in_the_melodys_rests_is_not_melody():
    score = tune("E5:1 G5 -:1 C6 | B5:2 -:1 G5", "C3:.5 G3 E3 G3 " * 4)
    assert np.array_equal(analyse(in_one_track(score)).voices.is_melody, score.part == 0)


def test_a_named_melody_need_not_be_on_top():
    score = tune(ODE, "C6:.5 G6 " * 32, "C2:4 " * 8, programs=[53, 11, 33])
    named = score.events.merged(Events.of([(0.0, 0, text_event(TRACK_NAME, "Lead vocal"))]))
    voices = analyse(replace(score, events=named)).voices
    assert np.array_equal(voices.is_melody, score.part == 0)
    assert np.array_equal(voices.is_bass, score.part == 2)


def test_keyswitches_are_not_heard():
    score = tune(ODE, "C#0:4 F#0 " * 4, programs=[40], channels=[0, 0])
    one_part = replace(score, notes=replace(score.notes, track=0 * score.notes.track))
    analysis = analyse(one_part)
    assert set(analysis.voices.voice[score.part == 1]) == {-1}
    assert analysis.harmony.key[-1] == C_MAJOR


def test_phrases_end_where_a_singer_breathes():
    assert {14.0, 30.0} <= set(ends_q(tune(ODE), PHRASE)) <= {7.0, 14.0, 23.0, 30.0}
    twice = tune(ODE * 2, ODE_CHORDS * 2)
    assert {30.0, 62.0} <= set(ends_q(twice, PHRASE))
    assert {14.0, 46.0} <= set(ends_q(twice, SUBPHRASE))
    assert {end_q % 8 for end_q in ends_q(twice, SUBPHRASE)} <= {6.0, 7.0}
    assert ends_q(twice, SECTION) == [30.0, 62.0]


def test_the_user_adds_and_removes_phrase_ends():
    corrections = Corrections(phrase_ends_added=((9.1, SECTION),), phrase_ends_removed=(14.0,))
    for level in LEVELS:
        ends = ends_q(ode(), level, corrections=corrections)
        assert 9.0 in ends
        assert 14.0 not in ends


def test_the_user_corrects_keys():
    score, changes = ode(), ((16.0, -1), (8.0, E_MAJOR))
    harmony = analyse(score, corrections=Corrections(key_changes=changes)).harmony
    told = (score.notes.onset_q >= 8) & (score.notes.onset_q < 16)
    assert np.array_equal(harmony.key, np.where(told, E_MAJOR, C_MAJOR))
    assert (harmony.key_probabilities[told, E_MAJOR] == 1).all()
    locked = Corrections(key_lock=D_MINOR, key_changes=changes)
    assert set(analyse(score, "profile", corrections=locked).harmony.key) == {D_MINOR}


@pytest.mark.parametrize(
    "wrong",
    [
        {"key_lock": 24},
        {"key_changes": ((0.0, -2),)},
        {"phrase_ends_added": ((0.0, MOTIF + 1),)},
        {"phrase_ends_removed": (float("nan"),)},
    ],
)
def test_impossible_corrections_are_refused(wrong):
    with pytest.raises(Refusal):
        Corrections(**wrong)


def test_what_the_score_marks_is_believed():
    score = ode()
    at = {Mark.FERMATA: 13.5, Mark.SECTION_END: 20.0, Mark.SLUR_START: 0.0, Mark.SLUR_END: 5.0}
    flags = sum(int(mark) * (score.notes.onset_q == q) for mark, q in at.items())
    score = marked(score, flags, chord_root=9)
    assert 20.0 in ends_q(score, SECTION)
    assert {13.5, 14.0} & set(ends_q(score, PHRASE)) == {13.5}
    assert 5.0 in ends_q(score, SUBPHRASE)
    assert set(analyse(score).harmony.chord_root) == {9}


def test_the_grid_test():
    notes, random = ode().notes, np.random.default_rng(0)

    def played(onset_q):
        return is_on_grid(Score(Notes.of(onset_q, 0.5, notes.pitch)))

    assert played(notes.onset_q)
    assert played(notes.onset_q * 2 / 3)
    assert played(notes.onset_q + 1 + random.normal(0, 0.04, len(notes)))  # to a click
    assert not played(notes.onset_q * 1.137 + 0.3 * np.sin(notes.onset_q / 4))
    assert not is_on_grid(load(FORMS / "recorded-performance.mid"))


@given(scores())
def test_any_score_has_a_sound_analysis(score):
    analysis = analyse(score, corrections=Corrections(phrase_ends_removed=(3.0,)))
    harmony, voices, phrases = analysis.harmony, analysis.voices, analysis.phrases
    onset, note = score.onsets.of_note, np.arange(len(score.notes))
    assert harmony.key_probabilities.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert harmony.confidence == pytest.approx(harmony.key_probabilities[note, harmony.key])
    assert (voices.voice[score.is_drum] == -1).all()
    linked = voices.next_note >= 0
    assert np.array_equal(voices.voice[voices.next_note[linked]], voices.voice[linked])
    assert (np.diff(onset[voices.is_melody]) > 0).all()
    assert (analysis.repeats.source < note).all()
    assert ((phrases.confidence > 0) & (phrases.confidence <= 1)).all()
    for level in LEVELS:
        first, last = (
            edge[phrases.level == level] for edge in (phrases.first_onset, phrases.last_onset)
        )
        assert [*first, len(score.onsets)] == [0, *(last + 1)]
    for outer, inner in pairwise(set(phrases.last_onset[phrases.level == n]) for n in LEVELS):
        assert outer <= inner

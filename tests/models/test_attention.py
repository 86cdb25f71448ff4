import pickle

import numpy as np
import pytest
from hypothesis import given

from agogic.engine.analyser import analyse
from agogic.models.attention import SALIENT
from agogic.models.attention.mood import Mood, attend
from agogic.models.attention.patterns import ACROSS, BY_STEP, CAPACITY, LENGTHS
from agogic.models.attention.saliency import Windows
from agogic.models.attention.state import NOTE, REACH
from support.listening import ODE, transposed
from support.scores import scores
from support.tunes import tune

ODD_TUNE = [60, 66, 61, 70, 63, 71, 62, 67, 64, 72, 65, 69]  # no song has taught these leaps


def line(pitch, velocity=64, voice=0, gap_s=0.25, returning=False):
    notes = np.zeros(len(pitch), NOTE)
    notes["time_s"] = 86_400 + np.cumsum(np.broadcast_to(gap_s, len(pitch)))
    notes["pitch"], notes["velocity"], notes["voice"] = pitch, velocity, voice
    notes["duration_s"], notes["returning"] = -1, returning
    return notes


def heard(notes, **options):
    Mood(**options).hear(notes)
    return notes


def attention(score, **options):
    return attend(score, analyse(score).voices, **options)


def test_an_extreme_has_saliency_1_in_its_map_and_a_constant_0():
    notes = line([60] * 41, velocity=[64] * 40 + [100])
    Windows().establish(notes)
    assert notes["saliency"][39] == 0
    assert notes["saliency"][40] == pytest.approx(2 / 8)  # volume and its change, of eight maps


def test_an_uneven_hand_is_not_salient():
    random = np.random.default_rng(0)
    notes = line([60] * 80, random.integers(63, 66, 80), gap_s=random.normal(0.25, 0.002, 80))
    assert heard(notes)["saliency"][30:].max() < SALIENT / 2


def test_a_long_high_note_stands_out_where_its_length_is_known():
    score = tune("C4:.5 D4 E4 D4 " * 8 + "C5:3 D4:.5 E4")
    whole, live = attention(score).saliency, attention(score, live=True).saliency
    assert whole[32] >= SALIENT > whole[8:32].max()
    assert live[32] < whole[32]


@pytest.mark.parametrize("period", [3, 4, 7])
def test_a_period_is_learned_and_makes_a_missing_accent_salient(period):
    velocity = np.tile([100] + [60] * (period - 1), 20)
    velocity[-period] = 60
    notes = heard(line([60] * len(velocity), velocity))
    assert notes["period"][-period - 1] == period
    assert notes["saliency"][-period] > notes["saliency"][-period - 1]


@pytest.mark.parametrize("long_term", [False, True])
def test_a_repeated_tune_is_learned(long_term):
    notes = heard(line(ODD_TUNE * 5), long_term=long_term)
    assert notes["next_pitch"][-13:-1].tolist() == ODD_TUNE
    assert notes["surprise_bits"][-12:].mean() < 1 < 4 < notes["surprise_bits"][:12].mean()


def test_a_pattern_matches_when_everything_in_it_is_doubled():
    small = np.array([0, 6, 1, 10, 3, 11, 2, 7, 4, 12, 9, 5, 8])
    second_voice = np.arange(78) >= 65
    pitch = np.r_[np.tile(60 + small, 5), 40 + 2 * small]
    ballots = Mood().vote(line(pitch, voice=second_voice, gap_s=np.where(second_voice, 0.4, 0.2)))
    # The second voice has not played these steps before, and the first played them half as wide.
    ballot, of_three_notes = ballots[-2], 1
    assert ballot["certainty"][of_three_notes] > 0.97
    assert ballot["votes"][BY_STEP, of_three_notes].argmax() - REACH == 6


def test_longer_patterns_outvote_shorter_ones():
    # A is followed by B three times as often as by D, but by D whenever the tune runs up to it.
    a, b, d = 69, 71, 62
    tune_ = [72, a, b, 74, a, b, 67, a, b, 60, 64, 65, 66, a, d]
    notes = heard(line(tune_ * 6), long_term=False)
    assert notes["next_pitch"][[-8, -2]].tolist() == [b, d]


def test_the_table_across_voices_learns_that_one_voice_follows_another():
    lead = np.random.default_rng(0).choice([72, 74, 77], 300)
    notes = line(np.column_stack((lead, lead - 24)).ravel(), voice=np.tile([0, 1], 300))
    # The follower plays each note one turn late.
    notes["pitch"][3::2] = lead[:-1] - 24
    votes = Mood().vote(notes)["votes"][201:-2:2, BY_STEP]
    right = votes.argmax(axis=2) - REACH == notes["step"][203::2, None]
    assert right[:, ACROSS].mean() > 0.9
    assert right[:, 0].mean() < 0.5


def test_attention_moves_to_the_voice_that_comes_alive():
    upper = [72] * 80
    lower = [55] * 40 + [50, 62, 47, 59, 64] * 8
    notes = heard(line(np.column_stack((upper, lower)).ravel(), voice=np.tile([0, 1], 80)))
    assert set(notes["focus"][40:80]) == {0}
    assert set(notes["focus"][120:]) == {1}


@pytest.mark.parametrize(("returning", "focus"), [(False, 0), (True, 1)])
def test_a_returning_theme_draws_the_attention(returning, focus):
    voice = np.tile([0, 1], 40)
    notes = line([72, 60, 74, 62] * 20, voice=voice, returning=returning & (voice == 1))
    assert heard(notes)["focus"][-1] == focus


def test_the_long_term_model_knows_how_tunes_go_before_any_pattern_is_stored():
    first_line = tune(ODE).notes.pitch[:15]
    with_it, alone = (heard(line(first_line), long_term=on) for on in (True, False))
    assert with_it["surprise_bits"].mean() < alone["surprise_bits"].mean() - 0.2


def test_surprise_comes_from_probabilities_that_sum_to_at_most_one():
    past = tune(ODE).notes.pitch[:20].tolist()
    chances = np.array([2 ** -heard(line([*past, p]))["surprise_bits"][-1] for p in range(128)])
    assert 0.98 < chances.sum() <= 1.0001
    assert chances.argmax() == heard(line(past))["next_pitch"][-1]


def test_transposition_changes_only_the_pitches():
    here, there = attention(tune(ODE)), attention(transposed(tune(ODE), -7))
    assert (here.next_pitch - 7).tolist() == there.next_pitch.tolist()
    assert here.surprise_bits[1:] == pytest.approx(there.surprise_bits[1:], abs=1e-2)
    assert here.saliency == pytest.approx(there.saliency, abs=1e-4)


def test_memory_is_bounded_and_full_tables_go_on_learning():
    mood = Mood(long_term=False)
    size = len(pickle.dumps(mood))
    mood.hear(line(np.random.default_rng(0).integers(40, 90, 20 * CAPACITY * len(LENGTHS))))
    assert len(pickle.dumps(mood)) < size + 16
    notes = line(ODD_TUNE * 6)
    mood.hear(notes)
    assert notes["next_pitch"][-13:-1].tolist() == ODD_TUNE


@given(scores())
def test_any_score_gets_sound_answers_and_the_same_ones_note_by_note(score):
    voices = analyse(score).voices
    whole, live = attend(score, voices), attend(score, voices, live=True)
    assert np.all((whole.saliency >= 0) & (whole.saliency <= 1))
    assert np.all((whole.next_pitch >= 0) & (whole.next_pitch < 128))
    assert np.all((whole.surprise_bits >= 0) & (whole.surprise_bits < 40))
    assert whole.surprise_bits == pytest.approx(live.surprise_bits, abs=1e-3)
    assert not whole.saliency[score.is_drum].any()

    mood, notes = Mood(), score.notes
    for i in np.flatnonzero(~score.is_drum):
        noticed = mood.note_on(score.onset_s[i], notes.pitch[i], notes.velocity[i], voices.voice[i])
        row = (live.saliency[i], live.next_pitch[i], live.surprise_bits[i], live.attended[i])
        assert noticed[:4] == row

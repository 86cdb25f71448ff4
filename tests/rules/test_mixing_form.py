"""The rules as the slider gets them: from a score, each alone and normalised."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from agogic.engine import Controls
from agogic.engine.analyser import analyse
from agogic.engine.mixer import mix
from agogic.engine.pipeline import prepare
from agogic.engine.styles import Style
from agogic.rules.apply import apply_rule, apply_rules
from agogic.rules.catalogue import RULES
from agogic.rules.decisions import decide
from agogic.rules.palette import in_sequence
from agogic.rules.reading import Reading
from agogic.score.analysis import PHRASE, Phrases
from agogic.score.corrections import Corrections
from agogic.score.deviations import Deviations
from support.oracle import as_score, expected, melody
from support.scores import scores
from support.tunes import tune

ANTHEM = "marseillaise"


def alone(name, score, seed=None, **options):
    analysis = analyse(score, expectation=True, attention=True)
    return apply_rule(RULES[name], Reading(score, analysis, seed), **options)


@pytest.mark.parametrize(
    "name",
    ["high_loud", "duration_contrast", "faster_uphill", "double_duration", "chromatic_charge"],
)
def test_a_file_gets_the_oracles_values_less_their_mean(name):
    line, score = melody(ANTHEM), as_score(ANTHEM)
    gained_ms, level_db, _, _ = expected(ANTHEM)[name, 1].T
    ours = alone(name, score)
    if ours.level_db is not None:
        wanted_db = level_db[line.is_note] - level_db[line.is_note].mean()
        assert ours.level_db == pytest.approx(wanted_db, abs=0.02)
    if ours.stretch is not None:
        within = slice(line.is_note.argmax(), np.flatnonzero(line.is_note)[-1] + 1)
        starts = np.flatnonzero(line.is_note[within])
        written_ms = np.add.reduceat(line.written_ms[within], starts)
        played_ms = written_ms + np.add.reduceat(gained_ms[within], starts)
        wanted_ms = played_ms * written_ms.sum() / played_ms.sum()
        assert written_ms * (1 + ours.stretch) == pytest.approx(wanted_ms, abs=0.5)
    assert ours.level_db is not None or ours.stretch is not None


@settings(max_examples=40)
@given(scores())
def test_every_rule_gives_finite_values_for_any_score(score):
    analysis = analyse(score, expectation=True, attention=True)
    decisions = decide(score, analysis)
    with np.errstate(all="raise", under="ignore"):
        for name, deviations in apply_rules(score, analysis, RULES, seed=1).items():
            for quantity, values in vars(decisions.weigh(name, False, deviations)).items():
                if values is not None:
                    of_onsets = quantity in ("stretch", "pedal", "pedal_change")
                    assert len(values) == len(score.onsets if of_onsets else score.notes)
                    assert np.isfinite(values).all(), (name, quantity)
                    if not (of_onsets or RULES[name].drums or quantity == "offset_s"):
                        assert not values[score.is_drum].any(), (name, quantity)


@pytest.mark.parametrize("weight", [-1, 1])
def test_every_rule_fades_smoothly_to_nothing(weight):
    score = as_score(ANTHEM)
    plan = prepare(score, Style("all", rules=dict.fromkeys(RULES, weight)), seed=1)

    def departure_s(k):
        played = mix(plan, Controls(k=k))
        moved = played.onset_s - score.onset_s, played.duration_s - score.duration_s
        return np.abs(moved).max()

    assert departure_s(0) == 0
    assert 0 < departure_s(0.01) < departure_s(0.1) / 5


def test_every_rule_describes_itself():
    assert all(rule.about.endswith(".") and rule.source and rule.future for rule in RULES.values())


def test_a_doubtful_phrase_gets_a_shallower_arch():
    score = tune("C4 D4 E4 F4 G4 F4 E4 D4")

    def depth_db(confidence):
        whole = Phrases(*np.array([[PHRASE], [0], [7]]), np.array([confidence]))
        analysis = replace(analyse(score), phrases=whole)
        return np.ptp(apply_rules(score, analysis, ["phrase_arch_5"])["phrase_arch_5"].level_db)

    assert depth_db(0.25) == pytest.approx(depth_db(1.0) / 4)


def test_the_users_phrase_marks_and_key_reach_the_rules():
    score = tune("C4 E4 G4 E4 " * 4)

    def played(rule, corrections):
        return apply_rules(score, analyse(score, corrections=corrections), [rule])[rule]

    marked = Corrections(phrase_ends_added=((5.0, PHRASE),))
    assert played("phrase_articulation", marked).length[5] < -0.1
    assert played("phrase_articulation", Corrections()).length[5] == 0
    in_c, in_f_sharp = (played("harmonic_accent", Corrections(key_lock=key)) for key in (0, 6))
    assert np.ptp(in_f_sharp.level_db) > np.ptp(in_c.level_db) + 1


def test_swing_delays_off_beats_and_keeps_the_beat():
    stretch = alone("swing", tune("C4:.5 D4 E4 F4 G4 F4 E4 D4")).stretch
    ratio = (1 + stretch[0::2]) / (1 + stretch[1::2])
    assert ratio == pytest.approx(4.1019 - 1.2)
    assert stretch[0::2] + stretch[1::2] == pytest.approx(0)


def test_the_soloist_lags_except_on_swung_off_beats():
    late_s = alone("swing_solo_delay", tune("C4:.5 D4 E4 F4 G4:1 F4")).offset_s
    assert late_s == pytest.approx(np.array([0, 0, 1, 0, 1, 1]) * (0.1251 - 0.0004101 * 120))


def test_keeping_bars_gives_time_back_within_each_bar():
    score = tune("C4:.5 D4 E4 F4 G4:2 | C4:4 | E4:.5 F4 G4:3 | C4:4")
    gained_q = alone("duration_contrast", score, keep_bars=True).stretch * score.notes.duration_q
    assert np.add.reduceat(gained_q, [0, 5, 6, 9])[:3] == pytest.approx(0)
    assert gained_q[0] < -0.01


def test_melodic_sync_follows_the_quickest_voice_and_top_sync_the_highest():
    score = tune("C5:2 D5", "C3:1 E3 G3 B3")
    followed = {s: Reading(score, analyse(score), sync=s).timing.pitch for s in ("top", "melodic")}
    assert followed["top"].tolist() == [72, 52, 74, 59]
    assert followed["melodic"].tolist()[:3] == [48, 52, 55]


def test_a_silence_that_is_written_is_not_added_again():
    joined = tune("C4 C4 C4")
    parted = replace(joined, notes=replace(joined.notes, duration_q=np.full(3, 0.9)))
    assert alone("repetition_articulation", joined).length[0] == pytest.approx(np.log(465 / 500))
    assert alone("repetition_articulation", parted).length[0] == 0


def test_the_melody_leads_by_its_hammers_head_start():
    score = tune("E5 F5 G5 C5", "C3 D3 E3 C3")
    offset_s = alone("melody_lead", score).offset_s
    assert offset_s[0::2] - offset_s[1::2] == pytest.approx(0.014, abs=0.002)


def test_an_unexpected_note_is_accented():
    score = tune("C4 D4 E4 D4 " * 6 + "C4 D4 A#4 D4 C4")
    assert alone("attention_accent", score).level_db.argmax() == 26
    assert alone("harmonic_surprise", score).level_db[8:].argmax() + 8 == 26


def test_noise_needs_a_seed_and_follows_it():
    score = tune("C4 D4 E4 F4 " * 4)
    assert vars(alone("motor_level_noise", score)) == vars(Deviations())
    first, again, other = (alone("motor_level_noise", score, seed).level_db for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


@pytest.mark.parametrize(
    ("name", "quantity", "spread"),
    [
        ("motor_timing_noise", "ioi_ms", 9.6),
        ("motor_level_noise", "level_db", 1.01),
        ("timekeeper_noise", "ioi_ms", 9.0),
    ],
)
def test_noise_has_the_spread_measured_from_director_musices(name, quantity, spread):
    score = tune("C4 " * 4000)
    line = Reading(score, analyse(score), seed=3).voices
    played = in_sequence(line, [(RULES[name].formula, 1)])
    assert getattr(played, quantity).std() == pytest.approx(spread, rel=0.16)

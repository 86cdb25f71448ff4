import numpy as np
import pytest

from agogic.engine.analyser import analyse
from agogic.rules.apply import apply_rules
from agogic.rules.catalogue import RULES
from agogic.rules.live import LiveNote, LiveRules
from support.oracle import as_score

NOTE = LiveNote(0.0, 60, 0, True, False, key=0, chord_root=0, chord_quality=0)


def test_the_live_rules_are_those_that_the_catalogue_says():
    full = NOTE._replace(times_heard=1, saliency=0.5, surprise_bits=3.0, harmonic_surprise=0.5)
    assert set(LiveRules(seed=1).shares_db(full)) == {r.name for r in RULES.values() if r.live}


@pytest.mark.parametrize(
    "name", ["high_loud", "melodic_charge", "contour_accent", "attention_accent"]
)
def test_a_live_rule_agrees_with_its_form_for_files(name):
    score = as_score("marseillaise")
    analysis = analyse(score, attention=True)
    harmony, attention = analysis.harmony, analysis.attention
    live = LiveRules()
    level_db = [
        live.level_db(
            NOTE._replace(
                time_s=score.onset_s[i],
                pitch=int(pitch),
                key=harmony.key[i],
                chord_root=harmony.chord_root[i],
                chord_quality=harmony.chord_quality[i],
                saliency=attention.saliency[i],
                surprise_bits=attention.surprise_bits[i],
            ),
            {name: 1.0},
        )
        for i, pitch in enumerate(score.notes.pitch)
    ]
    from_file_db = apply_rules(score, analysis, [name])[name].level_db
    assert np.corrcoef(level_db, from_file_db)[0, 1] > (0.5 if name == "contour_accent" else 0.7)
    assert abs(np.mean(level_db)) < 0.7


def test_a_returning_theme_is_an_echo_the_second_time_and_not_the_third():
    levels_db = [
        LiveRules().level_db(NOTE._replace(times_heard=n), {"repeat_echo": 1}) for n in range(3)
    ]
    assert levels_db[1] < -1
    assert levels_db[0] == levels_db[2] == 0


def test_only_the_notes_of_a_new_chord_get_its_accent():
    live, weights = LiveRules(), {"harmonic_accent": 1.0}
    for time_s in range(20):
        live.level_db(NOTE._replace(time_s=time_s), weights)
    first, second, later = (
        live.level_db(NOTE._replace(time_s=time_s, chord_root=6), weights)
        for time_s in (20, 20.02, 20.5)
    )
    assert min(first, second) > 6
    assert later < 0

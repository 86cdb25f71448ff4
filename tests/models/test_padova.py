import numpy as np
import pytest

from agogic.engine import Controls, perform
from agogic.engine.mixer import mix
from agogic.engine.pipeline import prepare
from agogic.models.padova import TAUGHT_K, deviation
from agogic.rules.charge import melodic_charge
from agogic.rules.codify import codify
from agogic.rules.contour import high_loud, leap_tone_duration
from agogic.rules.duration import duration_contrast
from agogic.rules.palette import in_sequence
from support.oracle import MELODIES, as_score, melody
from support.tunes import tune


@pytest.mark.parametrize("k", TAUGHT_K)
@pytest.mark.parametrize("name", MELODIES)
def test_the_nets_follow_the_four_rules_on_melodies_that_they_never_saw(name, k):
    line = melody(name)
    rules = (duration_contrast, melodic_charge, high_loud, leap_tone_duration)
    played = in_sequence(line, [(rule.formula, k) for rule in rules])
    by_rules = {"time": played.ioi_ms / line.written_ms - 1, "loudness": played.level_db}
    for quantity, wanted in by_rules.items():
        ours, wanted = deviation(quantity, codify(line), k)[line.is_note], wanted[line.is_note]
        assert np.corrcoef(ours, wanted)[0, 1] > 0.95
        assert ours.std() == pytest.approx(wanted.std(), rel=0.25)


def test_expression_grows_steadily_with_k():
    plan = prepare(as_score("minuet"), "padova")
    played = [mix(plan, Controls(k=k)) for k in range(10)]
    assert np.all(np.diff([p.velocity.std() for p in played]) > 0)
    assert np.all(np.diff([np.log(p.tempo.quarter_s).std() for p in played]) > 0)


def test_drums_get_nothing_from_the_nets():
    score = tune("C5 G5 E5 C6 " * 2, "36 50 38 57 " * 2, channels=[0, 9])
    for share in prepare(score, "padova").shares:
        if share.is_net:
            assert not share.deviations.level_db[score.is_drum].any()
            assert share.deviations.level_db[~score.is_drum].all()


def test_the_nets_play_a_flute_as_they_play_a_piano():
    piano, flute = (tune("C5 G5 E5 C6 " * 2, programs=[program]) for program in (0, 73))
    assert np.array_equal(perform(piano, "padova").velocity, perform(flute, "padova").velocity)

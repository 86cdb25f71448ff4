"""Each built-in style does what its name says."""

from functools import cache

import numpy as np
import pytest

from agogic.assets import DEMO_PIECES, STYLES
from agogic.engine import perform
from agogic.engine.styles import Style, load_style
from agogic.score import load
from agogic.score.errors import Refusal
from agogic.score.events import BEND
from support.tunes import tune

NAMES = sorted(path.stem for path in STYLES.glob("*.toml"))


@cache
def minuet(style, k=5):
    return perform(load(DEMO_PIECES["Petzold: Minuet in G"]), style, k)


def length_s(played):
    return played.onset_s.max()


def sounding_share(played):
    return np.mean((played.release_q - played.onset_q) / played.score.notes.duration_q)


@pytest.mark.parametrize("name", NAMES)
def test_a_style_is_still_music_at_the_highest_k(name):
    played = minuet(name, 9)
    assert 1 < played.velocity.min() <= played.velocity.max() < 127
    assert 0.7 < length_s(played) / length_s(minuet(name, 0)) < 1.7
    assert np.abs(played.onset_s - played.score.onset_s).max() > 0.05


def test_the_moods_differ_in_tempo_level_and_touch():
    happy, tender, sad, angry = map(minuet, ("happy", "tender", "sad", "angry"))
    assert np.all(np.diff([length_s(p) for p in (angry, happy, tender, sad)]) > 0)
    assert np.all(np.diff([p.velocity.mean() for p in (sad, tender, happy, angry)]) > 0)
    assert max(map(sounding_share, (happy, angry))) < 0.8 < min(map(sounding_share, (tender, sad)))


def test_the_organ_style_leaves_velocities_alone():
    assert np.array_equal(minuet("organ").velocity, minuet("organ").score.notes.velocity)


@pytest.mark.parametrize(("name", "least", "most"), [("inegales", 1.3, 1.8), ("swing", 1.8, 3.2)])
def test_pairs_of_eighths_are_unequal(name, least, most):
    gap_s = np.diff(perform(tune("C4:.5 D4 E4 F4 G4 F4 E4 D4 " * 4), name).onset_s)[:24]
    assert least < np.median(gap_s[0::2] / gap_s[1::2]) < most


def test_a_held_third_glides_from_its_melodic_tuning_to_its_pure_one():
    score = tune("E5:12", "G4:12", "C4:12", programs=[40, 41, 42])
    added = perform(score, Style("tuned", rules={"mixed_intonation": 1})).added
    third = (added.kind == BEND) & (added.channel == 0)
    cents = ((added.data2 * 128 + added.data1)[third] - 8192) * 200 / 8192
    assert cents[[0, -2, -1]] == pytest.approx([4, -14, 0], abs=1)
    assert np.all(np.diff(cents[:-1]) < 0)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('sync = "bottom"', "sync"),
        ("sync = 1", "sync"),
        ('keep_bars = "yes"', "keep_bars"),
        ('overrule = ["keyswitches"]', "overrule"),
        ('overrule = "drums"', "overrule"),
        ("dynamics = 3", "dynamics"),
    ],
)
def test_a_mistake_is_reported_with_the_file_and_the_setting(tmp_path, line, named):
    (tmp_path / "mine.toml").write_text(f"format = 1\n{line}\n")
    with pytest.raises(Refusal, match=rf"mine\.toml.*{named}"):
        load_style(tmp_path / "mine.toml")

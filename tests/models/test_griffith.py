import numpy as np
import pytest

from agogic.models.griffith import degrees
from agogic.models.griffith.art2 import (
    D,
    categorise,
    learn_categories,
    learn_yoked,
    resonance,
    transpositions,
)
from agogic.models.griffith.memories import IntervalMemories, Tracking, pull, unit
from agogic.models.listening.profile import KEY_PROFILES
from support.listening import ODE
from support.tunes import tune


def test_the_tracking_memory_follows_the_papers_equation():
    memory = Tracking()
    for second in range(10):
        use = memory.hear(second, 60 + 12 * (second % 2), 0.1)
    assert use == pytest.approx([1 - 0.9**10] + [0] * 11)


def test_with_a_leak_it_forgets():
    memory = Tracking(half_life_s=2.0)
    memory.hear(100.0, 60, 0.5)
    assert memory.hear(104.0, 62, 0.5)[[0, 2]] == pytest.approx([0.125, 0.5])


def test_the_three_inputs():
    assert pull(0.1, 0.5, "FREQ") == pytest.approx(0.1)
    assert pull(0.1, 0.5, "DUR") == pytest.approx(0.05)
    assert pull(0.1, 0.5, "SLI") == pytest.approx(1 - 0.9**4)  # a quaver is shown four times
    assert pull(0.5, 4, "DUR") == 1


def test_a_pitch_remembers_the_intervals_that_led_to_it_and_the_latest_most():
    memories = IntervalMemories(echo_rate=0.5, rate=1.0)
    for pitch in (64, 71, 72):  # up a fifth, then a semitone
        memory = memories.hear(pitch)
    assert {i: m for i, m in enumerate(memory) if m} == {7: 0.25, 1: 0.5}
    assert np.flatnonzero(memories.of_pitch.any(axis=1)).tolist() == [0, 11]


@pytest.mark.parametrize(("vigilance", "cosine"), [(0.91, 0.59), (0.95, 0.77), (0.97, 0.86)])
def test_vigilance_is_not_a_cosine(vigilance, cosine):
    node = np.array([cosine, np.sqrt(1 - cosine**2)]) / (1 - D)
    assert resonance(np.array([1.0, 0]), node) == pytest.approx(vigilance, abs=0.002)


def test_art2_finds_twelve_keys_where_there_are_twelve_and_fewer_when_less_vigilant():
    keys = transpositions(KEY_PROFILES[:1])[0]
    songs = np.tile(keys, (10, 1)) * np.random.default_rng(0).uniform(0.85, 1.15, (120, 12))
    nodes = learn_categories(songs, 0.98)
    assert len(nodes) == len(set(categorise(nodes, keys))) == 12
    assert len(learn_categories(songs, 0.91)) < 12
    assert len(learn_yoked(songs[:3], 0.98)) == 12  # from three keys alone


def test_pitch_in_key_memories_gather_a_degree_from_every_key():
    patterns = np.eye(12)[[5, 5, 1]]
    memories = degrees.pitch_in_key(patterns, np.array([60, 67, 72]), np.array([0, 7, 0]))
    assert memories.shape == (12, 7, 12)
    assert memories[0, 0] == pytest.approx(unit(patterns[0] + patterns[2]))
    assert memories[7, 0] == pytest.approx(patterns[1])
    assert not memories[0, 4].any()


def test_a_net_learns_degrees_from_intervals_and_so_knows_them_in_another_key():
    pitch = tune(ODE).notes.pitch
    in_c, in_e = (degrees.interval_patterns(pitch + up, IntervalMemories()) for up in (0, 4))
    net = degrees.learn_degrees(in_c, pitch % 12, cycles=300)
    assert np.mean(net(in_e).argmax(axis=1) == pitch % 12) > 0.9


@pytest.mark.parametrize("wanted", [degrees.PITCH, degrees.KEY, degrees.DEGREE])
def test_any_two_of_pitch_key_and_degree_give_the_third(wanted):
    rows = degrees.triples()
    assert [6, 7, 11] in rows.tolist()  # F sharp is the seventh of G
    answers = degrees.learn_association(wanted)(degrees.the_other_two(rows, wanted))
    assert answers.argmax(axis=1).tolist() == rows[:, wanted].tolist()

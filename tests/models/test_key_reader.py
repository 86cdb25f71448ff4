import pickle

import numpy as np
import pytest
from hypothesis import given, settings

from agogic.models.listening.listener import make_listener
from agogic.models.listening.replay import listen_through
from agogic.score.analysis import MAJOR, MINOR
from support.listening import (
    C_MAJOR,
    CADENCE,
    D_MINOR,
    E_MAJOR,
    E_MAJOR_CADENCE,
    MINOR_CADENCE,
    ode,
    transposed,
)
from support.scores import scores
from support.tunes import tune

pytestmark = pytest.mark.parametrize("name", ["griffith", "musact"])


def hear(name, score):
    return listen_through(make_listener(name), score)


def test_both_modes_are_heard(name):
    for music, key, quality in ((CADENCE, C_MAJOR, MAJOR), (MINOR_CADENCE, D_MINOR, MINOR)):
        heard = hear(name, tune(3 * music))
        assert (heard.key[-1], heard.chord_root[-1]) == (key, key % 12)
        assert heard.chord_quality[-1] == quality
        assert heard.confidence[-1] > 0.5 > heard.confidence[0]


def test_a_modulation_is_followed(name):
    key = hear(name, tune(4 * CADENCE + 10 * E_MAJOR_CADENCE)).key
    assert (key[63], key[-1]) == (C_MAJOR, E_MAJOR)


def test_no_key_is_favoured(name):
    here, there = hear(name, ode()), hear(name, transposed(ode(), 5))
    moved = np.roll(here.key_probabilities.reshape(-1, 2, 12), 5, axis=2).reshape(-1, 24)
    assert there.key_probabilities == pytest.approx(moved, abs=1e-3)


def test_memory_does_not_grow(name):
    listener, sizes = make_listener(name), []
    for _ in range(2):
        listen_through(listener, ode())
        sizes.append(len(pickle.dumps(listener)))
    assert sizes[0] == sizes[1]


@settings(max_examples=15)
@given(score=scores())
def test_any_score_gets_probabilities(name, score):
    assert hear(name, score).key_probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)

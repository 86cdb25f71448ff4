from dataclasses import replace

import numpy as np
import pytest

from agogic.engine.analyser import hear_harmony
from agogic.models.listening.listener import LISTENERS, make_listener
from agogic.models.listening.replay import listen_through
from agogic.models.listening.steady import SteadyKey, steady_path
from agogic.score.analysis import DIMINISHED, MAJOR, MINOR
from agogic.score.errors import Refusal
from agogic.score.events import KEY_SIGNATURE, META, SUSTAIN, Events
from support.listening import (
    C_MAJOR,
    CADENCE,
    D_MINOR,
    E_MAJOR,
    E_MAJOR_CADENCE,
    MINOR_CADENCE,
    ODE,
    ODE_CHORDS,
    ode,
    transposed,
)
from support.tunes import tune


@pytest.fixture(params=["live", "whole file"])
def hear(request):
    if request.param == "live":
        return lambda score: listen_through(make_listener(), score)
    return lambda score: hear_harmony(score, "default")


def test_chords_and_their_qualities(hear):
    score = tune(CADENCE + "A2+A3+E4+C5 D3+A3+F4+D5 B2+B3+F4+D5 C3+G3+E4+C5")
    harmony = hear(score)
    assert harmony.chord_root[3::4].tolist() == [0, 5, 7, 0, 9, 2, 11, 0]
    assert harmony.chord_quality[3::4].tolist() == [MAJOR] * 4 + [MINOR, MINOR, DIMINISHED, MAJOR]


def test_the_triads_of_the_scale(hear):
    harmony = hear(
        tune("C4+E4+G4:4 D4+F4+A4 E4+G4+B4 F4+A4+C5 G4+B4+D5 A4+C5+E5 B4+D5+F5 E4+G4+C5")
    )
    assert harmony.chord_root[2::3].tolist() == [0, 2, 4, 5, 7, 9, 11, 0]
    assert set(harmony.key[2::3]) == {C_MAJOR}


def test_the_key_signature_is_not_trusted(hear):
    f_major = Events.of([(0.0, 0, [META, KEY_SIGNATURE, 255, 0])])
    harmony = hear(replace(tune(MINOR_CADENCE * 2), events=f_major))
    assert set(harmony.key[8:]) == {D_MINOR}
    assert harmony.confidence[-1] > 0.8


def test_a_modulation_is_followed_with_one_change(hear):
    key = hear(tune(CADENCE * 3 + E_MAJOR_CADENCE * 3)).key
    assert set(key[8:48]) == {C_MAJOR}
    assert set(key[-24:]) == {E_MAJOR}
    assert np.count_nonzero(np.diff(key[8:])) <= 2


def test_a_lone_tune_may_modulate(hear):
    score = tune(ODE * 2)
    half = len(score.notes) // 2
    key = hear(transposed(score, np.repeat([0, 4], half))).key
    assert (key[half - 2], key[-1]) == (C_MAJOR, E_MAJOR)


@pytest.mark.parametrize("semitones", [-13, 1, 6, 7])
def test_transposition_changes_nothing_else(hear, semitones):
    before, after = hear(ode()), hear(transposed(ode(), semitones))
    assert np.array_equal(after.key, before.key // 12 * 12 + (before.key + semitones) % 12)
    assert np.array_equal(after.chord_root, (before.chord_root + semitones) % 12)
    assert after.confidence == pytest.approx(before.confidence, abs=1e-4)


def test_drums_are_not_heard(hear):
    band = tune(ODE, ODE_CHORDS, "37+42:.5 46 " * 32, channels=[0, 1, 9])
    assert np.array_equal(
        hear(band).key_probabilities[~band.is_drum], hear(ode()).key_probabilities
    )


def test_the_pedal_holds_notes_as_fingers_would(hear):
    held = tune("C3:4 F3", "-:1 G3:3 -:1 A3:3", "-:2 E4:2 -:2 C4", channels=[0, 0, 0])
    short = replace(held, notes=replace(held.notes, duration_q=np.full(6, 0.25)))
    pedal = [(0.1, 127), (4.0, 0), (4.1, 127), (8.0, 0)]
    events = held.events.merged(Events.of((q, 0, [0xB0, SUSTAIN, value]) for q, value in pedal))
    by_fingers = pytest.approx(hear(held).key_probabilities, abs=1e-4)
    assert hear(replace(short, events=events)).key_probabilities == by_fingers
    assert hear(short).key_probabilities != by_fingers


@pytest.mark.parametrize("name", LISTENERS)
def test_a_lock_holds_until_lifted(name):
    listener = make_listener(name)
    listener.lock(D_MINOR)
    harmony = listen_through(listener, tune(CADENCE * 3))
    assert set(harmony.key) == {D_MINOR}
    assert set(harmony.confidence) == {1.0}
    listener.lock(None)
    assert listener.note_on(12.0, 60, 64).key == C_MAJOR


def test_a_long_silence_starts_afresh():
    used, fresh = make_listener(), make_listener()
    listen_through(used, tune(MINOR_CADENCE * 4))
    after, alone = used.note_on(86_400.0, 64, 64), fresh.note_on(86_400.0, 64, 64)
    assert after.key_probabilities == pytest.approx(alone.key_probabilities, abs=1e-4)


def test_an_unknown_listener_is_refused():
    with pytest.raises(Refusal, match="choose from default, profile"):
        make_listener("oracle")


def test_a_brief_lead_does_not_change_the_key():
    likeliest = [0, 0, 0, 7, 0, 0, 7, 7, 7, 7]
    probabilities = np.eye(24, dtype=np.float32)[likeliest]
    steady = SteadyKey(rate=0.3, lead=0.3)
    assert [steady.follow(each) for each in probabilities] == [0] * 8 + [7] * 2
    assert steady_path(probabilities, 1.5).tolist() == [0] * 6 + [7] * 4

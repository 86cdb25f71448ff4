import numpy as np
import pytest
from hypothesis import given

from agogic.models.kohonen import places, quantisation_error
from agogic.models.musact.expectation import ChordExpecter, expect_chords
from agogic.models.musact.maps import Hierarchy, learned
from agogic.models.musact.network import CHORDS, KEYS, Network, chords_of_keys, triads
from support.listening import CADENCE
from support.scores import scores
from support.tunes import pitch_class, tune

C_MAJOR = triads()[0]


def order(activation, names):
    return sorted(names, key=lambda name: -activation[CHORDS][pitch_class(name)])


def test_major_chords_are_primed_along_the_fifths():
    settled = Network.hand_wired().spread(C_MAJOR, 53)
    names = ["C", "F", "G", "Bb", "D", "A", "E", "B", "F#"]
    assert order(settled, names) == names
    assert settled[CHORDS][[0, 6]] == pytest.approx([0.248, 0.147], abs=0.002)


def test_a_shared_tone_leads_at_first_and_a_shared_key_at_rest():
    network = Network.hand_wired()
    assert order(network.spread(C_MAJOR, 1), ["D", "E"]) == ["E", "D"]
    assert order(C_MAJOR @ network.at_rest, ["E", "D"]) == ["D", "E"]
    assert network.spread(C_MAJOR, 2000) == pytest.approx(C_MAJOR @ network.at_rest)


@pytest.mark.parametrize("make", [learned, lambda: Hierarchy.learn(seed=1)])
def test_the_maps_learn_the_links_and_the_circle_of_fifths(make):
    maps = make()
    network = maps.network
    assert quantisation_error(maps.chord_map, triads()) < 0.01
    assert np.array_equal(network.tone_links > 1e-4, triads() > 0)
    assert np.array_equal(network.key_links > 1e-3, chords_of_keys() > 0)
    ours, theirs = ((C_MAJOR @ n.at_rest)[KEYS] for n in (network, Network.hand_wired()))
    assert np.corrcoef(ours, theirs)[0, 1] > 0.999

    by_fifths = places(len(maps.key_map))[maps.key_units[np.arange(12) * 7 % 12]]
    turns = np.diff(np.unwrap(np.arctan2(*(by_fifths - by_fifths.mean(axis=0)).T)))
    assert np.all(turns > 0) or np.all(turns < 0)


def test_a_chord_is_the_more_surprising_the_further_it_is_from_the_key():
    endings = ("C4+E4+G4", "G3+B3+D4", "D4+F#4+A4", "F#3+A#3+C#4")
    surprise = [expect_chords(tune(2 * CADENCE + each)).surprise[-3:] for each in endings]
    assert all(np.ptp(chord) == 0 for chord in surprise)
    assert np.all(np.diff([chord[0] for chord in surprise]) > 0)
    assert surprise[0][0] < 0.1 < 0.9 < surprise[-1][0]


def test_expectation_fades_in_a_long_silence():
    assert expect_chords(tune(CADENCE + "-:1200 F#3+A#3+C#4:1")).surprise[-1] < 0.01


def test_drums_are_not_heard():
    with_drums = tune(CADENCE, "42:.5 " * 16, channels=(0, 9))
    heard, alone = expect_chords(with_drums), expect_chords(tune(CADENCE))
    assert np.array_equal(heard.chords[~with_drums.is_drum], alone.chords)
    assert not heard.surprise[with_drums.is_drum].any()


@given(scores())
def test_a_chords_last_note_gets_the_same_answer_live(score):
    whole, expecter = expect_chords(score), ChordExpecter()
    assert whole.chords.shape == (len(score.notes), 24)
    assert np.all((whole.surprise >= 0) & (whole.surprise <= 1))
    live = {}
    for i in np.flatnonzero(~score.is_drum):
        live[score.onsets.of_note[i]] = i, expecter.note_on(score.onset_s[i], score.notes.pitch[i])
    for i, expected in live.values():
        assert np.array_equal(expected.chords, whole.chords[i])
        assert expected.surprise == whole.surprise[i]

import numpy as np
import pytest

from agogic.engine.maps import tonal_maps
from support.listening import E_MAJOR_CADENCE
from support.tunes import tune

MAPS = {each.title: each for each in tonal_maps()}


def brightest_label(title, music):
    score, sheet = tune(music), MAPS[title]
    lit = sheet.activation(score.onset_s, score.notes.pitch)
    assert lit.min() >= 0
    assert lit.max() == pytest.approx(1, abs=1e-3)
    return max((level, label) for level, label in zip(lit, sheet.labels, strict=True) if label)[1]


@pytest.mark.parametrize("title", ["Keys (Griffith)", "Keys (Tillmann)", "Chords (Tillmann)"])
def test_a_cadence_lights_its_key_and_its_last_chord(title):
    assert brightest_label(title, 2 * E_MAJOR_CADENCE) == "E"


def test_a_note_reached_as_tonics_are_lights_the_first_degree():
    assert brightest_label("Degrees (Griffith)", "D4 G4 G4 A4 G4 F#4 G4 B4 G4 G4") == "1"


def test_every_category_has_a_unit_of_its_own_and_silence_lights_none():
    assert [sum(map(bool, each.labels)) for each in MAPS.values()] == [12, 7, 24, 12]
    for each in MAPS.values():
        assert not each.activation(np.zeros(0), np.zeros(0, int)).any()

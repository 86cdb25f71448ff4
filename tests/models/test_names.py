import pytest
from hypothesis import given
from hypothesis import strategies as st

from agogic.models.listening.names import (
    chord_name,
    degree_name,
    key_name,
    note_name,
    parse_key,
    roman_numeral,
)
from agogic.score.analysis import DIMINISHED, MAJOR, MINOR
from agogic.score.errors import Refusal
from support.tunes import chords

MAJOR_SCALE, HARMONIC_MINOR = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 11)


def scale(name, spell, *more):
    key = parse_key(name)
    steps = HARMONIC_MINOR if key >= 12 else MAJOR_SCALE
    return " ".join(spell(60 + key % 12 + step, key, *more) for step in steps)


@pytest.mark.parametrize(
    ("key", "notes"),
    [
        ("F# major", "F♯ G♯ A♯ B C♯ D♯ E♯"),
        ("Db", "D♭ E♭ F G♭ A♭ B♭ C"),
        ("d minor", "D E F G A B♭ C♯"),
        ("Ebm", "E♭ F G♭ A♭ B♭ C♭ D"),
        ("G♯ minor", "G♯ A♯ B C♯ D♯ E F♯♯"),
    ],
)
def test_a_scale_uses_each_letter_once(key, notes):
    assert scale(key, note_name) == notes


def test_degrees_in_three_systems():
    assert scale("Eb", degree_name, "numbers") == "1 2 3 4 5 6 7"
    assert scale("Eb", degree_name, "movable do") == "do re mi fa sol la ti"
    assert scale("Eb", degree_name, "fixed do") == "mi♭ fa sol la♭ si♭ do re"
    assert scale("Am", degree_name, "numbers") == "1 2 3 4 5 6 ♯7"
    assert scale("Am", degree_name, "movable do") == "do re me fa sol le ti"
    assert [degree_name(pitch, 0) for pitch in (61, 63, 66, 70)] == ["♯1", "♭3", "♯4", "♭7"]


def test_chords_are_spelled_by_what_they_do():
    d_minor = parse_key("Dm")
    named = [(10, MAJOR), (1, DIMINISHED), (3, MAJOR), (7, MINOR)]
    assert [chord_name(*chord, d_minor) for chord in named] == ["B♭", "C♯°", "E♭", "Gm"]
    assert [roman_numeral(*chord, d_minor) for chord in named] == ["VI", "vii°", "♭II", "iv"]


@given(st.integers(24, 108), st.integers(0, 23))
def test_names_read_back(pitch, key):
    written = note_name(pitch, key, octave=True).replace("♯", "#").replace("♭", "b")
    letter = written[0] + written[-1]
    natural = next(chords(letter))[0][0]
    assert natural + written.count("#") - written.count("b") == pitch
    assert parse_key(key_name(key)) == key


def test_a_misspelled_key_is_refused():
    with pytest.raises(Refusal, match="'H dur' is not a key"):
        parse_key("H dur")

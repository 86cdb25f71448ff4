"""Names of keys, chords, notes and degrees, spelled as the key asks.

Spelling is done on the line of fifths, where C is 0, G is 1, F is -1 and F♯ is 6.
"""

import re
from typing import Literal

from ...score.analysis import DIMINISHED, MAJOR, MINOR
from ...score.errors import Refusal

DegreeSystem = Literal["numbers", "movable do", "fixed do"]
DEGREE_SYSTEMS: tuple[DegreeSystem, ...] = ("numbers", "movable do", "fixed do")

LETTERS = "FCGDAEB"
FIXED_DO = ("fa", "do", "sol", "re", "la", "mi", "si")
# From the lowered second to the raised sixth. Minor keys are sung from do, with me, le and te.
MOVABLE_DO = ("ra", "le", "me", "te", "fa", "do", "sol", "re", "la", "mi", "ti", "fi", "di", "si")
NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII")
SUFFIXES = {MAJOR: "", MINOR: "m", DIMINISHED: "°"}

# The flattest of the twelve spellings in use, for major and then minor:
FLATTEST_TONIC = (-5, -3)  # D♭ to F♯ major, E♭ to G♯ minor
FLATTEST_NOTE = (-4, -5)  # from the tonic: ♭6 to ♯1 in major, ♭2 to ♯4 in minor
FLATTEST_ROOT = -5  # of a major chord, as in the Neapolitan
FLATTEST_LEADING_NOTE = -1  # a diminished chord leads upwards, so its root is spelled sharp
FLATTEST_IN_SCALE = (-1, -4)


def key_name(key: int) -> str:
    """Such as "E♭ major"."""
    return f"{tonic_name(key)} {'minor' if key >= 12 else 'major'}"


def parse_key(name: str) -> int:
    """From such as "E♭ major", "Eb", "f# minor" or "F#m"."""
    found = re.fullmatch(r"\s*([A-Ga-g])([#♯b♭]?)\s*((?i:major|maj|minor|min)|m|)\s*", name)
    if not found:
        raise Refusal(f'{name!r} is not a key; write one such as "Eb major" or "F# minor"')
    letter, accidental, mode = found.groups()
    sharps = (accidental in ("#", "♯")) - (accidental in ("b", "♭"))
    tonic = (7 * (LETTERS.index(letter.upper()) - 1) + sharps) % 12
    return tonic + 12 * (mode.lower() in ("m", "min", "minor"))


def tonic_name(key: int) -> str:
    return _spell(_tonic(key))


def note_name(pitch: int, key: int, *, octave: bool = False) -> str:
    """Such as "C♯" in D minor, or "C♯4" with the octave."""
    fifths = _tonic(key) + _from_tonic(pitch, key, FLATTEST_NOTE[key // 12])
    # The octave goes with the letter: B♯3 sounds as C4.
    return _spell(fifths) + (str((pitch - (fifths + 1) // 7) // 12 - 1) if octave else "")


def chord_name(root: int, quality: int, key: int) -> str:
    """Such as "B♭", "F♯m" or "C♯°"."""
    return _spell(_tonic(key) + _root_from_tonic(root, quality, key)) + SUFFIXES[quality]


def roman_numeral(root: int, quality: int, key: int) -> str:
    """Such as "V", "ii" or "vii°"."""
    fifths = _root_from_tonic(root, quality, key)
    is_leading = quality == DIMINISHED and fifths == 5  # vii° needs no sharp in minor
    numeral = ("" if is_leading else _alteration(fifths, key)) + NUMERALS[fifths * 4 % 7]
    return numeral if quality == MAJOR else numeral.lower() + "°" * (quality == DIMINISHED)


def degree_name(pitch: int, key: int, system: DegreeSystem = "numbers") -> str:
    """F♯ in C major is "♯4", "fi" or "fa♯". Numbers count in the major or natural minor scale."""
    fifths = _from_tonic(pitch, key, FLATTEST_NOTE[key // 12])
    if system == "movable do":
        return MOVABLE_DO[fifths + 5]
    if system == "fixed do":
        sharps, step = divmod(_tonic(key) + fifths + 1, 7)
        return FIXED_DO[step] + _accidental(sharps)
    return _alteration(fifths, key) + str(fifths * 4 % 7 + 1)


def _on_line(pitch: int, flattest: int) -> int:
    return (int(pitch) * 7 - flattest) % 12 + flattest


def _tonic(key: int) -> int:
    return _on_line(key, FLATTEST_TONIC[key // 12])


def _from_tonic(pitch: int, key: int, flattest: int) -> int:
    return _on_line(int(pitch) - int(key), flattest)


def _root_from_tonic(root: int, quality: int, key: int) -> int:
    return _from_tonic(root, key, FLATTEST_LEADING_NOTE if quality == DIMINISHED else FLATTEST_ROOT)


def _alteration(fifths: int, key: int) -> str:
    return _accidental((fifths - FLATTEST_IN_SCALE[key // 12]) // 7)


def _accidental(sharps: int) -> str:
    return "♯" * sharps + "♭" * -sharps


def _spell(fifths: int) -> str:
    sharps, letter = divmod(fifths + 1, 7)
    return LETTERS[letter] + _accidental(sharps)

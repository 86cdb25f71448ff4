"""The words and letters of a score that bear on its playing."""

import re
import unicodedata
from collections.abc import Iterator

from ..events import SOFT, SUSTAIN
from .written import Kind

# Beats a minute. Of several in one heading, the first counts.
TEMPO_WORDS = {
    "grave": 40, "largo": 48, "lento": 54, "larghetto": 60, "adagio": 60, "adagietto": 70,
    "andante": 80, "andantino": 88, "moderato": 104, "allegretto": 112, "allegro": 132,
    "vivace": 152, "vivo": 152, "presto": 176, "prestissimo": 200,
    "langsam": 56, "massig": 96, "lebhaft": 138, "schnell": 152,
    "lent": 54, "modere": 96, "vif": 152, "vite": 160,
    "slow": 60, "slowly": 60, "moderately": 104, "lively": 138, "fast": 152,
}  # fmt: skip
_TEMPO_WORD = re.compile(rf"\b({'|'.join(TEMPO_WORDS)})\b")

# The first that matches holds.
_TEMPO_CHANGES = [
    (r"\btempo (i|1|primo|1o|io)\b|\b(primo|1o|1er|erstes) (tempo|mouv)", Kind.TEMPO_PRIMO, 0.0),
    (r"\b(a|in|im) tempo\b(?! d)|^tempo\W*$", Kind.A_TEMPO, 0.0),
    (r"\b(au|reprenez le) mouv|\ben mesure", Kind.A_TEMPO, 0.0),
    (r"\bdoppio movimento", Kind.TEMPO_STEP, 2.0),
    (r"\bmeno (mosso|allegro|vivo|presto)|\bpiu (lento|largo|adagio)", Kind.TEMPO_STEP, 0.85),
    (r"\bpiu (mosso|allegro|vivo|presto|animato)|\bmeno lento", Kind.TEMPO_STEP, 1.15),
    (
        r"\b(rit|riten\w*|ritard\w*|rall\w*|allarg\w*|slentando|calando|smorz\w*|morendo|cedez)\b",
        Kind.TEMPO_RAMP,
        -1.0,
    ),
    (r"\b(reten(u|ez|ant)|elargiss|ralenti|zuruckhalt|zogernd)", Kind.TEMPO_RAMP, -1.0),
    (r"\b(accel|stringendo|string\.|affrett|animando|en animant|pressez)", Kind.TEMPO_RAMP, 1.0),
]
_OTHER_WORDS = [
    (r"\b(cres|cresc|crescendo)\b", Kind.DYNAMIC_WORD, 1.0),
    (
        r"\b(dim|dimin\w*|decres\w*|calando|smorz\w*|morendo|perdendo\w*)\b",
        Kind.DYNAMIC_WORD,
        -1.0,
    ),
    (r"\buna corda", Kind.PEDAL, SOFT),
    (r"\b(tre|tutte le) corde", Kind.PEDAL, -SOFT),
    (r"\bsenza ped", Kind.PEDAL, -SUSTAIN),
]
_JUMPS = {
    "dacapo": r"\bd\. ?c\b|\bda capo\b",
    "dalsegno": r"\bd\. ?s\b|\bdal segno\b",
    "tocoda": r"^(to|alla?) coda\b",
    "coda": r"^coda\W*$",
    "fine": r"^\W*fine\W*$",
}
_LEVEL = r"m[pf]|p{1,6}|f{1,6}"
_DYNAMIC = re.compile(rf"(?:(sff?z?|rfz?|rinf|ff?z)|(ff?(?=p)))?({_LEVEL})?")
_IN_FULL = {
    "pianissimo": "pp", "mezzo piano": "mp", "piano": "p",
    "fortissimo": "ff", "mezzo forte": "mf", "forte": "f", "rinforzando": "rf", "rinforz": "rf",
}  # fmt: skip
# In lower case, and leading the text, so that "Sonata in F" and "Piano" are not dynamics.
_TYPED_DYNAMIC = re.compile(
    rf"\W*(?:(?:sempre|subito|sub\.) )?({'|'.join(_IN_FULL)}|[a-z]+)\b(?!-|\. ?\d)"
)


def meanings(text: str) -> Iterator[tuple[Kind, float]]:
    plain = _plain(text)
    for pattern, kind, value in _TEMPO_CHANGES:
        if re.search(pattern, plain):
            yield kind, value
            break
    else:
        if word := _TEMPO_WORD.search(plain):
            yield Kind.TEMPO_WORD, TEMPO_WORDS[word[1]]
    for pattern, kind, value in _OTHER_WORDS:
        if re.search(pattern, plain):
            yield kind, value


def dynamic_meanings(text: str) -> Iterator[tuple[Kind, float]]:
    """Of a dynamic mark such as "mf", "sfz", "fp" or "più f"."""
    for word in letters(text):
        if found := _DYNAMIC.fullmatch(word):
            forced, sudden, level = found.groups()
            if forced or sudden:
                yield Kind.SFORZANDO, 0.0
            if level:
                yield Kind.DYNAMIC, _steps(level)


def typed_dynamic(text: str) -> list[tuple[Kind, float]]:
    """Of a dynamic that was typed among words, as in "p dolce" or "sempre forte"."""
    found = _TYPED_DYNAMIC.match(" ".join(text.split()))
    return list(dynamic_meanings(_IN_FULL.get(found[1], found[1]))) if found else []


def letters(text: str) -> list[str]:
    """Each run of letters."""
    return re.findall(r"[a-z]+", _plain(text))


def jumps_named(text: str) -> list[str]:
    plain = _plain(text)
    return [name for name, pattern in _JUMPS.items() if re.search(pattern, plain)]


def _steps(level: str) -> float:
    if level[0] == "m":
        return float(level == "mf")
    return -len(level) if level[0] == "p" else len(level) + 1


def _plain(text: str) -> str:
    """In lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    return " ".join(letters.split())

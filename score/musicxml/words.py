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
    (r"\btempo (i|1|primo|1o|io)\b|\b(primo|1er|erstes) (tempo|mouv)", Kind.TEMPO_PRIMO, 0.0),
    (r"\b(a|in|im) tempo\b(?! d)|\bau mouv|^tempo\W*$", Kind.A_TEMPO, 0.0),
    (r"\bdoppio movimento", Kind.TEMPO_STEP, 2.0),
    (r"\bmeno (mosso|allegro|vivo|presto)|\bpiu (lento|largo|adagio)", Kind.TEMPO_STEP, 0.85),
    (r"\bpiu (mosso|allegro|vivo|presto|animato)|\bmeno lento", Kind.TEMPO_STEP, 1.15),
    (
        r"\b(rit|riten\w*|ritard\w*|rall\w*|allarg\w*|slentando|calando|smorz\w*|morendo|cedez)\b",
        Kind.TEMPO_RAMP,
        -1.0,
    ),
    (r"\b(accel\w*|stringendo|string\.|affrett\w*)", Kind.TEMPO_RAMP, 1.0),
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
_DYNAMIC = re.compile(rf"(?:(sff?z?|rfz?|rinf|ff?z)|(f(?=p)))?({_LEVEL})?")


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
    for word in re.findall(r"[a-z]+", _plain(text)):
        if found := _DYNAMIC.fullmatch(word):
            forced, sudden, level = found.groups()
            if forced or sudden:
                yield Kind.SFORZANDO, 0.0
            if level:
                yield Kind.DYNAMIC, _steps(level)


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

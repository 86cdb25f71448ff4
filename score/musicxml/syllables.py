"""Words that are drawn out over several beats or bars, such as "ri - tar - dan - do"."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from .words import letters, meanings
from .written import Kind, Sign

DRAWN_OUT = {
    "accelerando", "allargando", "calando", "crescendo", "decrescendo", "diminuendo", "morendo",
    "rallentando", "ritardando", "ritenuto", "slentando", "smorzando", "stringendo",
}  # fmt: skip
MOST_SYLLABLES = 5


class Syllable(NamedTuple):
    text: str
    at_q: float
    signs: list[Sign]  # of its measure


@dataclass
class Syllables:
    """Files hold each syllable as a direction of its own, or all of them with dashes between."""

    recent: deque[Syllable] = field(default_factory=lambda: deque(maxlen=MOST_SYLLABLES))

    def read(self, text: str, at_q: float, signs: list[Sign]) -> None:
        """A word that this text completes gets its signs where it began."""
        for run in letters(text):
            self.recent.append(Syllable(run, at_q, signs))
            for first in range(len(self.recent) - 1):
                syllables = list(self.recent)[first:]
                if (word := "".join(syllable.text for syllable in syllables)) in DRAWN_OUT:
                    _sign(word, syllables)
                    break


def _sign(word: str, syllables: list[Syllable]) -> None:
    for _, at_q, signs in syllables[1:]:
        # The middle of "de - cres - cen - do" has been taken for a crescendo.
        if (mistaken := Sign(at_q, Kind.DYNAMIC_WORD, 1.0)) in signs[-MOST_SYLLABLES:]:
            signs.remove(mistaken)
    _, at_q, signs = syllables[0]
    signs.extend(Sign(at_q, *meaning) for meaning in meanings(word))

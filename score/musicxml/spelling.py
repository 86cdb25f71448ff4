"""Letter names, accidentals and note values."""

from dataclasses import dataclass, field

from .document import Element, mistake

LETTERS = "CDEFGAB"
NATURALS = dict(zip(LETTERS, (0, 2, 4, 5, 7, 9, 11), strict=True))
ORDER_OF_SHARPS = "FCGDAEB"
ACCIDENTALS = {"flat-flat": -2, "flat": -1, "natural": 0, "sharp": 1, "double-sharp": 2}
NOTE_VALUES_Q = {"maxima": 32.0, "long": 16.0, "breve": 8.0, "whole": 4.0, "half": 2.0}
NOTE_VALUES_Q |= {"quarter": 1.0, "eighth": 0.5, "16th": 0.25, "32nd": 0.125}
NOTE_VALUES_Q |= {f"{2**power}th": 4 / 2**power for power in range(6, 11)}


def natural_pitch(step: Element) -> int:
    try:
        return NATURALS[(step.text or "").strip().upper()]
    except KeyError:
        raise mistake(step, "must be a letter from A to G") from None


@dataclass
class Spelling:
    """The key signature and the accidentals so far in the bar, which ornaments obey."""

    fifths: int = 0
    in_bar: dict[int, int] = field(default_factory=dict)  # alterations, by the natural's pitch

    def neighbour(self, natural: int, direction: int, accidental: str | None) -> int:
        """The written pitch one letter above (1) or below (-1)."""
        natural += direction
        natural += 0 if natural % 12 in NATURALS.values() else direction
        letter = next(name for name, pitch in NATURALS.items() if pitch == natural % 12)
        in_key = (self.fifths - ORDER_OF_SHARPS.index(letter) + 6) // 7
        return natural + ACCIDENTALS.get(accidental or "", self.in_bar.get(natural, in_key))

"""Teach the nets of the 1992 paper from four KTH rules, and see how well they follow them.

    python -m agogic.training.padova DATA/keys/songs/dev

They learn from made-up melodies. The folder's MIDI files are only for the test.
"""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from ..engine.analyser import analyse
from ..models.backprop import Net, train
from ..models.padova import INPUTS, PAPERS_INPUTS, TAUGHT_K, UNITS, WEIGHTS, patterns
from ..models.weights import save_weights, weights_path
from ..rules.charge import melodic_charge
from ..rules.codify import codify
from ..rules.contour import high_loud, leap_tone_duration
from ..rules.duration import duration_contrast
from ..rules.palette import in_sequence
from ..rules.reading import Reading
from ..score.arrays import Floats
from ..score.files import load
from ..score.notes import Notes
from ..score.score import Score
from ..score.tempo import TempoMap

TEACHERS = (duration_contrast, melodic_charge, high_loud, leap_tone_duration)
TESTED_K = (1.0, 3.0, 5.0, 7.0, 9.0)
HIDDEN = 20
RHYTHMS_Q = (
    (1,),
    (1,),
    (2,),
    (3,),
    (0.5, 0.5),
    (0.5, 0.5),
    (0.25,) * 4,
    (1, 0.5),
    (1.5, 0.5),
    (0.75, 0.25),
)
EXTREME_SHARE = 0.01


@dataclass(frozen=True)
class Lesson:
    """The notes of some melodies: what the nets read, and what the rules do at each K."""

    cues: dict[str, Floats]
    by_rules: dict[tuple[str, float], Floats]

    @classmethod
    def of(cls, melodies: Sequence[Score]) -> Self:
        lines = [Reading(score, analyse(score)).voices for score in melodies]
        is_note = np.concatenate([line.is_note for line in lines])
        coded = [codify(line) for line in lines]
        cues = {name: np.concatenate([c[name] for c in coded])[is_note] for name in coded[0]}
        by_rules = {}
        for k in TESTED_K:
            played = [in_sequence(line, [(rule.formula, k) for rule in TEACHERS]) for line in lines]
            by_rules["time", k] = np.concatenate([p.ioi_ms / p.written_ms - 1 for p in played])[
                is_note
            ]
            by_rules["loudness", k] = np.concatenate([p.level_db for p in played])[is_note]
        return cls(cues, by_rules)


def made_up_melody(random: np.random.Generator) -> Score:
    figures = random.integers(len(RHYTHMS_Q), size=20)
    duration_q = np.concatenate([RHYTHMS_Q[i] for i in figures])
    pitch = [66]
    for size in np.minimum(random.geometric(0.27, len(duration_q) - 1) - 1, 19):
        rises = random.random() < 0.5 - (pitch[-1] - 66) / 50
        pitch.append(pitch[-1] + (size if rises else -size))
    notes = Notes.of(np.cumsum(duration_q) - duration_q, duration_q, pitch)
    return Score(notes, TempoMap.steady(np.exp(random.uniform(np.log(0.22), np.log(1.2)))))


def teach(
    lesson: Lesson, quantity: str, inputs: Sequence[str], ks: Sequence[float], epochs: int
) -> Net:
    """With several K, the net gets K as an input. Errors count in proportion to each K's size."""
    given = np.vstack([patterns(lesson.cues, inputs, k if len(ks) > 1 else None) for k in ks])
    wanted = np.concatenate([lesson.by_rules[quantity, k] for k in ks])[:, None] / UNITS[quantity]
    importance = np.repeat(np.power(ks, -1.5), len(wanted) // len(ks))[:, None]
    importance /= importance.mean()
    return train(given, wanted, HIDDEN, epochs=epochs, rate=0.015, batch=128, importance=importance)


def play(net: Net, test: Lesson, quantity: str, inputs: Sequence[str], k: float) -> Floats:
    reads_k = len(net.to_hidden) > len(inputs)
    return UNITS[quantity] * net(patterns(test.cues, inputs, k if reads_k else None))[:, 0]


def report(title: str, test: Lesson, quantity: str, by_k: Mapping[float, Floats]) -> None:
    """Pearson's r with the rules, and the net's size over theirs where they are most extreme."""
    cells = []
    for k, played in sorted(by_k.items()):
        wanted = test.by_rules[quantity, k]
        extreme = np.abs(wanted) >= np.quantile(np.abs(wanted), 1 - EXTREME_SHARE)
        size = np.abs(played[extreme]).mean() / np.abs(wanted[extreme]).mean()
        cells.append(f"{k:g}: {np.corrcoef(played, wanted)[0, 1]:.3f} ({size:.2f})")
    print(f"{quantity:9}{title:44}", *cells, sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("melodies", type=Path, help="a folder of MIDI melodies to test on")
    parser.add_argument("--epochs", type=int, default=600)
    args = parser.parse_args()
    random = np.random.default_rng(0)
    lesson = Lesson.of([made_up_melody(random) for _ in range(200)])
    test = Lesson.of([load(path) for path in sorted(args.melodies.rglob("*.mid"))])
    print(f"{len(test.cues['duration'])} unseen notes. By K: r (size on the most extreme 1 %)")

    arrays: dict[str, Floats] = {}
    for quantity, inputs in INPUTS.items():
        trials = {
            "the paper's inputs, a net for each K": inputs[:PAPERS_INPUTS],
            **{
                f"all but {n}, a net for each K": tuple(i for i in inputs if i != n)
                for n in inputs[PAPERS_INPUTS:]
            },
            "all inputs, a net for each K": inputs,
        }
        for title, chosen in trials.items():
            nets = {k: teach(lesson, quantity, chosen, (k,), args.epochs // 4) for k in TAUGHT_K}
            report(
                title,
                test,
                quantity,
                {k: play(n, test, quantity, chosen, k) for k, n in nets.items()},
            )
        net = teach(lesson, quantity, inputs, TAUGHT_K, args.epochs)
        by_k = {k: play(net, test, quantity, inputs, k) for k in TESTED_K}
        report("K as an input", test, quantity, by_k)
        between = {(a + b) / 2: (by_k[a] + by_k[b]) / 2 for a, b in pairwise(TAUGHT_K)}
        report("interpolated, as the mix plays it", test, quantity, between)
        arrays |= net.arrays(f"{quantity}_")
    save_weights(weights_path(WEIGHTS), arrays)


if __name__ == "__main__":
    main()

"""Section 4 of Bresin, De Poli and Vidolin (1992), on its own piece: the minuet of op. 31 no. 3.

    python benchmarks/beethoven_minuet.py PIANISTS/dev

Errors are the root mean square of the log of a note's duration over the pianist's, in per cent, as
a mean over five nets. Bars with the same music are all taught or all unseen.
"""

import argparse
from pathlib import Path

import numpy as np

from agogic.engine import Controls, mix, perform, prepare
from agogic.engine.imitation import PaperReading
from agogic.engine.learning import Take, style_from
from agogic.models.personal.measuring import measure
from agogic.models.personal.paper_nets import UNITS, PaperNet, hearing, teach
from agogic.score import load
from agogic.score.arrays import last_at_or_before
from agogic.training.pianists_corpus import Piece

SEEDS = range(5)


def imitations(reading, played, taught, seed):
    """What each net plays for the whole piece, having been taught some of it."""
    inputs, lesson = reading.inputs, np.where(taught[:, None], played, np.nan)

    def alone(inputs, ecological=False, lesson=lesson):
        return PaperNet.learn(inputs, lesson, ecological, seed).play(inputs)

    listener = teach(hearing(inputs, lesson), lesson, seed)
    yield "As written", np.zeros_like(played)
    yield "Four inputs", alone(inputs[:, :-1])
    yield "With phrase edges", alone(inputs)
    yield "Ecological, hearing the pianist", UNITS * listener(hearing(inputs, played))
    yield "The same net, free-running", PaperNet(listener).play(inputs)
    yield "Ecological, taught to run free", alone(inputs, ecological=True)
    again = reading.is_repeat[:, None]
    if (taught & reading.is_repeat).any():
        each = [alone(inputs, lesson=np.where(own, lesson, np.nan)) for own in (again, ~again)]
        yield "A net for each time through", np.where(again, *each)


def print_errors(take):
    reading, page = PaperReading(take.page), take.page
    played = reading.played(measure(page, max(take.playings, key=lambda p: len(p.notes))))
    onset = last_at_or_before(page.score.onsets.at_q, reading.line.onset_q + 1e-6)
    lessons = {
        "three bars": page.places.bar[onset] <= 3,
        "half the bars": page["bar_figure"][page.outline.top[onset]] % 2 == 0,
    }
    for name, taught in lessons.items():
        errors = {}
        for seed in SEEDS:
            for net, ours in imitations(reading, played, taught, seed):
                squares = (ours - played)[:, 0] ** 2
                both = [np.nanmean(squares[own]) for own in (taught, ~taught)]
                errors.setdefault(net, []).append(100 * np.sqrt(both))
        print(f"\n{f'Taught {name} ({taught.sum()} of {len(taught)} notes)':44} taught  unseen")
        for net, each in errors.items():
            print(f"  {net:40}", *(f"{error:7.1f}" for error in np.mean(each, axis=0)))


def beats_s(score, notes, onset_s):
    """[bar, 3]: the lengths of the quarters of each full bar."""
    at_q, chord = np.unique(score.notes.onset_q[notes], return_inverse=True)
    at_s = np.bincount(chord, onset_s) / np.bincount(chord)
    lines_q = score.meters.bar_lines_q(at_q[-1])
    starts_q = lines_q[:-1][np.isclose(np.diff(lines_q), 3)]
    return np.diff(np.interp(starts_q[:, None] + np.arange(4), at_q, at_s))


def print_pulses(take):
    score, playing = take.plan.score, max(take.playings, key=lambda p: len(p.notes))
    theirs = beats_s(score, playing.notes, playing.onset_s)
    performances = {
        "Net with phrase edges": perform(score, style_from([take], "phrase")),
        "Ecological net": perform(score, style_from([take], "ecological")),
        "A net for each time through": perform(score, style_from([take], "phrase", True)),
        "`pianist`": mix(take.plan, Controls()),
        "Learned corrections": perform(score, style_from([take])),
    }
    beats = {"The pianist": theirs} | {
        name: beats_s(score, playing.notes, ours.onset_s[playing.notes])
        for name, ours in performances.items()
    }

    def is_v(lengths):
        return (lengths[:, 1] < lengths[:, 0] - 1e-4) & (lengths[:, 0] < lengths[:, 2] - 1e-4)

    print(f"\n{f'V pattern, in {len(theirs)} bars':32}  bars  shared  median beats, % of a third")
    for name, lengths in beats.items():
        shares = np.median(300 * lengths / lengths.sum(axis=1, keepdims=True), axis=0)
        counts = f"{is_v(lengths).sum():6}{(is_v(lengths) & is_v(theirs)).sum():8}"
        print(f"  {name:30}{counts}", *(f"{share:6.1f}" for share in shares))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    piece = Piece(parser.parse_args().corpus / "Beethoven_Piano_Sonatas_18-3")
    for name in piece.takes:
        print(name)
        recording = load(piece.recording(name))
        # The paper's phrase edges are the score's slurs; the pulse is counted on an even tempo.
        print_errors(Take.of(prepare(piece.marked, only_for=Controls()), recording))
        print_pulses(Take.of(prepare(piece.plain, only_for=Controls()), recording))


if __name__ == "__main__":
    main()

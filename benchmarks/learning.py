"""How much closer to a player a learned style is than `pianist`, on music that it has not heard.

    python benchmarks/learning.py PIANISTS/dev [--takes N] [--marked]

half: learned from the first half of a take, judged on its second half.
three bars: from the first three, or three a quarter of the way in; judged on the rest of the take.
elsewhere: the same style on another piece, judged against that piece's own pianists.
same player: on another piece that the corpus has from this player, judged against that take.
Sizes are the mean |log| of ours over the player's, so 0 is best. Each piece counts once.
"""

import argparse
import re
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from agogic.engine.controls import Controls
from agogic.engine.learning import Take, style_from
from agogic.engine.mixer import mix
from agogic.engine.pipeline import perform, prepare
from agogic.score import load
from agogic.score.arrays import take_rows
from agogic.score.errors import Refusal
from agogic.training.pianists_corpus import pieces
from agogic.training.pianists_measures import HEADLINE, Sheet, correlation, curves, deviation

SHOWN = (*HEADLINE, "asynchrony")


def as_played(piece, performance):
    """In the rows of the sheet. Repeats that the pianists skip are cut out."""
    score, sheet = performance.score, piece.sheet
    rows = piece.rows_of(score)
    notes = np.flatnonzero((rows >= 0) & (np.array(sheet.pitch)[rows] == score.notes.pitch))[::-1]
    played = np.full((len(sheet.ids), 5), np.nan)
    at_q = score.marks.written_onset_q if score.marks else score.notes.onset_q
    columns = (performance.onset_s, performance.duration_s, performance.velocity, 0 * at_q, at_q)
    played[rows[notes]] = np.column_stack(columns)[notes]
    found = np.flatnonzero(np.isfinite(played[:, 0]))
    steps, gaps = np.diff(sheet.onset[found]), np.diff(played[found, 0])
    cut = gaps - steps * np.median(gaps[steps > 0] / steps[steps > 0])
    played[found[1:], 0] -= np.cumsum(cut * (np.abs(np.diff(played[found, 4]) - steps) > 1))
    return played[:, :4]


def closeness(sheet, ours, takes, rows):
    """[r or size error, aspect] on some rows of the sheet."""
    part = Sheet([], [], sheet.onset[rows], sheet.duration[rows])
    a, others = curves(part, ours[rows]), [curves(part, take[rows]) for take in takes]
    r = [[correlation(a[name], b[name]) for name in SHOWN] for b in others]
    sizes = [
        [abs(np.log(deviation(a[name]) / deviation(b[name]))) for name in SHOWN] for b in others
    ]
    return np.mean([r, sizes], axis=1)


def recorded(recording, given, rows):
    """The stretch of a recording in which some rows of the sheet are played."""
    first_s, last_s = np.nanmin(given[rows, 0]) - 0.01, np.nanmax(given[rows, 0]) + 0.01
    within = (recording.onset_s > first_s) & (recording.onset_s < last_s)
    return replace(recording, notes=take_rows(recording.notes, within))


def played_by(corpus, name, but):
    """A take's name is its player's, then a number."""
    player = re.split(r"\d", name)[0]
    return [
        (j, take)
        for j, piece in enumerate(corpus)
        for other, take in piece.takes.items()
        if j != but and re.split(r"\d", other)[0] == player
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--takes", type=int, help="at most so many of each piece")
    parser.add_argument("--every", type=int, default=1, help="use every Nth piece")
    parser.add_argument("--marked", action="store_true", help="from score.mxl, not plain.mid")
    args = parser.parse_args()
    corpus = pieces(args.corpus)[:: args.every]
    scores = [piece.marked if args.marked else piece.plain for piece in corpus]
    plans = [prepare(score, only_for=Controls()) for score in scores]
    usual = [as_played(p, mix(plan, Controls())) for p, plan in zip(corpus, plans, strict=True)]
    results, refused, slowest_s = {}, 0, 0.0

    def compare(label, learner, i, style, takes, rows):
        learned = as_played(corpus[i], perform(scores[i], style))
        both = [closeness(corpus[i].sheet, ours, takes, rows) for ours in (usual[i], learned)]
        results.setdefault(label, {}).setdefault(learner, []).append(both)

    for i, piece in enumerate(corpus):
        bar = piece.plain.meters.locate(piece.plain.notes.onset_q).bar
        lessons = {
            "half": piece.sheet.onset < piece.sheet.onset[len(bar) // 2],
            "first three bars": bar < bar[0] + 3,
            "three bars": np.isin(bar, bar[len(bar) // 4] + np.arange(3)),
        }
        for nth, (name, given) in enumerate(list(piece.takes.items())[: args.takes]):
            recording = load(piece.recording(name))
            other = (i + len(corpus) // 3 + nth) % len(corpus)
            other = other if other != i else i - 1
            for label, heard in lessons.items():
                start_s = time.process_time()
                try:
                    style = style_from([Take.of(plans[i], recorded(recording, given, heard))])
                except Refusal:
                    refused += 1
                    continue
                slowest_s = max(slowest_s, time.process_time() - start_s)
                compare(label, i, i, style, [given], ~heard)
                theirs = list(corpus[other].takes.values())[:4]
                compare(f"{label}, elsewhere", i, other, style, theirs, slice(None))
                for j, take in played_by(corpus, name, but=i)[:1]:
                    compare(f"{label}, same player", i, j, style, [take], slice(None))

    print(f"{'':32}", *(f"{name[:9]:>9}" for name in (*SHOWN, "mean of 4")))
    for label, by_piece in results.items():
        before, after = np.mean([np.mean(each, axis=0) for each in by_piece.values()], axis=0)
        print(label)
        for what, row in {
            "r, pianist": before[0],
            "r, gain": after[0] - before[0],
            "size error, pianist": before[1],
            "size error, learned": after[1],
        }.items():
            print(f"  {what:30}", *(f"{value:9.3f}" for value in (*row, row[:4].mean())))
    print(f"{refused} refused; the slowest learning took {slowest_s:.1f} s of CPU time")


if __name__ == "__main__":
    main()

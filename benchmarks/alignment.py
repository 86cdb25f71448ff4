"""How well `agogic learn` aligns recordings with their scores, and tells other pieces apart.

    python benchmarks/alignment.py PIANISTS/dev

A pair agrees if the corpus gives that score note the same onset in the recording. The damaged
takes have 5 % each of wrong, missing and extra notes; an excerpt is 40 notes from the middle.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from agogic.models.personal.alignment import align, is_same_piece
from agogic.models.pianist.outline import Outline
from agogic.score import load
from agogic.score.arrays import take_rows
from agogic.score.notes import Notes
from agogic.training.pianists_corpus import pieces


def damaged(take, random):
    notes = take.notes
    fate = random.random(len(notes))
    slip = random.choice([-2, -1, 1, 2], len(notes))
    rows = np.r_[np.flatnonzero(fate > 0.05), np.flatnonzero(fate > 0.95)]
    is_slip = np.r_[fate[fate > 0.05] < 0.1, np.ones((fate > 0.95).sum(), bool)]
    pitch = notes.pitch[rows] + is_slip * slip[rows]
    return replace(take, notes=Notes.of(notes.onset_q[rows], notes.duration_q[rows], pitch))


def excerpt(take):
    middle = len(take.notes) // 2
    return replace(take, notes=take_rows(take.notes, slice(middle, middle + 40)))


def judge(piece, score, outline, given, take):
    """Pairs that agree, that the corpus can judge and that it has; and whether we accept."""
    passages = align(outline.score, take)
    both = [np.c_[passage.written, passage.played] for passage in passages]
    written, played = np.concatenate([np.zeros((0, 2), int), *both]).T
    rows = piece.rows_of(score)[outline.rows][written]
    given_s = np.where(rows >= 0, given[rows, 0], np.nan)
    agree = np.abs(given_s - take.onset_s[played]) < 0.003
    in_take = (given[:, 0] > take.onset_s[0] - 0.003) & (given[:, 0] < take.onset_s[-1] + 0.003)
    return (
        agree.sum(),
        np.isfinite(given_s).sum(),
        in_take.sum(),
        is_same_piece(passages, len(take.notes)),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--takes", type=int, help="at most so many of each piece")
    args = parser.parse_args()
    corpus, random = pieces(args.corpus), np.random.default_rng(0)
    rows, strangers, start_s = {}, {}, time.process_time()
    for i, piece in enumerate(corpus):
        plain, marked = Outline.of(piece.plain), Outline.of(piece.marked)
        for nth, (name, given) in enumerate(list(piece.takes.items())[: args.takes]):
            take = load(piece.recording(name))
            for label, case in {
                "plain.mid": (piece.plain, plain, given, take),
                "score.mxl": (piece.marked, marked, given, take),
                "damaged": (piece.plain, plain, given, damaged(take, random)),
                "excerpt": (piece.plain, plain, given, excerpt(take)),
            }.items():
                rows.setdefault(label, []).append(judge(piece, *case))
            other = Outline.of(corpus[(i + 1 + nth % (len(corpus) - 1)) % len(corpus)].plain)
            for label, played in {"whole": take, "excerpt": excerpt(take)}.items():
                accepted = is_same_piece(align(other.score, played), len(played.notes))
                strangers.setdefault(label, []).append(accepted)
    print(f"{'':12}{'takes':>6}{'agree':>8}{'found':>8}{'accepted':>10}")
    for label, results in rows.items():
        agree, judged, given, accepted = np.array(results).T
        figures = f"{agree.sum() / judged.sum():8.1%}{agree.sum() / given.sum():8.1%}"
        print(f"{label:12}{len(results):6}{figures}{accepted.sum():10.0f}")
    for label, accepted in strangers.items():
        print(f"{label} takes against another piece's score: {sum(accepted)} accepted")
    print(f"{time.process_time() - start_s:.0f} s")


if __name__ == "__main__":
    main()

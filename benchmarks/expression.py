"""Render a split of the pianists' corpus in several forms with `agogic render`, and score each.

    expression.py CORPUS OUT [FORM...] [--style NAME]

OUT gets a folder of renderings for each form. docs/pianist.md defines the figures.
"""

import argparse
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from score_expression import read_rendering

from agogic.score import Performance, load, save
from agogic.training.pianist import variants
from agogic.training.pianists_corpus import pieces
from agogic.training.pianists_measures import (
    ASPECTS,
    HEADLINE,
    correlation,
    curves,
    judge,
    summarise,
)

NOTATION_VELOCITIES = (16, 33, 49, 64, 80, 96, 112, 126)  # ppp to fff, as MuseScore plays them


def with_notation_dynamics(piece):
    marks, rows = piece.marked.marks, piece.rows_of(piece.marked)
    steps = np.zeros(len(piece.plain.notes))
    steps[rows[rows >= 0]] = marks.dynamic[rows >= 0]
    velocity = np.interp(steps, np.arange(-3, 5), NOTATION_VELOCITIES).astype(int)
    return replace(piece.plain, notes=replace(piece.plain.notes, velocity=velocity))


VARIANTS = {
    "half-values": lambda piece: variants.in_other_values(piece.plain, 0.5),
    "double-values": lambda piece: variants.in_other_values(piece.plain, 2.0),
    "double-values-same-signature": lambda p: variants.in_other_values(
        p.plain, 2.0, same_bars=False
    ),
    "no-signature": lambda piece: variants.without_signature(piece.plain),
    "notation-dynamics": with_notation_dynamics,
    "shortened": lambda piece: variants.shortened(piece.plain, 0.8),
    "one-track": lambda piece: variants.in_one_track(piece.plain),
}
FORMS = ("plain", "musicxml", "seeded", *VARIANTS)


def render(corpus, form, folder, style):
    """Returns the files that were rendered."""
    (folder / "in").mkdir(parents=True, exist_ok=True)
    sources = []
    for piece in corpus:
        original = piece.folder / ("score.mxl" if form == "musicxml" else "plain.mid")
        sources.append(folder / "in" / f"{piece.name}{original.suffix}")
        if form in VARIANTS:
            save(Performance.as_written(VARIANTS[form](piece)), sources[-1])
        else:
            shutil.copyfile(original, sources[-1])
    options = {"musicxml": ["--notes"], "seeded": ["--seed", "1"]}.get(form, [])
    command = [Path(sys.executable).with_name("agogic"), "render", "--style", style, *options]
    subprocess.run([*command, *sources, "-o", folder], check=True, stdout=subprocess.DEVNULL)
    return sources


def report(corpus, form, folder, sources):
    judged, lengths, levels = [], [], []
    for piece, source in zip(corpus, sources, strict=True):
        played = read_rendering(folder, piece.name, piece.sheet)
        judged.append(judge(piece.sheet, piece.curves, played))
        written, performed = load(source), load(folder / f"{piece.name}.mid")
        written_s, performed_s = (s.tempo.seconds(s.end_q) for s in (written, performed))
        lengths.append(abs(performed_s / written_s - 1))
        levels.append(abs(performed.notes.velocity.mean() - written.notes.velocity.mean()))
    total = summarise(judged)
    largest = max(figures[f"size_{aspect}"] for figures in judged for aspect in HEADLINE)
    print(
        f"{form:30}{total['mean_r']:6.3f}",
        *(f"{total[a]:6.3f}/{total[f'size_{a}']:4.2f}" for a in ASPECTS),
        f"{largest:7.2f} {100 * max(lengths):6.1f} {max(levels):8.1f}",
    )


def report_takes(corpus, central, seeded):
    agreement = []
    for piece in corpus:
        a, b = (
            curves(piece.sheet, read_rendering(f, piece.name, piece.sheet))
            for f in (central, seeded)
        )
        agreement.append([correlation(a[aspect], b[aspect]) for aspect in HEADLINE])
    print("r of the seeded take with the central one:", *np.mean(agreement, axis=0).round(3))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("forms", nargs="*", default=FORMS, help=", ".join(FORMS))
    parser.add_argument("--style", default="pianist")
    args = parser.parse_args()
    corpus = pieces(args.corpus)
    print(f"{'r/size; then the worst piece':30}mean_r", *(f"{a:>11.11}" for a in ASPECTS), end="")
    print("    size length% velocity")
    for form in args.forms:
        report(corpus, form, args.out / form, render(corpus, form, args.out / form, args.style))
    if {"plain", "seeded"} <= set(args.forms):
        report_takes(corpus, args.out / "plain", args.out / "seeded")


if __name__ == "__main__":
    main()

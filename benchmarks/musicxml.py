"""Read every score of the pianists' corpus and of the MusicXML test suite.

    python benchmarks/musicxml.py PIANISTS SUITE

A corpus note is found if we play its id, or that of its unison, at its pitch. Time is CPU time,
beside that of lxml merely parsing the same files.
"""

import argparse
import time
import zipfile
from pathlib import Path

import numpy as np
from lxml import etree

from agogic.score import load
from agogic.score.errors import Refusal
from agogic.training.pianists_corpus import pieces


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pianists", type=Path)
    parser.add_argument("suite", type=Path)
    args = parser.parse_args()
    found, notes, spent_s = [], 0, np.zeros(2)
    for piece in pieces(args.pianists / "train") + pieces(args.pianists / "dev"):
        times_s = [time.process_time()]
        score = piece.marked
        times_s.append(time.process_time())
        with zipfile.ZipFile(piece.folder / "score.mxl") as archive:
            etree.fromstring(archive.read("score.musicxml"))
        spent_s += np.diff([*times_s, time.process_time()])
        rows, pitch = piece.rows_of(score), np.array(piece.sheet.pitch)
        found.append((len(set(rows[(rows >= 0) & (pitch[rows] == score.notes.pitch)])), len(pitch)))
        notes += len(score.notes)
    ours, theirs = np.array(found).T
    print(f"{len(found)} scores: {ours.sum() / theirs.sum():.2%} of the corpus's notes found,")
    print(f"at least {min(ours / theirs):.1%} in each; {1e6 * spent_s[0] / notes:.0f} us a note,")
    print(f"{spent_s[0] / spent_s[1]:.1f} times the bare parse")

    files = [path for path in sorted(args.suite.iterdir()) if path.suffix.endswith(("xml", "mxl"))]
    read = 0
    for path in files:
        try:
            load(path)
            read += 1
        except Refusal as refusal:
            print(refusal)
    print(f"{read} of the suite's {len(files)} files read")


if __name__ == "__main__":
    main()

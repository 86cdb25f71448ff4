"""What the entropy control does, over a folder of themes.

python benchmarks/improviser.py KEYS/songs/dev
"""

import argparse
from pathlib import Path

import numpy as np

from agogic.engine.improvising import SLACK_Q, improvise
from agogic.training.keys_corpus import read_labelled

THEMES, ROUNDS = 20, 30
SCALES = ({0, 2, 4, 5, 7, 9, 11}, {0, 2, 3, 5, 7, 8, 10, 11})


def measure(piece, entropy):
    theme = improvise(piece.score, entropy=0, solo=True)
    bars = len(theme.meters.bar_lines_q(theme.end_q - SLACK_Q))
    notes = improvise(theme, ROUNDS * bars, entropy).notes
    period_q = theme.meters.bar_lines_q(theme.end_q + 16)[bars]
    at_q = period_q * np.arange(ROUNDS)[:, None] + theme.notes.onset_q
    sung = notes.pitch[np.searchsorted(notes.onset_q, at_q + 1e-6) - 1]
    shares = [np.unique(place, return_counts=True)[1] / ROUNDS for place in sung.T]
    key = np.bincount(piece.key[piece.key >= 0]).argmax()
    moves = np.abs(np.diff(notes.pitch))
    return (
        np.mean([p @ np.log2(1 / p) for p in shares]),
        np.mean(sung == theme.notes.pitch),
        np.mean([(pitch - key) % 12 in SCALES[key // 12] for pitch in notes.pitch]),
        np.mean(moves <= 4),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("songs", type=Path)
    pieces = read_labelled(parser.parse_args().songs)[:THEMES]
    print("entropy  bits a note  theme's pitch  in the labelled key  moves of a third or less")
    for entropy in np.linspace(0, 1, 5):
        bits, kept, in_key, near = np.mean([measure(piece, entropy) for piece in pieces], axis=0)
        print(f"{entropy:7.2f}  {bits:11.2f}  {kept:13.0%}  {in_key:19.1%}  {near:24.0%}")

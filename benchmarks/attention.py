"""MOOD's figures on the dev sets: prediction, types of music and speed.

python benchmarks/attention.py DATA
"""

import argparse
import time
from pathlib import Path

import numpy as np

from agogic.engine.suggestion import SURE
from agogic.models.attention.kinds import KINDS, judge_kind
from agogic.models.attention.mood import Mood, attend
from agogic.models.attention.saliency import saliency_of
from agogic.models.attention.state import pitched_notes
from agogic.models.listening.replay import track_voices
from agogic.models.listening.voices import find_voices
from agogic.models.musact.expectation import expect_chords
from agogic.training.kinds import pianists_pieces, pieces_by_kind

PIANO = slice(KINDS.index("baroque"), None)


def prediction(name, scores, voices_of=find_voices):
    """Bits count every note, a voice's first too; guesses count every note that has a next."""
    pieces = [(score, voices_of(score)) for score in scores]
    for model, long_term in (("with the long-term model", True), ("MOOD alone", False)):
        bits, right = [], []
        for score, voices in pieces:
            _, notes = pitched_notes(score, voices)
            Mood(long_term=long_term).hear(notes)
            goes_on = voices.next_note >= 0
            bits += notes["surprise_bits"].tolist()
            right += (notes["next_pitch"] == notes["pitch"][voices.next_note])[goes_on].tolist()
        print(f"{name}, {model}: {np.mean(bits):.3f} bits, {np.mean(right):.1%} first guesses")


def kinds(name, pieces):
    votes = np.array([judge_kind(score) for score, _ in pieces])
    kind = np.array([kind for _, kind in pieces])
    table = np.zeros((len(KINDS), len(KINDS)), int)
    np.add.at(table, (kind, votes.argmax(axis=1)), 1)
    print(f"\n{name}, heard as: {', '.join(KINDS)}")
    for each, row in zip(KINDS, table, strict=True):
        print(f"  {each:10}", *(f"{count:4}" for count in row))
    present = table.sum(axis=1) > 0
    recall = table.diagonal() / np.maximum(table.sum(axis=1), 1)
    print(f"  right, a mean over the kinds: {recall[present].mean():.1%}", end="; ")
    print(f"over the three of piano music: {recall[PIANO].mean():.1%}")
    is_piano = kind >= PIANO.start
    sure = is_piano & (votes.max(axis=1) >= SURE)
    right = np.sum((votes.argmax(axis=1) == kind) & sure)
    print(f"  sure of {sure.sum()} of {is_piano.sum()} piano pieces, and right in {right}")


def speed(score):
    voices, count = find_voices(score), len(score.notes)
    print(f"\nMicroseconds of CPU a note, over {count} notes")
    jobs = {
        "saliency": lambda: saliency_of(score, voices),
        "all of attention": lambda: attend(score, voices),
        "chord expectation": lambda: expect_chords(score),
    }
    for name, job in jobs.items():
        job()
        start = time.process_time()
        job()
        print(f"  {name}: {(time.process_time() - start) / count * 1e6:.1f}")
    mood, spent = Mood(), []
    columns = (score.onset_s, score.notes.pitch, score.notes.velocity, voices.voice)
    for note in zip(*(column.tolist() for column in columns), strict=True):
        start = time.process_time()
        mood.note_on(*note)
        spent.append((time.process_time() - start) * 1e6)
    print("  attention, live: median {:.0f}, p99 {:.0f}".format(*np.percentile(spent, (50, 99))))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with keys/, chorales/ and pianists/")
    data = parser.parse_args().data
    pieces = list(pieces_by_kind(data, "dev"))
    songs, chorales = ([score for score, kind in pieces if kind == k] for k in (0, 1))
    piano = [score for score, kind in pieces if kind >= PIANO.start]
    prediction("Songs", songs)
    prediction("Songs, live voices", songs, track_voices)
    prediction("Chorales", chorales)
    prediction("Piano", piano)
    kinds("keys and chorales", pieces)
    kinds("pianists", list(pianists_pieces(data, "dev")))
    speed(max(piano, key=lambda score: len(score.notes)))


if __name__ == "__main__":
    main()

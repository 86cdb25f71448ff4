"""Prints our results beside those of Griffith, and of Tillmann and Bharucha.

python -m agogic.training.papers DATA
"""

import argparse
from itertools import chain
from pathlib import Path

from . import chords, degrees, keys
from .rhymes import read_rhymes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds keys/")
    songs = parser.parse_args().data / "keys" / "songs"
    # Every second song makes 60, as in the paper, from the whole of a book that is sorted by type.
    train, test = read_rhymes(songs / "train")[::2], read_rhymes(songs / "dev")
    print(f"{len(train)} children's songs to learn from and {len(test)} to test on, in all 12 keys")
    for line in chain(keys.report(train, test), degrees.report(train, test), chords.report()):
        print(line, flush=True)


if __name__ == "__main__":
    main()

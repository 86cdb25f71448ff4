"""Compare rendered performances with pianists' performances of the same scores.

    score_expression.py CORPUS RENDERINGS [--pieces] [--take NAME]

For each PIECE in CORPUS, RENDERINGS holds PIECE.mid, a performance of plain.mid with the same
notes. A performance of score.mxl also needs PIECE.csv, from `render --notes`. A piece that is
missing, or has under 90 % of its notes, scores zero. The last line is JSON. docs/pianist.md
defines the figures.
"""

import argparse
import json
from collections import defaultdict, deque
from pathlib import Path

import mido
import numpy as np

from agogic.score.arrays import Floats
from agogic.training.pianists_corpus import pieces, read_rows
from agogic.training.pianists_measures import (
    ASPECTS,
    DURATION,
    ONSET,
    PEDAL,
    Sheet,
    judge,
    summarise,
)


def read_midi(path: Path) -> dict[int, list[list[float]]]:
    """For each pitch, its notes in time order, in the columns of a take."""
    notes: dict[int, list[list[float]]] = defaultdict(list)
    sounding: dict[tuple[int, int], deque[list[float]]] = defaultdict(deque)
    now, pedal = 0.0, 0
    for message in mido.MidiFile(path):
        now += message.time
        if message.type == "control_change" and message.control == 64:
            pedal = message.value
        elif message.type == "note_on" and message.velocity:
            note = [now, np.nan, message.velocity, np.nan]
            notes[message.note].append(note)
            sounding[message.channel, message.note].append(note)
        elif message.type in ("note_on", "note_off") and sounding[message.channel, message.note]:
            note = sounding[message.channel, message.note].popleft()
            note[DURATION], note[PEDAL] = now - note[ONSET], pedal
    return notes


def match_by_order(notes: dict[int, list[list[float]]], sheet: Sheet) -> Floats:
    """The nth note of a pitch is the score's nth; a pitch with notes lost or added is unmatched."""
    played = np.full((len(sheet.ids), 4), np.nan)
    pitches = np.array(sheet.pitch)
    for pitch, rows in notes.items():
        if np.count_nonzero(pitches == pitch) == len(rows):
            played[pitches == pitch] = rows
    return played


def match_by_id(table: Path, notes: dict[int, list[list[float]]], sheet: Sheet) -> Floats:
    """Follow the table's ids to the MIDI file's notes, and cut out repeats that the pianists skip.

    Either id of a unison will do. Of an ornament's strokes, the first on the written pitch counts.
    """
    index = sheet.doubles | {note_id: i for i, note_id in enumerate(sheet.ids)}
    by_pitch = {pitch: np.array(rows) for pitch, rows in notes.items()}
    played = np.full((len(sheet.ids), 4), np.nan)
    position = np.full(len(sheet.ids), np.nan)
    for row in sorted(
        read_rows(table), key=lambda r: (r["id"] in sheet.doubles, float(r["onset"]))
    ):
        i = index.get(row["id"])
        if i is not None and np.isnan(position[i]) and sheet.pitch[i] in by_pitch:
            candidates = by_pitch[sheet.pitch[i]]
            errors = np.abs(candidates[:, ONSET] - float(row["onset"]))
            if errors.min() < 0.003:
                played[i], position[i] = candidates[errors.argmin()], float(row["score_onset"])
    found = np.flatnonzero(~np.isnan(position))
    if len(found) > 1:
        steps, gaps = np.diff(sheet.onset[found]), np.diff(played[found, ONSET])
        jumps = np.abs(np.diff(position[found]) - steps) > 1
        period = np.median(gaps[steps > 0] / steps[steps > 0])
        played[found[1:], ONSET] -= np.cumsum(np.where(jumps, gaps - steps * period, 0))
    return played


def read_rendering(folder: Path, name: str, sheet: Sheet) -> Floats:
    midi, table = folder / f"{name}.mid", folder / f"{name}.csv"
    if not midi.exists():
        return np.full((len(sheet.ids), 4), np.nan)
    notes = read_midi(midi)
    played = match_by_id(table, notes, sheet) if table.exists() else match_by_order(notes, sheet)
    played[np.isnan(played[:, DURATION])] = np.nan  # a note that never ends is not played
    return played


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("renderings", type=Path)
    parser.add_argument("--pieces", action="store_true", help="print a line for each piece")
    parser.add_argument("--take", default="", help="only takes whose name starts with this")
    args = parser.parse_args()
    results = []
    for piece in pieces(args.corpus):
        named = zip(piece.takes, piece.curves, strict=True)
        if takes := [take for name, take in named if name.startswith(args.take)]:
            played = read_rendering(args.renderings, piece.name, piece.sheet)
            results.append(judge(piece.sheet, takes, played))
            if args.pieces:
                figures = (f"{results[-1][a]:6.2f}" for a in (*ASPECTS, "coverage"))
                print(f"{piece.name:44.44}", *figures)
    if not results:
        parser.error(f"no pieces with takes in {args.corpus}")
    total = summarise(results)
    print(f"{'aspect':14}{'r':>7}{'pianists':>10}{'size':>7}")
    for a in ASPECTS:
        print(f"{a:14}{total[a]:7.3f}{total[f'pianists_{a}']:10.3f}{total[f'size_{a}']:7.2f}")
    print(json.dumps(total))


if __name__ == "__main__":
    main()

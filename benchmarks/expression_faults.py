"""Measure what a correlation hides, in renderings of plain.mid and in the pianists' own takes.

    expression_faults.py CORPUS RENDERINGS [--plots FOLDER]

docs/pianist.md defines the figures. A plot shows a rendering over the takes of its piece.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
from score_expression import read_rendering

from agogic.engine.analyser import analyse
from agogic.score import load
from agogic.training.pianists_corpus import mean_of_known, pieces
from agogic.training.pianists_measures import ONSET, VELOCITY, correlation, curves
from agogic.training.pianists_sound import Foot, clock, is_joined

RUN_GAP_S = 0.25  # at most, between the notes of a run
SETTLED_S = 0.15  # after a new chord, by when the old one should be gone
ENDING_S = 3.0
LOW_BASS = 48


def lurching(piece, played):
    """How much a gap in an even run differs from the one before, in per cent."""
    onsets = piece.plain.onsets
    times_s = np.add.reduceat(played[:, ONSET], onsets.first_note) / onsets.size
    written_s, steps = np.diff(onsets.at_s), np.diff(np.log(np.maximum(np.diff(times_s), 0.01)))
    even = (np.abs(np.diff(written_s)) < 1e-3) & (written_s[1:] <= RUN_GAP_S)
    return 100 * np.nanmean(np.abs(steps[even]))


def buried_melody(piece, played, analysis):
    """The share of chords in which the melody is softer than the mean of the other notes."""
    onsets, is_melody, velocity = piece.plain.onsets, analysis.voices.is_melody, played[:, VELOCITY]
    chord = np.add.reduceat(velocity, onsets.first_note) / onsets.size
    lead = (velocity - chord[onsets.of_note])[is_melody & (onsets.size[onsets.of_note] > 1)]
    return 100 * np.mean(lead[np.isfinite(lead)] < 0)


def blurred_changes(piece, played, foot, analysis):
    """The share of changes of chord over a new bass through which the pedal holds the old bass."""
    sheet, root = piece.sheet, analysis.harmony.chord_root
    bass = np.flatnonzero(analysis.voices.is_bass)
    old, new = bass[:-1], bass[1:]
    pitch_class = np.array(sheet.pitch) % 12
    changes = (root[old] != root[new]) & (pitch_class[old] != pitch_class[new])
    changes &= sheet.onset[old] + sheet.duration[old] <= sheet.onset[new] + 1e-3
    over_s = (foot.damped_s(played)[old] - played[new, ONSET])[changes]
    return 100 * np.mean(over_s[np.isfinite(over_s)] > SETTLED_S)


def lost_basses(piece, played, foot, analysis):
    """The share of low, short bass notes that are damped while their chord goes on above them."""
    sheet, root, pitch = piece.sheet, analysis.harmony.chord_root, piece.plain.notes.pitch
    onsets = piece.plain.onsets
    bass, above = onsets.first_note[:-1], onsets.first_note[1:]
    leaps = (
        (pitch[bass] < LOW_BASS) & (pitch[above] - pitch[bass] >= 7) & (root[bass] == root[above])
    )
    leaps &= sheet.onset[bass] + sheet.duration[bass] <= sheet.onset[above] + 1e-3
    leaps &= foot.is_down(played[above, ONSET] + SETTLED_S)
    over_s = (foot.damped_s(played)[bass] - played[above, ONSET])[leaps]
    return 100 * np.mean(over_s[np.isfinite(over_s)] < SETTLED_S)


def unsteadiness(piece, played):
    """The median change of tempo from one quarter to the next, in per cent."""
    return 100 * np.nanmedian(np.abs(np.diff(curves(piece.sheet, played)["rubato"])))


def ending(piece, played):
    """How much longer the last seconds take than at the performance's mean tempo, in per cent."""
    first_q, last_q = piece.sheet.onset[[0, -1]]
    from_q = last_q - ENDING_S / piece.plain.tempo.quarter_s[0]
    first_s, from_s, last_s = clock(piece.sheet, played, np.array([first_q, from_q, last_q]))
    return 100 * (
        (last_s - from_s) / (last_q - from_q) / (last_s - first_s) * (last_q - first_q) - 1
    )


def faults(piece, played, foot, analysis, is_legato):
    source = analysis.repeats.source
    again, velocity = np.flatnonzero(source >= 0), played[:, VELOCITY]
    return {
        "unevenness of runs, %": lurching(piece, played),
        "unsteadiness of the pulse, %": unsteadiness(piece, played),
        "melody buried, % of chords": buried_melody(piece, played, analysis),
        "bass held into a new chord, %": blurred_changes(piece, played, foot, analysis),
        "bass lost within a chord, %": lost_basses(piece, played, foot, analysis),
        "gaps in legato, % of notes": 100
        - 100 * np.nanmean(is_joined(piece.sheet, played, foot)[is_legato]),
        "pedal down, % of onsets": 100 * foot.is_down(played[:, ONSET] + SETTLED_S).mean(),
        "pedal changes a minute": 60 * (len(foot.lifts_s) - 1) / np.nanmax(played[:, ONSET]),
        "slowing at the end, %": ending(piece, played),
        "dynamics of a repeat, r": correlation(velocity[again], velocity[source[again]]) or np.nan,
    }


def plot(piece, played, path):
    import matplotlib.pyplot as plt

    ours, onsets = curves(piece.sheet, played), piece.plain.onsets
    figure, axes = plt.subplots(4, figsize=(16, 9), layout="constrained")
    for axis, aspect in zip(axes, ("dynamics", "rubato", "timing", "articulation"), strict=True):
        for take in [*piece.curves[:6], ours]:
            curve = take[aspect]
            if aspect in ("dynamics", "articulation"):
                curve = np.add.reduceat(curve, onsets.first_note) / onsets.size
            look = {"color": "crimson"} if take is ours else {"color": "grey", "linewidth": 0.5}
            axis.plot(curve[-400:], **look)
        axis.set_ylabel(aspect)
    figure.suptitle(f"{piece.name}: the last 400 onsets or quarters")
    figure.savefig(path, dpi=90)
    plt.close(figure)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("renderings", type=Path)
    parser.add_argument("--plots", type=Path, help="a folder for a picture of each piece")
    args = parser.parse_args()
    warnings.simplefilter("ignore", RuntimeWarning)  # a piece with no runs has no such figure
    ours, theirs = [], []
    for piece in pieces(args.corpus):
        analysis = analyse(piece.plain)
        takes = [(take, Foot.of(load(piece.recording(name)))) for name, take in piece.takes.items()]
        is_legato = mean_of_known([is_joined(piece.sheet, *take) for take in takes]) > 0.75
        played = read_rendering(args.renderings, piece.name, piece.sheet)
        foot = Foot.of(load(args.renderings / f"{piece.name}.mid"))
        ours.append(faults(piece, played, foot, analysis, is_legato))
        each = [list(faults(piece, *take, analysis, is_legato).values()) for take in takes]
        theirs.append(np.nanmedian(each, axis=0))
        if args.plots:
            args.plots.mkdir(exist_ok=True)
            plot(piece, played, args.plots / f"{piece.name}.png")
    print(f"{'median over pieces':32}{'ours':>8}{'pianists':>10}")
    for name, pianists in zip(ours[0], np.nanmedian(theirs, axis=0), strict=True):
        print(f"{name:32}{np.nanmedian([each[name] for each in ours]):8.2f}{pianists:10.2f}")


if __name__ == "__main__":
    main()

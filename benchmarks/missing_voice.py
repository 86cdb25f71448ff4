"""How well the missing voice is predicted, written and followed live.

python benchmarks/missing_voice.py CHORALES/dev
"""

import argparse
import time
from pathlib import Path

import numpy as np

from agogic.engine.harmonising import Follower, harmonise
from agogic.models.harmoniser.features import OTHERS, OWN, Scene, Task, last_pitches
from agogic.models.harmoniser.net import next_pitch, shipped_weights
from agogic.models.harmoniser.voices import VOICES, compass, parallels
from agogic.score.notes import Notes
from agogic.score.score import Score
from agogic.training.chorales import missing_last, read_chorales, report_guesses


def predicted(roll, voice):
    scene = Scene.of(roll, np.arange(len(roll)), voice, Task.NEXT_STEP)
    chance = next_pitch(shipped_weights(), scene, last_pitches(roll[:, OWN], voice))
    return compass(voice)[chance.argmax(1)] * roll[:, OTHERS].any(1)


def written(roll, voice, tracks, step_q=0.25):
    rows = []
    for track, line in enumerate(roll[:, OTHERS].T):
        starts = np.flatnonzero(np.diff(line, prepend=-1))
        for start, length in zip(starts, np.diff(starts, append=len(line)), strict=True):
            rows += [(start * step_q, length * step_q, line[start], 64, 0, track % tracks)] * bool(
                line[start]
            )
    notes = harmonise(Score(Notes.of(*np.array(rows).T)), VOICES[voice]).score.notes
    line = np.zeros(len(roll), int)
    for i in np.flatnonzero(notes.track == notes.track.max()):
        line[round(notes.onset_q[i] / step_q) : round(notes.end_q[i] / step_q)] = notes.pitch[i]
    return line


def followed(roll, voice):
    follower, line = Follower(VOICES[voice]), []
    for step, others in enumerate(roll[:, OTHERS].tolist()):
        started = time.thread_time()
        line.append(follower.hear(0.2 * step, tuple(sorted(set(others) - {0}))) or 0)
        follower_s.append(time.thread_time() - started)
    return np.array(line)


def manners(name, lines):
    faults = sum(
        parallels(line[:-1], line[1:], roll[:-1, OTHERS], roll[1:, OTHERS]).sum()
        for line, (roll, _) in zip(lines, cases, strict=True)
    )
    moves = np.abs(np.concatenate([np.diff(line[line > 0]) for line in lines]))
    moves = moves[moves > 0]
    print(
        f"  {name}: {faults} parallel fifths and octaves in {len(moves)} moves; "
        f"{np.mean(moves <= 2):.0%} by step, {np.mean(moves > 12):.2%} over an octave"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chorales", type=Path)
    chorales = read_chorales(parser.parse_args().chorales)
    cases = [(missing_last(chorale, voice), voice) for chorale in chorales for voice in range(4)]
    bach, follower_s = [roll[:, OWN] for roll, _ in cases], []
    report_guesses("Repeating the last pitch", bach, [np.r_[0, line[:-1]] for line in bach])
    report_guesses("Next step, true history", bach, [predicted(*case) for case in cases])
    manners("Bach", bach)
    for name, lines in (
        ("harmonise, three tracks", [written(*case, tracks=3) for case in cases]),
        ("harmonise, one track", [written(*case, tracks=1) for case in cases]),
        ("harmonise, off the grid", [written(*case, tracks=1, step_q=0.4) for case in cases]),
        ("Live", [followed(*case) for case in cases]),
    ):
        report_guesses(name, bach, lines)
        for voice in range(4):
            report_guesses(f"  {VOICES[voice]}", bach[voice::4], lines[voice::4])
        manners("ours", lines)
    print(f"Live, for each call: p99 {1e3 * np.percentile(follower_s, 99):.2f} ms")

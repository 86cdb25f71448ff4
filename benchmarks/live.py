"""Measure the keyboard modes on a fake clock.

python benchmarks/live.py dynamics DATA/pianists/dev   # r with pianists, also for spread chords
python benchmarks/live.py conduct DATA/pianists/dev    # error between a pianist's beats
python benchmarks/live.py work                         # our own time on a note
python benchmarks/live.py memory [--hours 8]
"""

import argparse
import gc
import resource
import time
from pathlib import Path

import numpy as np

from agogic.engine import Controls, load_style, mix, prepare
from agogic.engine.live.conductor import as_conducted
from agogic.engine.live.offline import perform_live
from agogic.engine.live.performer import Performer, Weights
from agogic.engine.realtime.commands import Mode, SetLive, SetMode, Tap
from agogic.engine.realtime.core import Core
from agogic.engine.realtime.hands import is_strike
from agogic.engine.realtime.schedule import Piece, Schedule
from agogic.score import Score
from agogic.score.notes import Notes
from agogic.score.tempo import TempoMap
from agogic.training.pianists_corpus import pieces
from agogic.training.pianists_measures import correlation

SPREAD_S = 0.03


def dynamics(args):
    style, random, rows = load_style(args.style), np.random.default_rng(0), []
    for piece in pieces(args.split):
        score, takes = piece.plain, [take["dynamics"] for take in piece.curves]
        onset_s = score.onset_s + random.uniform(0, SPREAD_S, len(score.notes))
        spread = Score(Notes.of(onset_s, score.duration_s, score.notes.pitch), TempoMap.steady(1.0))
        place = np.argsort(np.lexsort((score.notes.pitch, onset_s)))
        heard = [
            perform_live(score, style, Controls()).velocity.astype(float),
            perform_live(spread, style, Controls()).velocity[place].astype(float),
        ]
        rs = [np.mean([correlation(ours, take) for take in takes]) for ours in heard]
        rows.append((*rs, heard[0].std() / piece.usual_size("dynamics")))
    plain, spread, _ = np.mean(rows, axis=0)
    print(f"dynamics r {plain:.3f}; with chords in any order over 30 ms {spread:.3f}")
    print(f"size {np.median(rows, axis=0)[2]:.2f} of a pianist's")


def run_until(core, end_s, heard):
    while True:
        heard += [(due_s, message[1]) for due_s, message in core.take() if is_strike(message)]
        if core.next_due_s > end_s:
            return
        core.step(core.next_due_s)


def conducted(schedule, taps_s):
    """Each note's onset. The nth strike of a pitch is the score's nth."""
    core, heard, pitch = Core(), [], schedule.piece.score.notes.pitch
    core.obey(SetMode(Mode.CONDUCT_BEATS), 0.0)
    core.cue(schedule, 0.0)
    for tap_s in taps_s:
        run_until(core, tap_s, heard)
        core.obey(Tap(), tap_s)
    run_until(core, taps_s[-1] + 1000, heard)
    while len(heard) < len(pitch):  # taps that came in a rush were not all heeded
        core.obey(Tap(), last_s := heard[-1][0] + 1000)
        run_until(core, last_s + 900, heard)
    onset_s = np.empty(len(pitch))
    onset_s[np.argsort(pitch, kind="stable")] = [t for t, _ in sorted(heard, key=lambda h: h[1])]
    return onset_s


def conduct(args):
    rows = []
    for piece in pieces(args.split):
        score, controls = piece.plain, as_conducted(Controls())
        plan = prepare(score, args.style, only_for=controls)
        schedule = Schedule(mix(plan, controls), Piece(score, plan.analysis.repeats.source))
        beats_q, onset_q = schedule.piece.beats.at_q, score.notes.onset_q
        beat = np.searchsorted(beats_q, onset_q + 1e-6) - 1
        between = (beat >= 1) & (beat < len(beats_q) - 1) & (onset_q - beats_q[beat] > 1e-4)
        for take in piece.takes.values():
            played = np.isfinite(take[:, 0])
            at_q, chord = np.unique(onset_q[played], return_inverse=True)
            chord_s = np.bincount(chord, take[played, 0]) / np.bincount(chord)
            taps_s = np.interp(beats_q, at_q, np.maximum.accumulate(chord_s))
            notes = np.flatnonzero(between & played)
            i, true_s = beat[notes], take[notes, 0]
            last_quarter_s = (taps_s[i] - taps_s[i - 1]) / (beats_q[i] - beats_q[i - 1])
            held_s = taps_s[i] + (onset_q[notes] - beats_q[i]) * last_quarter_s
            guesses = conducted(schedule, taps_s)[notes], held_s, np.minimum(held_s, taps_s[i + 1])
            rows.append([np.abs(guess_s - true_s).mean() for guess_s in guesses])
    ours, held, cut = 1000 * np.mean(rows, axis=0)
    print(f"mean error between beats, over {len(rows)} takes: {ours:.1f} ms")
    print(f"holding the last beat's tempo: {held:.1f} ms ({1 - ours / held:.1%} less)")
    print(f"the same, with overtaken notes at the tap: {cut:.1f} ms ({1 - ours / cut:.1%} less)")


def playing_through(args, listener="default"):
    core, live = Core(), SetLive(load_style(args.style), listener)
    performer = Performer.warmed_up(live)
    performer.weights = Weights.of(live.style, Controls())
    core.keyboard.set_up(performer, 0.0, None, 0.0)
    core.obey(SetMode(Mode.THROUGH), 0.0)
    gc.freeze()
    return core


def endless_notes():
    """(time, strike, release), eight a second."""
    random, time_s = np.random.default_rng(0), 0.0
    while True:
        time_s += 0.125
        pitch = int(random.choice([0, 2, 4, 5, 7, 9, 11])) + 12 * int(random.integers(3, 7))
        yield time_s, bytes((0x90, pitch, random.integers(40, 100))), bytes((0x80, pitch, 64))


def work(args):
    """In this thread's CPU time. The pause lets the caches cool, as between real notes."""
    for listener in "default", "profile", "griffith", "musact":
        core, rows = playing_through(args, listener), []
        for _, (time_s, strike, release) in zip(range(2000), endless_notes(), strict=False):
            time.sleep(0.001)
            began = time.thread_time()
            core.receive(time_s, strike)
            core.take()
            sent = time.thread_time()
            core.step(time_s)
            rows.append((sent - began, time.thread_time() - began))
            core.receive(time_s + 0.1, release)
            core.keyboard.changed.clear()
        for name, us in zip(("until it leaves", "in all"), 1e6 * np.array(rows).T, strict=True):
            p50, p99 = np.percentile(us, (50, 99))
            print(
                f"{listener:9}{name:16} p50 {p50:4.0f} us, p99 {p99:4.0f}, first note {us[0]:4.0f}"
            )


def memory(args):
    core, hour = playing_through(args), 0
    for time_s, strike, release in endless_notes():
        for message in strike, b"\xb0\1\x20", release:
            core.receive(time_s, message)
            core.step(time_s)
        core.take()
        core.keyboard.changed.clear()
        if time_s > 3600 * hour + 60:
            peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"hour {hour}: peak {peak_mb:.1f} MB")
            if (hour := hour + 1) > args.hours:
                return


if __name__ == "__main__":
    measures = {each.__name__: each for each in (dynamics, conduct, work, memory)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("split", type=Path, nargs="?")
    parser.add_argument("--style", default="pianist")
    parser.add_argument("--hours", type=int, default=8)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments)

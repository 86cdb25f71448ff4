"""Every figure of docs/listening.md.

    python benchmarks/listening.py DATA [--split dev] [--only keys phrases voices grid speed]

DATA holds keys/, chorales/ and pianists/. Keys and chords are scored by score_keys.py.
"""

import argparse
import time
import tracemalloc
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from score_keys import Note, summarise, tally

from agogic.engine.analyser import analyse, hear_harmony
from agogic.models.listening.grid import is_on_grid
from agogic.models.listening.listener import LISTENERS, make_listener
from agogic.models.listening.live_frames import RELEASE, STRIKE
from agogic.models.listening.replay import listen_through, messages, track_voices
from agogic.score import load
from agogic.score.analysis import PHRASE
from agogic.score.events import SUSTAIN, Events
from agogic.score.notes import Notes
from agogic.training.keys_corpus import read_chorale_voices, read_labelled


def by_hand(piece, rng):
    """Unquantised and pedalled: chords spread, the tempo drifts, short notes hang on the pedal."""
    notes = piece.score.notes
    quarter_s = piece.score.tempo.quarter_s[0]
    drift = lambda q: q * 1.07 + 0.4 * np.sin(q / 3)  # noqa: E731
    onset_q = np.maximum(drift(notes.onset_q) + rng.normal(0, 0.015 / quarter_s, len(notes)), 0)
    order = np.lexsort((notes.pitch, onset_q))
    changes_q = drift(notes.onset_q[np.diff(piece.chord_root, prepend=-2) != 0])
    pedals = [
        (q + late_s / quarter_s, 0, (0xB0, SUSTAIN, value))
        for q in changes_q
        for late_s, value in ((0.03, 0), (0.1, 127))
    ]
    played = Notes.of(onset_q, notes.duration_q * rng.uniform(0.4, 1.1, len(notes)), notes.pitch)
    score = replace(piece.score, notes=played, events=Events.of(pedals))
    return replace(piece, score=score, key=piece.key[order], chord_root=piece.chord_root[order])


def report_keys(name, pieces, hear):
    counts, confidence, right = [], [], []
    for piece in pieces:
        harmony = hear(piece.score)
        places = piece.score.onset_s.tolist(), piece.score.notes.pitch.tolist()
        labels = list(map(Note, *places, piece.key.tolist(), piece.chord_root.tolist()))
        counts.append(tally(labels, list(map(Note, *places, harmony.key, harmony.chord_root))))
        confidence.append(harmony.confidence)
        right.append(harmony.key == piece.key)
    confidence, right = np.concatenate(confidence), np.concatenate(right)
    tenth = (confidence * 10).astype(int).clip(0, 9)
    calibration_error = np.abs(np.bincount(tenth, confidence - right)).sum() / len(right)
    got = summarise(counts)
    root = f", root {got['chord_root_accuracy']:.1%}" if got["chord_root_accuracy"] else ""
    print(
        f"{name}: key {got['key_accuracy']:.1%}, degree {got['degree_accuracy']:.1%}{root}, "
        f"{got['spurious_per_100']:.2f} spurious changes per 100 notes, "
        f"calibration error {calibration_error:.1%}"
    )


def keys(piano, songs, listeners):
    rng = np.random.default_rng(0)
    played = [by_hand(piece, rng) for piece in piano]
    for name, pieces in (("piano", piano), ("songs", songs), ("piano by hand", played)):
        report_keys(f"{name}, whole file", pieces, lambda score: hear_harmony(score, "default"))
        for each in listeners:
            live = lambda score, each=each: listen_through(make_listener(each), score)  # noqa: E731
            report_keys(f"{name}, live, {each}", pieces, live)


def f1(counts):
    matched, found, true = np.sum(counts, axis=0)
    return 2 * matched / (found + true)


def match_within(found, true, reach):
    """Pairs each end with at most one other. On a line, earliest first is the best pairing."""
    matched = i = j = 0
    while i < len(found) and j < len(true):
        if abs(found[i] - true[j]) <= reach + 1e-6:
            matched, i, j = matched + 1, i + 1, j + 1
        elif found[i] < true[j]:
            i += 1
        else:
            j += 1
    return matched, len(found), len(true)


def phrase_ends(piece):
    """The onsets at which the listener and the analyst end phrases."""
    phrases, onsets = analyse(piece.score).phrases, piece.score.onsets
    return phrases.last_onset[phrases.level == PHRASE], np.unique(onsets.of_note[piece.phrase_end])


def phrases(piano, songs):
    inner = [[ends[ends < len(song.key) - 1] for ends in phrase_ends(song)] for song in songs]
    print(f"phrase ends, songs: F1 {f1([match_within(*pair, 0) for pair in inner]):.3f}")
    ours, every_four = [], [[] for _ in range(4)]
    for piece in (piece for piece in piano if piece.phrase_end.any()):
        place = piece.score.meters.locate(piece.score.onsets.at_q)
        bars = place.bar + place.in_bar_q / place.bar_q
        found, true = phrase_ends(piece)
        ours.append(match_within(bars[found], bars[true], 1))
        for offset, counts in enumerate(every_four):
            marks = np.arange(np.ceil(bars[0]) + 1 + offset, bars[-1] + 1, 4)
            counts.append(match_within(marks, bars[true], 1))
    print(
        f"phrase ends, piano, within a bar: F1 {f1(ours):.3f}; "
        f"a mark every four bars, at its best offset, {max(map(f1, every_four)):.3f}"
    )


def voices(chorales):
    def links(lines):
        return {pair for line in lines for pair in pairwise(line)}

    def report(name, voice_of):
        counts = []
        for score, lines in chorales:
            voice = voice_of(score, lines)
            found, true = links(np.flatnonzero(voice == v) for v in set(voice)), links(lines)
            counts.append((len(found & true), len(found), len(true)))
        print(f"voice links, {name}: F1 {f1(counts):.3f}")

    def bachs_own(score, lines):
        voice = np.zeros(len(score.notes), int)
        for v in (2, 1, 3, 0):
            voice[lines[v]] = v
        return voice

    report("whole file", lambda score, _: analyse(score).voices.voice)
    report("live", lambda score, _: track_voices(score).voice)
    report("Bach's own voices, with each unison given to one of them", bachs_own)
    for name, flag, v in (("melody against soprano", "is_melody", 0), ("bass", "is_bass", 3)):
        found = [np.flatnonzero(getattr(analyse(score).voices, flag)) for score, _ in chorales]
        pairs = zip(found, chorales, strict=True)
        print(
            f"{name}: F1 {f1([match_within(ours, lines[v], 0) for ours, (_, lines) in pairs]):.3f}"
        )


def grid(folder):
    for name, pattern in (("sequenced", "*/plain.mid"), ("recorded freely", "*/takes/*.mid")):
        answers = [is_on_grid(load(path)) for path in sorted(folder.glob(pattern))]
        print(f"on the grid, {name}: {sum(answers)} of {len(answers)}")


def speed(piano):
    notes = sum(len(piece.key) for piece in piano)
    for name, job in (("key and chord", lambda s: hear_harmony(s, "default")), ("all", analyse)):
        job(piano[0].score)
        start_s = time.process_time()
        for piece in piano:
            job(piece.score)
        print(f"whole file, {name}: {(time.process_time() - start_s) / notes * 1e6:.1f} µs a note")

    score = max((piece.score for piece in piano), key=lambda score: len(score.notes))
    listener, pitch, played = make_listener(), score.notes.pitch.tolist(), list(messages(score))
    spent_ns = np.zeros(len(pitch))

    def play(from_s):
        for time_s, kind, i in played:
            start_ns = time.thread_time_ns()
            if kind == STRIKE:
                listener.note_on(from_s + time_s, pitch[i], 64)
            elif kind == RELEASE:
                listener.note_off(from_s + time_s, pitch[i])
            spent_ns[i] += time.thread_time_ns() - start_ns

    play(0.0)
    median, p99 = np.percentile(spent_ns, (50, 99)) / 1000
    print(f"live, a strike and its release: median {median:.0f} µs, p99 {p99:.0f} µs")
    tracemalloc.start()
    play(played[-1][0])
    print(
        f"live, memory kept after {len(pitch)} more notes: {tracemalloc.get_traced_memory()[0]} B"
    )


def main():
    parts = ("keys", "phrases", "voices", "grid", "speed")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--listeners", nargs="+", choices=LISTENERS, default=["default", "profile"])
    args = parser.parse_args()
    piano, songs = (read_labelled(args.data / "keys" / s / args.split) for s in ("piano", "songs"))
    if "keys" in args.only:
        keys(piano, songs, args.listeners)
    if "phrases" in args.only:
        phrases(piano, songs)
    if "voices" in args.only:
        voices(read_chorale_voices(args.data / "chorales" / args.split))
    if "grid" in args.only:
        grid(args.data / "pianists" / args.split)
    if "speed" in args.only:
        speed(piano)


if __name__ == "__main__":
    main()

"""Inputs from the notes alone: pitch, rhythm, metre, lines and the harmony around each note."""

import numpy as np

from ...score.arrays import Floats
from .columns import Columns, Spans, following, previous, running_totals
from .lines import Lines, same_key_gaps_s, sounding_range
from .outline import Outline

CLASSES = np.arange(12)
FROM_CLASS = (CLASSES[:, None] + CLASSES) % 12  # [class, interval]: the class that far above
USUAL_GAP_S = 0.2


def describe_texture(outline: Outline, lines: Lines) -> tuple[Columns, Columns]:
    """Columns for notes, and columns for onsets."""
    pitch_notes, pitch_onsets = _register(outline)
    harmony_notes, harmony_onsets = _harmony(outline)
    return (
        pitch_notes | harmony_notes | _lengths(outline) | _steps(outline, lines),
        pitch_onsets | harmony_onsets | _rhythm(outline) | _metre(outline),
    )


def mean_pitch_around(outline: Outline, spans: Spans) -> Floats:
    """For each note."""
    onsets = outline.score.onsets
    pitches = running_totals(np.add.reduceat(outline.score.notes.pitch, onsets.first_note))
    return (spans.around(pitches) / spans.around(running_totals(onsets.size)))[onsets.of_note]


def _register(outline: Outline) -> tuple[Columns, Columns]:
    onsets, pitch = outline.score.onsets, outline.score.notes.pitch
    onset, size = onsets.of_note, onsets.size
    low, high = sounding_range(outline)
    rank = np.empty(len(pitch), np.int64)
    rank[outline.by_pitch] = np.arange(len(pitch)) - onsets.first_note[onset]
    steps = np.where(np.diff(onset) == 0, np.diff(pitch[outline.by_pitch]), 0)
    below, above = np.zeros((2, len(pitch)))
    below[outline.by_pitch[1:]], above[outline.by_pitch[:-1]] = steps, steps
    keys = onset * 256 + pitch
    notes: Columns = {
        "pitch": (pitch - 64) / 12,
        "pitch in the piece": (pitch - pitch.mean()) / 12,
        "lowest struck": rank == 0,
        "highest struck": rank == size[onset] - 1,
        "notes below": np.log1p(rank),
        "notes above": np.log1p(size[onset] - 1 - rank),
        "step below": np.log1p(below) / 2,
        "step above": np.log1p(above) / 2,
        "octave below": np.isin(keys - 12, keys, kind="table"),
        "octave above": np.isin(keys + 12, keys, kind="table"),
        "over the bass": np.log1p(pitch - low[onset]) / 2,
        "under the top": np.log1p(high[onset] - pitch) / 2,
    }
    released = np.bincount(outline.release, minlength=len(onsets) + 1)[:-1]
    held = np.cumsum(size - released) - size
    columns: Columns = {
        "struck": np.log(size),
        "held": np.log1p(held),
        "bass": (low - 50) / 12,
        "top": (high - 72) / 12,
        "bass step": np.tanh((low - previous(low)) / 7),
        "top step": np.tanh((high - previous(high)) / 7),
        "chords in the piece": float(np.log(size.mean())),
        "range of the piece": float(pitch.std() / 4 - 3),
    }
    counts = running_totals(size)
    usual_rate = np.median(Spans(onsets.at_s, 4.0).around(counts)) / 8
    for span_s in (1.0, 4.0, 16.0):
        spans = Spans(onsets.at_s, span_s + 1e-3)
        notes[f"pitch in {span_s:g} s"] = (pitch - mean_pitch_around(outline, spans)) / 12
        for side, count in (("last", spans.before(counts)), ("next", spans.after(counts))):
            columns[f"notes in the {side} {span_s:g} s"] = np.log((count + 1) / span_s / usual_rate)
    columns["notes a second"] = float(np.log(usual_rate / 8))
    return notes, columns


def _harmony(outline: Outline) -> tuple[Columns, Columns]:
    onsets, pitch_class = outline.score.onsets, outline.score.notes.pitch % 12
    weight = np.sqrt(np.minimum(outline.duration_s, 2.0))
    struck = np.bincount(onsets.of_note * 12 + pitch_class, weight, len(onsets) * 12)
    totals = running_totals(struck.reshape(-1, 12))
    from_note = onsets.of_note[:, None] * 12 + FROM_CLASS[pitch_class]
    own = from_note[:, 0]
    notes: Columns = {}
    columns: Columns = {}
    for span_s in (0.4, 1.5, 8.0):
        spans = Spans(onsets.at_s, span_s + 1e-3)
        past, future = _unit(spans.before(totals)), _unit(spans.after(totals))
        columns[f"same harmony over {span_s:g} s"] = 3 * np.einsum("ij,ij->i", past, future) - 2
        columns[f"classes in {span_s:g} s"] = 2 * (future.sum(axis=1) - 2.2)
        notes[f"class in the last {span_s:g} s"] = 3 * past.ravel()[own] - 1
        notes[f"class in the next {span_s:g} s"] = 3 * future.ravel()[own] - 1
        if span_s < 1:
            notes["intervals near"] = 2 * future.ravel()[from_note[:, 1:]]
        if span_s > 4:
            notes["intervals in the scale"] = (past + future).ravel()[from_note[:, 1:]]
    return notes, columns


def _unit(rows: Floats) -> Floats:
    rows = rows.astype(np.float32)
    unit: Floats = rows / np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-6)[:, None]
    return unit


def _lengths(outline: Outline) -> Columns:
    score, length_s = outline.score, outline.duration_s
    onset = score.onsets.of_note
    since_s, until_s = same_key_gaps_s(outline)
    next_s = np.r_[score.onsets.at_s, np.inf][outline.release]
    log_length = np.log(length_s)
    return {
        "length": log_length - np.log(USUAL_GAP_S),
        "length in quarters": np.log(np.maximum(score.notes.duration_q, 0.01) * 2),
        "length in the piece": log_length - log_length.mean(),
        "length over gap": log_length - np.log(outline.gap_s)[onset],
        "onsets held": np.log(outline.release - onset),
        "silence after": np.log(np.clip((next_s - score.onset_s) / length_s, 1, 8)),
        "key last struck": np.exp(-since_s / 0.7) * 2,
        "key next struck": np.exp(-until_s / 0.7) * 2,
        "key struck on release": until_s < 1.05 * length_s,
    }


def _steps(outline: Outline, lines: Lines) -> Columns:
    pitch, at_s, length_s = outline.score.notes.pitch, outline.score.onset_s, outline.duration_s
    own = np.arange(len(pitch))
    columns: Columns = {}
    for side, other, back in (("before", *lines), ("after", *lines[::-1])):
        exists, step = other != own, pitch[other] - pitch
        first_s = length_s[other] if side == "before" else length_s
        columns |= {
            f"nothing {side}": ~exists,
            f"one line {side}": back[other] == own,
            f"step {side}": np.tanh(step / 4),
            f"leap {side}": np.abs(step) / 6,
            f"unison {side}": exists & (step == 0),
            f"semitone {side}": np.abs(step) == 1,
            f"tone {side}": np.abs(step) == 2,
            f"length {side}": np.log(length_s[other] / length_s),
            f"rest {side}": np.log(np.clip(np.abs(at_s[other] - at_s) / first_s, 1, 8)),
        }
    return columns


def _rhythm(outline: Outline) -> Columns:
    score, onsets = outline.score, outline.score.onsets
    gap, at_s = np.log(outline.gap_s), onsets.at_s
    ends_s = np.maximum.reduceat(score.onset_s + outline.duration_s, onsets.first_note)
    silence = np.clip(1 - (np.maximum.accumulate(ends_s) - at_s) / outline.gap_s, 0, 1)
    period = outline.log_period
    near = Spans(at_s, 6.0)
    count = near.last - near.first
    since_s, left_s = at_s - at_s[0], at_s[-1] - at_s
    return {
        "gap": gap - np.log(USUAL_GAP_S),
        "gap in quarters": np.log(outline.gap_q * 3),
        "gap in the piece": gap - np.median(gap),
        "gap in the passage": gap - near.around(running_totals(gap)) / count,
        "gap over the last": np.tanh(gap - previous(gap)) * 2,
        "gap over the next": np.tanh(gap - following(gap)) * 2,
        "silence": 2 * silence,
        "silence before": 2 * previous(silence),
        "written tempo": 4 * outline.written_rubato,
        "written tempo step": np.tanh(5 * (period - previous(period))),
        "written tempo ahead": np.tanh(5 * (following(period) - period)),
        "just begun": 2 * np.exp(-since_s[:, None] / (1.0, 10.0)),
        "nearly over": 2 * np.exp(-left_s[:, None] / (1.0, 4.0, 20.0)),
        "onsets left": 2 * np.exp(-np.arange(len(at_s))[::-1, None] / (2.0, 10.0)),
        "way through": 2 * since_s / max(since_s[-1], 1.0) - 1,
    }


def _metre(outline: Outline) -> Columns:
    """Without a signature the bars are a guess, and the net is told only of the beats."""
    meters, at_q = outline.score.meters, outline.score.onsets.at_q
    places = meters.locate(at_q + 1e-3)
    stated = float(meters.stated)
    in_bar, beats = places.in_bar_q / places.bar_q, places.in_bar_q / places.beat_q
    quarter_s = outline.gap_s / outline.gap_q

    def on(pulses: Floats) -> Floats:
        return (np.abs(pulses - np.round(pulses)) < 0.02).astype(np.float32)

    def turn(pulses: Floats) -> Floats:
        angle = (2 * np.pi * (pulses % 1)).astype(np.float32)
        return np.stack((np.sin(angle), np.cos(angle)), axis=1)

    return {
        "has a signature": stated,
        "downbeat": 2 * stated * (places.in_bar_q < 0.02),
        "half bar": stated * on(2 * in_bar),
        "place in the bar": stated * turn(in_bar),
        "crosses the bar line": 2 * stated * (following(places.bar) > places.bar),
        "on the beat": on(beats),
        "on the half beat": on(2 * beats),
        "on a third of the beat": on(3 * beats),
        "place in the beat": turn(beats),
        "place in the quarter": turn(places.in_bar_q),
        "crosses the beat": beats % 1 + outline.gap_q / places.beat_q > 0.99,
        "triple": np.isin(places.numerator, (3, 9)),
        "compound": places.beat_q * places.denominator > 5,
        "bar length": stated * np.log(places.bar_q * quarter_s / 2),
        "beat length": np.log(places.beat_q * quarter_s / 0.6),
    }

"""What the phrase net is shown at each onset: rhythm, metre, line, harmony and returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...score.analysis import MAJOR, Harmony, Repeats
from ...score.arrays import Bools, Floats, Ints
from ...score.score import Score
from .grid import metrical_weights
from .piece_frames import moving_mean

ECHO_BARS = (-8, -4, -2, -1, 1, 2, 4, 8)
INPUTS = 84


@dataclass(frozen=True, eq=False)
class Moments:
    """A row for each onset. The melody's rows alone describe it as though it were a song."""

    at_s: Floats
    at_bars: Floats
    pulses: Floats  # [onset, 3], see `metrical_weights`
    end_s: Floats  # of the longest note struck
    size: Ints
    is_melody: Bools
    melody: Ints  # the latest pitch
    melody_end_s: Floats
    lowest: Ints
    key: Ints
    root: Ints
    is_major: Bools
    is_return: Bools
    starts_return: Bools  # a passage that returns starts here, this time or the first

    @classmethod
    def of(
        cls, score: Score, harmony: Harmony, is_melody: Bools, repeats: Repeats, on_grid: bool
    ) -> Self:
        onsets, pitch = score.onsets, score.notes.pitch
        first, end_s = onsets.first_note, score.onset_s + score.duration_s
        melody = np.flatnonzero(is_melody)
        latest = first.copy()
        latest[onsets.of_note[melody]] = melody
        has_melody = is_melody[latest]
        latest = np.maximum.accumulate(np.where(has_melody, latest, 0))

        source = repeats.source[melody]
        goes_on = np.diff(np.searchsorted(melody, source), prepend=-2) == 1
        starts = (source >= 0) & ~(goes_on & np.r_[False, source[:-1] >= 0])
        starts_return = np.zeros(len(onsets), np.bool_)
        starts_return[onsets.of_note[np.r_[melody[starts], source[starts]]]] = True

        place = score.meters.locate(onsets.at_q)
        return cls(
            onsets.at_s,
            (place.bar + place.in_bar_q / place.bar_q) * (on_grid and score.meters.stated),
            np.column_stack(metrical_weights(score, on_grid)),
            np.maximum.reduceat(end_s, first),
            onsets.size,
            has_melody,
            pitch[latest],
            end_s[latest],
            np.minimum.reduceat(pitch, first),
            harmony.key[first],
            harmony.chord_root[first],
            harmony.chord_quality[first] == MAJOR,
            repeats.times_heard[latest] > 0,
            starts_return,
        )


def phrase_frames(m: Moments) -> Floats:
    """[onset, 1, input]"""
    gap_s = np.diff(m.at_s, append=max(m.end_s[-1], m.at_s[-1]) + 1).clip(0.02, 8.0)
    log_gap = np.log(gap_s)
    usual = moving_mean(log_gap, 12)
    usual_s, next_s = np.exp(usual), m.at_s + gap_s
    step = np.diff(m.melody, prepend=m.melody[0])
    bars_in = np.floor(m.at_bars - np.ceil(m.at_bars[0] - 1e-3) + 1e-3)
    has_bars = m.at_bars[-1] > 0
    # Phrases tend to start at the same place in the bar as the piece did, and two bars apart.
    next_bars = _next(m.at_bars) - m.at_bars[0] if has_bars else np.full(len(gap_s), 0.5)
    columns = (
        usual + 1,
        2 * (log_gap - usual),
        np.diff(log_gap, prepend=log_gap[0]),
        np.log(np.maximum(m.end_s - m.at_s, 0.02)).clip(max=3) - usual,
        np.log(np.maximum(m.melody_end_s - m.at_s, 0.02)).clip(max=3) - usual,
        2 * np.tanh(np.maximum(next_s - np.maximum.accumulate(m.end_s), 0) / usual_s),
        2 * np.tanh(np.maximum(next_s - m.melody_end_s, 0) / usual_s),
        np.log(m.size.clip(max=8)),
        m.is_melody,
        np.tanh(step / 4),
        np.tanh(np.abs(_next(step)) / 6),
        np.tanh(_next(step) / 4),
        np.tanh((m.melody - moving_mean(m.melody, 12)) / 6),
        np.tanh((m.lowest - moving_mean(m.lowest, 12)) / 10),
        (m.lowest - m.root) % 12 == 0,
        np.diff(m.root, prepend=-1) != 0,
        np.diff(m.key, prepend=m.key[0]) != 0,
        m.key >= 12,
        m.is_major,
        m.is_return,
        2.0 * _next(m.starts_return),
        np.diff(m.at_bars, append=m.at_bars[-1]).clip(max=1.0) * 2,
        has_bars * (bars_in % 2 - 0.5),
        has_bars * (bars_in // 2 % 2 - 0.5),
        has_bars * (bars_in // 4 % 2 - 0.5),
        np.abs((next_bars + 0.5) % 1 - 0.5) < 0.02,
        np.abs((next_bars + 1) % 2 - 1) < 0.02,
        2 / (1 + m.at_s - m.at_s[0]),
        2 / (1 + m.at_s[-1] - m.at_s),
    )
    frames = np.zeros((len(m.at_s), 1, INPUTS), np.float32)
    plain = np.array((*columns, *m.pulses.T, *_echoes(m)), np.float32)
    frames[:, 0, : len(plain)] = plain.T
    for n, pitch in enumerate((m.melody, m.lowest, m.root)):  # their degrees, one input for each
        frames[np.arange(len(frames)), 0, len(plain) + 12 * n + (pitch - m.key) % 12] = 1.0
    return frames


def _echoes(m: Moments) -> Iterator[Floats]:
    """How alike the music is some bars away, in its line and in its harmony."""
    has_bars = m.at_bars[-1] > 0
    step = np.diff(m.melody, prepend=0)
    for bars in ECHO_BARS:
        there = np.searchsorted(m.at_bars[:-1], m.at_bars + bars - 0.02)
        struck = has_bars & (np.abs(m.at_bars[there] - m.at_bars - bars) < 0.02)
        yield struck * (0.4 + 0.4 * (step[there] == step) + 0.4 * (m.melody[there] == m.melody))
        yield has_bars * (m.root[there] == m.root)


def _next(column: np.ndarray) -> np.ndarray:
    return np.append(column[1:], 0)

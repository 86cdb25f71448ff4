"""What the whole-file net is shown at each onset. Nothing depends on absolute pitch or velocity."""

import numpy as np

from ...score.arrays import Floats, Ints, kernel
from ...score.events import PEDAL_DOWN, SUSTAIN
from ...score.score import Score
from .grid import metrical_weights
from .live_frames import RINGS_S

STRUCK, SOUNDING, LOWEST, HIGHEST = range(4)
NEIGHBOURHOODS_S = (2.0, 10.0, 40.0, 600.0)  # on either side
TONE_INPUTS, INPUTS = 8, 19
ENDED_S = 0.03  # a note that overlaps the next by less has ended


class PieceFrames:
    """Called with a slice of onsets, gives [onset, pitch class, input]."""

    def __init__(self, score: Score, on_grid: bool) -> None:
        onsets, pitch = score.onsets, score.notes.pitch
        self._at_s = at_s = onsets.at_s
        self._tones = np.zeros((len(onsets), 4, 12), np.float32)
        sounding, lowest = np.zeros((2, len(onsets)), np.int64)
        edges = np.r_[onsets.first_note, len(pitch)]
        _sound(
            edges,
            at_s,
            pitch,
            _silent_s(score),
            np.full(128, -np.inf),
            self._tones,
            sounding,
            lowest,
        )
        self._so_far = np.zeros((len(onsets) + 1, 12))
        np.cumsum(self._tones[:, STRUCK], axis=0, dtype=np.float64, out=self._so_far[1:])

        gap_s = np.diff(at_s, prepend=at_s[0] - 2, append=at_s[-1] + 2).clip(max=8.0)
        highest = np.maximum.reduceat(pitch, onsets.first_note)
        placing = (
            np.log(gap_s[:-1] / 0.3 + 0.1),
            np.log(gap_s[1:] / 0.3 + 0.1),
            np.log(np.minimum(sounding, 8)),
            np.log(np.minimum(onsets.size, 8)),
            np.tanh((lowest - moving_mean(lowest, 8)) / 8),
            np.tanh((highest - moving_mean(highest, 8)) / 8),
            2 / np.sqrt(1 + np.minimum(np.arange(len(at_s)), 400)),
            2 / np.sqrt(1 + np.minimum(np.arange(len(at_s))[::-1], 400)),
            *metrical_weights(score, on_grid),
        )
        self._placing = np.array(placing, np.float32).T

    def __call__(self, onsets: slice) -> Floats:
        at_s = self._at_s[onsets]
        frames = np.empty((len(at_s), INPUTS, 12), np.float32)
        frames[:, :4] = self._tones[onsets]
        reach_s = np.array(NEIGHBOURHOODS_S)[:, None] + 1e-4
        first, stop = np.searchsorted(self._at_s, (at_s - reach_s, at_s + reach_s))
        near = (self._so_far[stop.T] - self._so_far[first.T]).astype(np.float32)
        frames[:, 4:TONE_INPUTS] = np.sqrt(near / (near @ np.full((12, 1), 0.25, np.float32)))
        frames[:, TONE_INPUTS:] = self._placing[onsets, :, None]
        return np.ascontiguousarray(frames.transpose(0, 2, 1))


def moving_mean(values: Floats | Ints, reach: int) -> Floats:
    """Over `reach` values on either side, or as many as there are."""
    index, so_far = np.arange(len(values)), np.r_[0.0, np.cumsum(values)]
    first, stop = np.maximum(index - reach, 0), np.minimum(index + reach + 1, len(values))
    mean: Floats = (so_far[stop] - so_far[first]) / (stop - first)
    return mean


def _silent_s(score: Score) -> Floats:
    """When each note stops sounding, with its channel's pedal allowed for."""
    end_s = score.onset_s + score.duration_s
    pedals = np.flatnonzero(score.events.is_control(SUSTAIN))
    channels = score.events.channel[pedals]
    for channel in np.unique(channels):
        own, notes = pedals[channels == channel], score.notes.channel == channel
        at_s = score.tempo.seconds(score.events.at_q[own])
        lift_s = np.r_[np.where(score.events.data2[own] < PEDAL_DOWN, at_s, np.inf), np.inf]
        next_lift_s = np.r_[0.0, np.minimum.accumulate(lift_s[::-1])[::-1]]
        end_s[notes] = np.maximum(end_s[notes], next_lift_s[np.searchsorted(at_s, end_s[notes])])
    return end_s.clip(max=score.onset_s + RINGS_S)


@kernel
def _sound(
    edges: Ints,
    at_s: Floats,
    pitch: Ints,
    silent_s: Floats,
    until_s: Floats,
    tones: Floats,
    sounding: Ints,
    lowest: Ints,
) -> None:
    for t in range(len(at_s)):
        top = 0
        for i in range(edges[t], edges[t + 1]):
            length_s = max(silent_s[i] - at_s[t], 2 * ENDED_S)
            until_s[pitch[i]] = max(until_s[pitch[i]], at_s[t] + length_s)
            weight = np.sqrt(np.sqrt(2 * length_s))  # 1 for half a second
            tones[t, STRUCK, pitch[i] % 12] = max(tones[t, STRUCK, pitch[i] % 12], weight)
            top = max(top, pitch[i])
        tones[t, HIGHEST, top % 12] = 1.0
        for p in range(127, -1, -1):
            if until_s[p] > at_s[t] + ENDED_S:
                tones[t, SOUNDING, p % 12], lowest[t] = 1.0, p
                sounding[t] += 1
        tones[t, LOWEST, lowest[t] % 12] = 1.0

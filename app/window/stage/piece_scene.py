"""Scenes of a piece."""

import numpy as np

from ....models.attention import SALIENT
from ....score.analysis import Analysis
from ....score.arrays import Ints
from ....score.events import SUSTAIN
from ....score.performance import Performance
from ....score.score import Score
from .scene import Arcs, Backdrop, Names, Scene, Steps

MOST_BEATS = 1_000_000  # a damaged tempo can make a piece of billions


def backdrop_of(score: Score, analysis: Analysis) -> Backdrop:
    notes, onsets, harmony = score.notes, score.onsets, analysis.harmony
    phrases, attention = analysis.phrases, analysis.attention
    named = slice(0 if score.is_drum.all() else None)
    last_note = (onsets.first_note + onsets.size - 1)[named]  # the whole chord is heard by then
    key = harmony.key[last_note]
    chord = (harmony.chord_root[last_note], harmony.chord_quality[last_note])
    ends_q = np.maximum.reduceat(notes.end_q, onsets.first_note)
    ends_q = np.minimum(ends_q, np.r_[onsets.at_q[1:], np.inf])
    unmarked = np.zeros(len(notes), np.bool_)
    grid_end_q = min(score.end_q, MOST_BEATS * float(score.meters.beat_q.min()))
    return Backdrop(
        start=notes.onset_q,
        end=notes.end_q,
        pitch=notes.pitch,
        part=score.part,
        voice=analysis.voices.voice,
        key=np.where(score.is_drum, -1, harmony.key),
        salient=attention.saliency >= SALIENT if attention else unmarked,
        attended=attention.attended if attention else unmarked,
        returning=(analysis.repeats.times_heard > 0) & analysis.voices.is_melody,
        keys=Names.of(onsets.at_q[named], key),
        chords=Names.of(onsets.at_q[named], *chord, spelled_in=(key,)),
        dynamics=_loudest(score, notes.velocity),
        length=score.end_q,
        bars=score.meters.bar_lines_q(grid_end_q),
        beats=score.meters.beats_q(grid_end_q),
        phrases=Arcs(
            onsets.at_q[phrases.first_onset],
            ends_q[phrases.last_onset],
            phrases.level,
            phrases.confidence,
        ),
    )


def scene_of(backdrop: Backdrop, performance: Performance) -> Scene:
    score, tempo = performance.score, performance.tempo
    plain_s = (performance.plain_tempo or score.tempo).quarter_s_at(tempo.at_q)
    pedals = [(events, events.is_control(SUSTAIN)) for events in (score.events, performance.added)]
    at_q = np.concatenate([[0.0], *(events.at_q[rows] for events, rows in pedals)])
    depth = np.concatenate([[0.0], *(events.data2[rows] / 127 for events, rows in pedals)])
    order = np.argsort(at_q, kind="stable")
    return Scene(
        backdrop,
        start=performance.onset_q,
        end=performance.release_q,
        velocity=performance.velocity,
        audible=performance.audible,
        dynamics=_loudest(score, performance.velocity),
        pedal=Steps(at_q[order], depth[order]),
        rubato=Steps(tempo.at_q, np.log2(plain_s / tempo.quarter_s)),
    )


def _loudest(score: Score, velocity: Ints) -> Steps:
    return Steps.of(score.onsets.at_q, np.maximum.reduceat(velocity, score.onsets.first_note))

"""Performing live notes with the whole style. This blocks, so it runs on the client's side."""

from dataclasses import replace

import numpy as np

from ...score.corrections import Corrections
from ...score.performance import Performance
from ...score.score import Score
from ..controls import RANGES, Controls, value_at
from ..mixer import mix
from ..pipeline import prepare
from ..realtime.commands import SetLive
from .look_ahead import most_shift_s
from .phrase import as_score
from .questions import Advice, Echoed, Question, Shading

GIVE_BACK_S = 0.6  # the time in which a shift is mostly made up again
LENGTHS = (0.3, 1.25)


def answer(question: Question, live: SetLive, controls: Controls) -> Echoed | Advice:
    held = {name: float(value_at(getattr(controls, name), 0.0)) for name in RANGES}
    controls = Controls(**held, weights=controls.weights)  # type: ignore[arg-type]
    if not question.is_whole:
        return _advise(question, live, replace(controls, tempo=1.0, pedal=0.0))
    score = as_score(question.notes, question.now_s, question.pedals)[0]
    return Echoed(question.notes[-1].number, _perform(score, live, controls))


def _perform(score: Score, live: SetLive, controls: Controls) -> Performance:
    plan = prepare(
        score,
        replace(live.style, overrule=(*live.style.overrule, "played timing", "played dynamics")),
        seed=live.seed,
        listener=live.listener,
        corrections=Corrections(key_lock=live.key_lock),
        only_for=controls,
    )
    return mix(plan, controls)


def _advise(question: Question, live: SetLive, controls: Controls) -> Advice:
    # The notes are followed by themselves, or else the style would play their end as an ending.
    notes, now_s = question.notes, question.now_s
    gaps_s = np.diff([note.onset_s for note in notes])
    usual_s = np.median(gaps_s[gaps_s > 0.04]) if np.any(gaps_s > 0.04) else 0.5
    again_s = notes[-1].onset_s - notes[0].onset_s
    again_s += usual_s * max(np.ceil((now_s - notes[-1].onset_s) / usual_s), 1)
    again = [
        note._replace(onset_s=note.onset_s + again_s, release_s=(note.release_s or now_s) + again_s)
        for note in notes
    ]
    score, rows = as_score([*notes, *again], now_s)
    played, rows = _perform(score, live, controls), rows[: len(notes)]

    written_s = score.onset_s[rows]
    lag_s = played.onset_s[rows] - written_s * _overall_slowness(played)
    shifts_s, shift_s = [], 0.0
    for gained_s, gap_s in zip(np.diff(lag_s, prepend=lag_s[0]), np.r_[0.0, gaps_s], strict=True):
        shift_s = shift_s * np.exp(-gap_s / GIVE_BACK_S) + gained_s
        shifts_s.append(shift_s)
    room_s = most_shift_s(live.delay_s)
    offset_s = room_s * np.tanh(np.array(shifts_s) / room_s)
    length = np.clip(played.duration_s / score.duration_s, *LENGTHS)[rows]
    shadings = map(Shading, played.velocity[rows].tolist(), offset_s.tolist(), length.tolist())
    return Advice({note.number: each for note, each in zip(notes, shadings, strict=True)})


def _overall_slowness(played: Performance) -> float:
    end_q = played.score.notes.onset_q[len(played.velocity) // 2]
    return float(played.tempo.seconds(end_q) / played.score.tempo.seconds(end_q))

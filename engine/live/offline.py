"""A file played through the live path, as a keyboard would play it."""

from collections import defaultdict, deque
from dataclasses import replace

import numpy as np

from ...score.arrays import take_rows
from ...score.events import SYSEX
from ...score.performance import Performance
from ...score.score import Score
from ...score.tempo import TempoMap
from ...score.timeline import timeline
from ..controls import Controls, value_at
from ..realtime.commands import Mode, SetLive
from ..realtime.hands import Outbox, is_release, is_strike
from ..styles import Style
from .keyboard import Keyboard
from .performer import Performer, Weights


def perform_live(
    score: Score,
    style: Style,
    controls: Controls,
    *,
    listener: str = "default",
    seed: int | None = None,
) -> Performance:
    """The live path gets the channel messages and their times, and nothing else of the file."""
    speed = float(value_at(controls.tempo, 0.0))
    tempo = TempoMap(score.tempo.at_q, score.tempo.quarter_s / speed)
    written = replace(Performance.as_written(score), tempo=tempo, plain_tempo=tempo)
    rows = timeline(written)
    rows = take_rows(rows, (rows.status < SYSEX) & ~np.r_[score.is_drum, False][rows.note])

    outbox: Outbox = []
    keyboard = Keyboard(outbox, tap=lambda now_s, velocity: None)
    performer = Performer(SetLive(style, listener, seed=seed))
    performer.weights = Weights.of(style, controls)
    keyboard.set_up(performer, 0.0, None, 0.0)
    keyboard.mode = Mode.THROUGH

    # Each key's strikes and releases leave in the order in which they came.
    waiting: defaultdict[tuple[bool, int, int], deque[int]] = defaultdict(deque)
    velocity, linger_s = written.velocity.copy(), np.zeros(len(score.notes))
    came_s = linger_s.copy()

    def collect() -> None:
        for due_s, message in outbox:
            if is_strike(message):
                velocity[waiting[_key(message)].popleft()] = message[2]
            elif is_release(message):
                note = waiting[_key(message)].popleft()
                linger_s[note] = due_s - came_s[note]
        outbox.clear()
        keyboard.changed.clear()

    for i, time_s in enumerate(tempo.seconds(rows.at_q).tolist()):
        message, note = rows.message(i), int(rows.note[i])
        keyboard.step(time_s)
        if note >= 0:
            waiting[_key(message)].append(note)
            came_s[note] = time_s
        if note >= 0 or not (is_strike(message) or is_release(message)):
            keyboard.receive(time_s, message)
        collect()
    keyboard.step(came_s.max(initial=0.0) + 1.0)
    collect()
    release_q = np.where(linger_s > 0, tempo.quarters(came_s + linger_s), written.release_q)
    return replace(written, velocity=velocity, release_q=release_q)


def _key(message: bytes) -> tuple[bool, int, int]:
    return is_strike(message), message[0] & 0x0F, message[1]

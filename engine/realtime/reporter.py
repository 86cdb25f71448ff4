"""What the engine tells its client, and how often."""

import math
from pathlib import Path
from typing import IO

from ..live.questions import Question
from .core import Core
from .devices import Devices
from .link import Report, Sender
from .snapshot import Notice, Snapshot

FRAME_S = 1 / 60
MOST_UNREAD = 30  # reports; a client that has stopped reading gets the rest when it goes on
MOST_NOTES = 4096  # kept for it meanwhile


class Reporter:
    def __init__(self, pipe: IO[bytes]) -> None:
        self.stale = True  # something may have changed
        self._sender = Sender(pipe)
        self._notices: list[Notice] = []
        self._reported_s, self._done = -math.inf, 0
        self._last: tuple[object, ...] = ()

    def tell(self, text: str, is_refusal: bool) -> None:
        self._notices.append(Notice(0, text, is_refusal))  # the client numbers them
        self.stale = True

    def ask(self, questions: list[Question]) -> None:
        while questions:
            question = questions.pop(0)
            if self._sender.backlog < MOST_UNREAD:
                self._sender.send(question)

    def next_due_s(self, core: Core) -> float:
        return self._reported_s + FRAME_S if self.stale or core.playing else math.inf

    def report(
        self, now_s: float, core: Core, devices: Devices, recording: Path | None, done: int | None
    ) -> None:
        """`done` counts the commands carried out, or is None while some are still in hand."""
        keyboard, self._reported_s = core.keyboard, now_s
        if self._sender.backlog >= MOST_UNREAD:
            for number in list(keyboard.changed)[:-MOST_NOTES]:
                del keyboard.changed[number]
            return
        self.stale, self._done = False, self._done if done is None else done
        snapshot = Snapshot(
            notices=tuple(self._notices),
            playing=core.playing,
            position_q=core.transport.position_q(now_s) if core.transport else 0.0,
            mode=keyboard.mode,
            inputs=devices.inputs.names,
            outputs=devices.outputs.names,
            input=devices.inputs.open_name,
            output=devices.speaker.name if devices.speaker else devices.outputs.open_name,
            same_device=devices.feedback.is_loop,
            live_notes=tuple(keyboard.changed.values()),
            keys_down=frozenset(pitch for _, pitch in keyboard.down),
            pedal_down=keyboard.pedal_down,
            recording=recording,
            knobs=core.knobs.targets,
            learning=core.knobs.learning,
            steered=dict(core.steered),
        )
        self._notices.clear()
        keyboard.changed.clear()
        if snapshot.live_notes or snapshot.notices or (snapshot, self._done) != self._last:
            self._last = snapshot, self._done
            self._sender.send(Report(snapshot, keyboard.hearing, self._done))

    def close(self) -> None:
        self._sender.close(timeout_s=1.0)

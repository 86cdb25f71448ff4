"""The engine's core on a fake clock that starts far from zero."""

import math

from agogic.engine.realtime.commands import SetMode
from agogic.engine.realtime.core import Core
from agogic.engine.realtime.hands import Held, is_release, is_strike
from agogic.engine.realtime.schedule import Schedule
from agogic.score import Performance

START_S = 86_400.0


class Rig:
    def __init__(self, score=None, mode=None):
        self.core, self.now_s = Core(), START_S
        self.sent = []  # (seconds from the start, message)
        if score is not None:
            self.cue(Performance.as_written(score))
        if mode:
            self.do(SetMode(mode))

    def cue(self, performance):
        self.core.cue(Schedule(performance), self.now_s)
        return self.wait(0.0)

    def do(self, *commands):
        for command in commands:
            self.core.obey(command, self.now_s)
        return self.wait(0.0)

    def receive(self, *message):
        self.core.receive(self.now_s, bytes(message))
        return self.wait(0.0)

    def key(self, pitch, velocity=64, held_s=0.1, channel=0):
        self.receive(0x90 | channel, pitch, velocity).wait(held_s)
        return self.receive(0x80 | channel, pitch, 64)

    def wait(self, span_s=math.inf):
        """With no span, until nothing more is due."""
        end_s = self.now_s + span_s
        while True:
            self.core.step(self.now_s)
            self.sent += [(due_s - START_S, message) for due_s, message in self.core.take()]
            next_s = min(self.core.next_due_s, end_s)
            if self.now_s >= end_s or next_s == math.inf:
                return self
            self.now_s = max(next_s, self.now_s)

    @property
    def position_q(self):
        return self.core.transport.position_q(self.now_s)

    @property
    def messages(self):
        return [tuple(message) for _, message in self.sent]

    @property
    def strikes(self):
        return [(round(time_s, 4), m[1]) for time_s, m in self.sent if is_strike(m)]

    @property
    def velocities(self):
        return [m[2] for _, m in self.sent if is_strike(m)]

    @property
    def releases(self):
        return [(round(time_s, 4), m[1]) for time_s, m in self.sent if is_release(m)]

    @property
    def left_down(self):
        return left_down(message for _, message in self.sent)


def left_down(messages):
    held = Held()
    for message in messages:
        held.follow(message)
    return held.releases()

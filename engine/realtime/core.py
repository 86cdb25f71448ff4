"""The engine without its devices: it is told the time and returns messages."""

import math

from ..controls import Controls
from ..live.keyboard import Keyboard
from ..live.knobs import Knobs, steer
from ..live.questions import Advice
from . import commands as c
from .hands import Outbox, silence
from .schedule import Schedule
from .transport import Transport


class Core:
    def __init__(self) -> None:
        self._outbox: Outbox = []
        self.transport: Transport | None = None
        self.keyboard = Keyboard(self._outbox, self._tap)
        self.knobs = Knobs()
        self.controls = Controls()  # whoever mixes watches these
        self.steered: dict[str, tuple[int, float]] = {}
        self._turns = 0
        self._turned: dict[str, float] = {}
        self._sends_clock = False

    @property
    def playing(self) -> bool:
        return bool(self.transport and self.transport.playing)

    @property
    def next_due_s(self) -> float:
        piece_s = self.transport.next_due_s if self.transport else math.inf
        return min(piece_s, self.keyboard.next_due_s)

    def take(self) -> Outbox:
        """The messages that all calls since the last one have made."""
        messages = self._outbox[:]
        self._outbox.clear()
        return messages

    def step(self, now_s: float) -> None:
        if self.transport and self.transport.next_due_s <= now_s:
            self.transport.step(now_s)
        self.keyboard.step(now_s)
        while self._turned:
            self.controls = steer(self.controls, *self._turned.popitem())

    def receive(self, now_s: float, message: bytes) -> None:
        """A channel message from the keyboard."""
        was_learning, moved = self.knobs.learning, self.knobs.moved(message)
        if was_learning and moved:  # a pedal that is down now would never be heard to lift
            self.keyboard.let_go(now_s)
        match moved:
            case None:
                self.keyboard.receive(now_s, message)
            case "play", True:
                self.obey(c.Pause() if self.playing else c.Play(), now_s)
            case ("stop" | "tap" | "panic") as action, True:
                self.obey({"stop": c.Stop, "tap": c.Tap, "panic": c.Panic}[action](), now_s)
            case target, value if not isinstance(value, bool):
                self._turns += 1
                self._turned[target], self.steered[target] = value, (self._turns, value)

    def cue(self, schedule: Schedule, now_s: float) -> None:
        """A performance of the piece that is loaded, or else the first of a new one."""
        if self.transport:
            self.transport.splice(schedule, now_s)
        else:
            self.transport = Transport(schedule, self._outbox)
            self.transport.follow(self.keyboard.mode, now_s)
            self.transport.send_clock(self._sends_clock, now_s)

    def unload(self, now_s: float) -> None:
        if self.transport:
            self.transport.close(now_s)
        self.transport = None

    def leave_instrument(self, now_s: float) -> None:
        """Let go of everything. A piece plays on, for whatever output comes next."""
        self.keyboard.let_go(now_s)
        if self.transport:
            self.transport.leave_instrument(now_s)

    def obey(self, command: c.Command, now_s: float) -> None:
        match command:
            case c.SetControls(controls):
                self.controls = controls
            case c.SetMode(mode) if mode != self.keyboard.mode:
                self.keyboard.let_go(now_s)
                self.keyboard.mode = mode
                if self.transport:
                    self.transport.follow(mode, now_s)
            case c.Panic():
                self.obey(c.Pause(), now_s)
                self.keyboard.let_go(now_s)
                self._outbox += [(now_s, message) for message in silence()]
            case c.Tap():
                self._tap(now_s, None)
            case c.SetKnobs(targets):
                self.knobs.targets = targets
            case c.Learn(target):
                self.knobs.learning = target
            case c.Forget(target):
                self.knobs.forget(target)
            case Advice() if self.keyboard.look_ahead:
                self.keyboard.look_ahead.take(command)
            case c.SendClock(on) if on != self._sends_clock:
                self._sends_clock = on
                if self.transport:
                    self.transport.send_clock(on, now_s)
            case _ if self.transport:
                _move(self.transport, command, now_s)

    def _tap(self, now_s: float, velocity: int | None) -> None:
        if self.transport:
            self.transport.tap(now_s, velocity)
            self.transport.step(now_s)


def _move(transport: Transport, command: c.Command, now_s: float) -> None:
    match command:
        case c.Play():
            transport.play(now_s)
        case c.Pause():
            transport.pause(now_s)
        case c.Stop():
            transport.stop(now_s)
        case c.Seek(position_q):
            transport.seek(position_q, now_s)
        case c.SetLoop(span_q):
            transport.loop(span_q, now_s)

"""The window's side of the engine: it sends commands, polls snapshots, and never waits."""

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from ....engine.realtime import commands as to
from ....engine.realtime.client import Engine
from ....engine.realtime.snapshot import LOCAL_OFF, Snapshot
from ....score.analysis import PHRASE
from ....score.arrays import last_at_or_before
from ...settings import PORT
from .document import Document
from .notices import Notices, Offer
from .preferences import Preferences

POLL_MS, RESTING_POLL_MS = 20, 70
JUST_AFTER_Q = 0.5  # from so near a bar line, "back" means the bar before


class Player(QObject):
    heard = Signal()  # a new snapshot
    moved = Signal()  # the playhead, the loop, or whether it plays
    steered = Signal(str, float)  # by a knob

    def __init__(
        self, engine: Engine, document: Document, preferences: Preferences, notices: Notices
    ) -> None:
        super().__init__()
        self.engine, self.snapshot = engine, Snapshot()
        self.position_q, self.is_playing = 0.0, False
        self.loop: tuple[float, float] | None = None
        self._document, self._preferences, self._notices = document, preferences, notices
        self._in_force: dict[type, to.Setting] = {}
        self._is_new_piece = self._plays_when_loaded = False
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self.poll)
        self._timer.start()
        document.opened.connect(self._rewind)
        document.prepared.connect(self._load)
        document.edited.connect(lambda: engine.send(to.SetControls(document.controls)))
        preferences.changed.connect(self._connect_devices)
        self._connect_devices()

    def ensure(self, setting: to.Setting) -> None:
        """Send it, unless it is already in force: a repeat would reopen a device."""
        if self._in_force.get(type(setting)) != setting:
            self._in_force[type(setting)] = setting
            self.engine.send(setting)

    def show_devices(self) -> None:
        self._preferences.change(panel="Devices")

    def repeat(self, kind: type[to.Setting]) -> None:
        self.engine.send(self._in_force[kind])

    def play(self) -> None:
        self._plays_when_loaded = self._document.plan is None
        if not self._plays_when_loaded:
            self.engine.send(to.Play())
            if self.snapshot.ready and not self.snapshot.output and not self._notices.top:
                devices = Offer("Devices", self.show_devices)
                self._notices.say("No output is open, so nothing can be heard.", devices)

    def toggle(self) -> None:
        if self.is_playing:
            self.engine.send(to.Pause())
        else:
            self.play()

    def seek(self, position_q: float) -> None:
        if (plan := self._document.plan) is None:
            return
        self.position_q = min(max(position_q, 0.0), plan.score.end_q)
        if self.loop and not self.loop[0] <= self.position_q < self.loop[1]:
            self.set_loop(None)
        self.engine.send(to.Seek(self.position_q))
        self.moved.emit()

    def to_start(self) -> None:
        self.seek(self.loop[0] if self.loop else 0.0)

    def skip_bar(self, *, forwards: bool) -> None:
        if (plan := self._document.plan) is not None:
            here = plan.score.meters.locate(np.array([self.position_q]))
            if forwards:
                self.seek(self.position_q + float((here.bar_q - here.in_bar_q)[0]))
            else:
                back_q = np.array([max(self.position_q - JUST_AFTER_Q, 0.0)])
                self.seek(float((back_q - plan.score.meters.locate(back_q).in_bar_q)[0]))

    def set_loop(self, span_q: tuple[float, float] | None) -> None:
        self.loop = span_q if span_q and span_q[1] > span_q[0] else None
        self.ensure(to.SetLoop(self.loop))
        if self.loop and not self.loop[0] <= self.position_q < self.loop[1]:
            self.seek(self.loop[0])
        self.moved.emit()

    def loop_from(self, start_q: float) -> None:
        if (plan := self._document.plan) is not None:
            end_q = self.loop[1] if self.loop and self.loop[1] > start_q else plan.score.end_q
            self.set_loop((start_q, end_q))

    def loop_to(self, end_q: float) -> None:
        self.set_loop((self.loop[0] if self.loop and self.loop[0] < end_q else 0.0, end_q))

    def toggle_loop(self) -> None:
        """With none set, loop the phrase under the playhead."""
        plan = self._document.plan
        if self.loop or plan is None:
            self.set_loop(None)
            return
        phrases, score = plan.analysis.phrases, plan.score
        starts_q = score.onsets.at_q[phrases.first_onset[phrases.level == PHRASE]]
        edges_q = np.r_[0.0, starts_q[1:], score.end_q]
        phrase = last_at_or_before(edges_q[:-1], self.position_q)
        self.set_loop((float(edges_q[phrase]), float(edges_q[phrase + 1])))

    def poll(self) -> None:
        before, now = self.snapshot, self.engine.snapshot
        if now is before:
            return
        self.snapshot = now
        is_resting = now.ready and not (now.playing or now.input) and now.mode == to.Mode.OFF
        if (interval := RESTING_POLL_MS if is_resting else POLL_MS) != self._timer.interval():
            self._timer.setInterval(interval)
        for notice in now.notices:
            if notice not in before.notices:
                tell = self._notices.warn if notice.is_refusal else self._notices.say
                tell(notice.text, Offer("Devices", self.show_devices))
        if now.same_device and not before.same_device:
            self._notices.warn(LOCAL_OFF)
        for target, (count, value) in now.steered.items():
            if before.steered.get(target) != (count, value):
                self.steered.emit(target, value)
        # A stopped engine that has yet to carry out a seek would pull the playhead back.
        position_q = now.position_q if now.ready or now.playing else self.position_q
        if (position_q, now.playing) != (self.position_q, self.is_playing):
            self.position_q, self.is_playing = position_q, now.playing
            self.moved.emit()
        self.heard.emit()

    def close(self) -> None:
        self._timer.stop()
        self.engine.close()

    def _rewind(self) -> None:
        self._is_new_piece, self.position_q = True, 0.0
        self.set_loop(None)
        if (plan := self._document.plan) and not len(plan.score.notes):
            self._notices.say(f"{self._document.setup.file.name} has no notes to play.")

    def _load(self) -> None:
        plan = self._document.plan
        assert plan is not None
        self.engine.send(to.Load(plan, self._document.controls, keep_place=not self._is_new_piece))
        self._is_new_piece = False
        if self._plays_when_loaded:
            self.play()

    def _connect_devices(self) -> None:
        settings = self._preferences.now
        if settings.output.startswith(PORT):
            self.ensure(to.SetOutput(to.Port(settings.output.removeprefix(PORT)), settings.curve))
        else:
            self.ensure(to.SetOutput(settings.sound))
        source = settings.input
        self.ensure(to.SetInput(to.Port(source.removeprefix(PORT)) if source else None))
        self.ensure(to.SendClock(settings.clock))

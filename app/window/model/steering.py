"""Every slider, pad and knob moves the controls through here, by the names that MIDI learn uses."""

import time
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ....engine.controls import RANGES, Controls, Curve, PartControls, value_at
from ....engine.live.knobs import WEIGHT, steer
from .document import Document
from .movements import MOVABLE, Point, overdrawn, shifted
from .player import Player

GESTURE_GAP_S = 0.8  # movements closer than this are undone as one
WRITE_EVERY_Q = 0.125


class Steering(QObject):
    changed = Signal()  # some value may have, by an edit or because the piece moved along a curve

    def __init__(self, document: Document, player: Player) -> None:
        super().__init__()
        self._document, self._player = document, player
        self.is_recording = False
        self._strokes: dict[str, list[Point]] = {}  # being recorded, by control
        self._gesture, self._gesture_name, self._moved_s = object(), "", 0.0
        self._before: Controls = document.setup.controls  # as the gesture found them
        document.edited.connect(self.changed)
        document.opened.connect(self._forget_piece)
        player.moved.connect(self._follow)
        player.steered.connect(lambda target, value: self.move({target: value}))

    @property
    def curves(self) -> list[str]:
        controls = self._document.setup.controls
        return [name for name in RANGES if isinstance(getattr(controls, name), Curve)]

    def value(self, target: str) -> float:
        """At the playhead."""
        controls, plan = self._document.setup.controls, self._document.plan
        if target in self._strokes:
            return self._strokes[target][-1][1]
        if target in RANGES:
            return float(value_at(getattr(controls, target), self._player.position_q))
        rule = target.removeprefix(WEIGHT)
        return controls.weights.get(rule, plan.style.rules.get(rule, 0.0) if plan else 0.0)

    def move(self, values: dict[str, float]) -> None:
        """A control that follows a curve is shifted whole, unless it is being recorded."""
        at_q = self._player.position_q
        if self.is_recording and self._player.is_playing and values.keys() <= MOVABLE.keys():
            if not self._strokes:
                self._begin("Record Movements", afresh=True)
            for target, value in values.items():
                self._strokes.setdefault(target, []).append((at_q, value))
            self._write_strokes()
            return
        self._begin(_name_of(next(iter(values))))
        controls = self._document.setup.controls
        for target, value in values.items():
            if target in RANGES and isinstance(curve := getattr(self._before, target), Curve):
                moved = shifted(target, curve, value - float(value_at(curve, at_q)))
                controls = _with(controls, target, moved)
            else:
                controls = steer(controls, target, value)
        self._apply(controls)

    def draw(self, target: str, stroke: list[Point]) -> None:
        """The whole stroke so far. One of a single point begins a new one."""
        if len(stroke) == 1:
            self._begin(f"Draw {MOVABLE[target]}", afresh=True)
        drawn = overdrawn(getattr(self._before, target), stroke)
        self._apply(_with(self._document.setup.controls, target, drawn))

    def set_part(self, index: int, part: PartControls) -> None:
        self._begin(f"Change Part {index + 1}")
        controls = self._document.setup.controls
        parts = {i: p for i, p in {**controls.parts, index: part}.items() if p != PartControls()}
        self._apply(replace(controls, parts=parts))

    def reset(self, name: str, *fields: str, **changes: Any) -> None:
        """Return these controls to their defaults, in one edit with any other changes."""
        self._strokes = {}
        defaults = {field: getattr(Controls(), field) for field in fields}
        self._document.edit(
            name, controls=replace(self._document.setup.controls, **defaults), **changes
        )

    def clear_curves(self) -> None:
        self.reset("Clear Movements", *self.curves)

    def record(self, is_on: bool) -> None:
        self.is_recording, self._strokes = is_on, {}
        self.changed.emit()

    def _forget_piece(self) -> None:
        self._gesture_name = ""  # or a knob that is still turning would bring the old curve along
        self.record(False)

    def _begin(self, name: str, *, afresh: bool = False) -> None:
        now_s = time.monotonic()
        if afresh or name != self._gesture_name or now_s - self._moved_s > GESTURE_GAP_S:
            self._gesture, self._before = object(), self._document.setup.controls
        self._gesture_name, self._moved_s = name, now_s

    def _apply(self, controls: Controls) -> None:
        self._document.edit(self._gesture_name, gesture=self._gesture, controls=controls)

    def _follow(self) -> None:
        """Once touched, a recorded control holds its value until the music stops or jumps back."""
        at_q = self._player.position_q
        since_q = [at_q - stroke[-1][0] for stroke in self._strokes.values()]
        if not self._player.is_playing or min(since_q, default=0.0) < 0:
            self._strokes = {}
        elif max(since_q, default=0.0) >= WRITE_EVERY_Q:
            for stroke in self._strokes.values():
                is_resting = len(stroke) > 1 and stroke[-2][1] == stroke[-1][1]
                stroke[len(stroke) - is_resting :] = [(at_q, stroke[-1][1])]
            self._write_strokes()
        if self.curves:
            self.changed.emit()

    def _write_strokes(self) -> None:
        controls = self._document.setup.controls
        for target, stroke in self._strokes.items():
            ahead = (stroke[-1][0] + 2 * WRITE_EVERY_Q, stroke[-1][1])  # so that it is heard now
            curve = overdrawn(getattr(self._before, target), [*stroke, ahead])
            controls = _with(controls, target, curve)
        self._apply(controls)


def _with(controls: Controls, name: str, value: Any) -> Controls:
    return replace(controls, **{name: value})


def _name_of(target: str) -> str:
    is_mood = target in ("activity", "valence")
    return "Move " + ("Mood" if is_mood else target.removeprefix(WEIGHT).replace("_", " ").title())

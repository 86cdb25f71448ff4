"""MIDI learn: which knob, wheel or pedal moves what."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ...score.errors import Refusal, naming
from ...score.events import BEND, CONTROL, PEDAL_DOWN, PRESSURE
from ..controls import RANGES, WEIGHT_RANGE, Controls
from ..documents import check_names, expect, read_document, write_document
from ..home import home
from ..realtime.hands import ALL_SOUND_OFF

ACTIONS = ("play", "stop", "tap", "panic")
WEIGHT = "weight:"  # and then a rule's name


class Knobs:
    def __init__(self) -> None:
        self.targets: dict[str, str] = {}  # by knob; replaced and never changed, as it is shared
        self.learning: str | None = None
        self._values: dict[str, int] = {}

    def forget(self, target: str) -> None:
        self.targets = {knob: each for knob, each in self.targets.items() if each != target}

    def moved(self, message: bytes) -> tuple[str, float] | None:
        """If a message is ours, its target and the value for it. An action's is 1 when pressed."""
        if not (self.targets or self.learning) or not (knob := _knob(message)):
            return None
        value = message[-1]
        if self.learning:
            self.forget(self.learning)
            self.targets, self.learning = self.targets | {knob: self.learning}, None
            self._values[knob] = value if value < 127 else 126  # the teaching press is no press
        if not (target := self.targets.get(knob)):
            return None
        before, self._values[knob] = self._values.get(knob, 0), value
        if target in ACTIONS:  # some buttons only ever send 127
            return target, before < PEDAL_DOWN <= value or before == value == 127
        return target, _setting(target, (value - 64) / (63 if value > 64 else 64))


def _knob(message: bytes) -> str | None:
    kind = message[0] & 0xF0
    if kind == CONTROL and message[1] < ALL_SOUND_OFF:
        return f"CC {message[1]}, channel {message[0] % 16 + 1}"
    name = {BEND: "Bend", PRESSURE: "Aftertouch"}.get(kind)
    return name and f"{name}, channel {message[0] % 16 + 1}"


def _setting(target: str, turn: float) -> float:
    """`turn` runs from -1 to 1. A wheel at rest gives the written tempo and the typical K."""
    if target == "tempo":
        return float(2**turn)
    low, high = RANGES.get(target, WEIGHT_RANGE)
    middle = 5.0 if target == "k" else (low + high) / 2
    return middle + turn * (high - middle if turn > 0 else middle - low)


def steer(controls: Controls, target: str, value: float) -> Controls:
    if target.startswith(WEIGHT):
        return replace(controls, weights={**controls.weights, target.removeprefix(WEIGHT): value})
    return replace(controls, **{target: value})  # type: ignore[arg-type]


def check_target(target: str) -> None:
    if not target.startswith(WEIGHT):
        check_names("knob target", [target], [*RANGES, *ACTIONS, f"{WEIGHT}RULE"])


def _file() -> Path:
    return home() / "knobs.toml"


def load_knobs() -> dict[str, str]:
    if not _file().exists():
        return {}
    with naming(_file()):
        knobs = expect("knobs", read_document(_file()).get("knobs", {}), dict)
        for knob, target in knobs.items():
            check_target(expect(knob, target, str))
    return knobs


def save_knobs(knobs: Mapping[str, str]) -> None:
    try:
        load_knobs()
    except Refusal:  # a damaged file may still be mended by hand
        _file().replace(_file().with_suffix(".damaged"))
    write_document(_file(), {"knobs": dict(knobs)})

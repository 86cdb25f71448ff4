"""The lists of outputs and inputs, which follow ports as they are plugged in and out."""

from ...engine.realtime.commands import SetInput, SetOutput
from ..settings import PORT
from .model.desk import Desk
from .widgets.choice import Choice

SOUNDS = {"auto": "Best sound available", "piano": "Built-in piano", "fluidsynth": "FluidSynth"}


class PortChoice(Choice[str]):
    def __init__(self, desk: Desk, *, is_input: bool) -> None:
        super().__init__("Input" if is_input else "Output", {}, self._choose)
        self._desk, self._is_input = desk, is_input
        self.setMinimumContentsLength(15)
        for signal in (desk.player.heard, desk.preferences.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _choose(self, name: str) -> None:
        preferences, setting = self._desk.preferences, "input" if self._is_input else "output"
        if getattr(preferences.now, setting) == name:  # chosen again, because it has stopped
            self._desk.player.repeat(SetInput if self._is_input else SetOutput)
        preferences.change(**{setting: name})

    def _refresh(self) -> None:
        settings, snapshot = self._desk.preferences.now, self._desk.player.snapshot
        if self._is_input:
            chosen, ports, names = settings.input, snapshot.inputs, {"": "No MIDI keyboard"}
        else:
            chosen, ports, names = settings.output, snapshot.outputs, dict(SOUNDS)
        names |= {PORT + port: port for port in ports} | {PORT: "Virtual port, for a DAW"}
        names.setdefault(chosen, f"{chosen.removeprefix(PORT)} (unplugged)")
        self.offer(names)
        if not self.view().isVisible():  # or it would fight the user's pointer
            self.show_value(chosen)

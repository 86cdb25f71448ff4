"""Where the sound goes, where the keyboard comes from, and what its knobs steer."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QSpinBox

from ....engine.controls import RANGES
from ....engine.live.knobs import ACTIONS, WEIGHT
from ....engine.realtime.commands import MAX_DELAY_S, Forget
from ....engine.realtime.ports import LOCAL_OFF
from ....engine.sound.curves import CURVES
from ....rules.catalogue import RULES
from ...settings import PORT
from ..model.desk import Desk
from ..steerable import learn, spoken
from ..widgets.choice import Choice
from ..widgets.layout import button, caption, form, heading, label, row, switch
from .panel import Panel

SOUNDS = {"auto": "Best sound available", "piano": "Built-in piano", "fluidsynth": "FluidSynth"}
BUFFERS_MS = (3, 5, 10, 20, 50)


class DevicesPanel(Panel):
    about = "Sound, MIDI ports and knobs"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        change = desk.preferences.change
        self.output: Choice[str] = Choice("Output", {}, lambda output: change(output=output))
        self.input: Choice[str] = Choice("Input", {}, lambda source: change(input=source))
        self.curve = Choice("Velocity curve", {c: spoken(c) for c in CURVES}, self._choose_curve)
        self._font: Choice[str | None] = Choice("SoundFont", {}, self._choose_font)
        self._buffer: Choice[int] = Choice("Audio buffer", {}, lambda ms: change(buffer_ms=ms))
        self._clock = switch(
            "Send MIDI clock", lambda on: change(clock=on), "Other gear follows the rubato"
        )
        self._delay = QSpinBox(suffix=" ms", singleStep=100, maximum=round(1000 * MAX_DELAY_S))
        self._delay.setAccessibleName("Delay for look-ahead")
        self._delay.setSpecialValueText("None")
        self._delay.setKeyboardTracking(False)
        self._delay.valueChanged.connect(lambda ms: change(delay_s=ms / 1000))
        self.state, self.local_off, self.knobs = (
            caption(),
            label(LOCAL_OFF, role="alarm"),
            caption(),
        )
        self.local_off.setWordWrap(True)
        self.target: Choice[str] = Choice("What a knob should steer", {})
        targets = (*RANGES, *ACTIONS, *(WEIGHT + rule for rule in RULES))
        self.target.offer({target: spoken(target) for target in targets})
        self.learn = button("Learn", lambda: learn(desk, self.target.value))
        forget = button("Forget", lambda: desk.player.engine.send(Forget(self.target.value)))
        self._sound = form(
            {
                "Output": self.output,
                "Touch": self.curve,
                "SoundFont": self._font,
                "Buffer": self._buffer,
            }
        )
        self.fill(
            heading("Sound"),
            self._sound,
            self._clock,
            row(self.state, button("Reconnect", desk.player.reconnect)),
            heading("Keyboard"),
            form({"Input": self.input, "Delay": self._delay}),
            caption(
                "A delay lets every rule look ahead, for a sequencer that plays through Agogic."
            ),
            self.local_off,
            heading("Steer with knobs"),
            row(self.target, self.learn, forget),
            self.knobs,
        )
        self.watch(desk.player.heard, desk.preferences.changed)

    def refresh(self) -> None:
        settings, snapshot = self.desk.preferences.now, self.desk.player.snapshot
        self.output.offer(SOUNDS | _ports(snapshot.outputs, settings.output))
        self.output.show_value(settings.output)
        self.input.offer({"": "None"} | _ports(snapshot.inputs, settings.input))
        self.input.show_value(settings.input)
        self.curve.show_value(settings.curve)
        fonts: dict[str | None, str] = {settings.sound_font: Path(settings.sound_font).name}
        self._font.offer(fonts | {"": "Best installed", None: "Choose a file…"})
        self._font.show_value(settings.sound_font)
        self._buffer.offer({ms: f"{ms} ms" for ms in sorted({*BUFFERS_MS, settings.buffer_ms})})
        self._buffer.show_value(settings.buffer_ms)
        is_port = settings.output.startswith(PORT)
        self._sound.setRowVisible(self._font, not is_port and settings.output != "piano")
        self._sound.setRowVisible(self._buffer, not is_port)
        self._clock.setVisible(is_port)
        self._clock.setChecked(settings.clock)
        if not self._delay.hasFocus():
            self._delay.setValue(round(1000 * settings.delay_s))
        self.state.setText(
            f"Playing through {snapshot.output}" if snapshot.output else "No output is open"
        )
        self.local_off.setVisible(snapshot.same_device)
        knobs = [f"{spoken(target)}: {knob}" for knob, target in snapshot.knobs.items()]
        self.knobs.setText("\n".join(knobs) or "Choose a control, press Learn, and move a knob.")

    def _choose_curve(self, curve: str) -> None:
        settings = self.desk.preferences.now
        self.desk.preferences.change(curves=settings.curves | {settings.output: curve})

    def _choose_font(self, path: str | None) -> None:
        if path is None:
            chosen, _ = QFileDialog.getOpenFileName(
                self, "SoundFont", "", "SoundFonts (*.sf2 *.sf3)"
            )
            path = chosen or self.desk.preferences.now.sound_font
        self.desk.preferences.change(sound_font=path)
        self.refresh()


def _ports(present: Iterable[str], chosen: str) -> dict[str, str]:
    ports = {PORT: "Virtual port, for a DAW"} | {PORT + name: name for name in present}
    if chosen.startswith(PORT):
        ports.setdefault(chosen, f"{chosen.removeprefix(PORT)} (unplugged)")
    return ports

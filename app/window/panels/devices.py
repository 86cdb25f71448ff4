"""Where the sound goes, where the keyboard comes from, and what its knobs steer."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from ....engine.controls import RANGES
from ....engine.live.knobs import ACTIONS, WEIGHT
from ....engine.realtime.commands import MAX_DELAY_S, Forget
from ....engine.realtime.snapshot import LOCAL_OFF
from ....engine.sound.curves import CURVES
from ....rules.catalogue import RULES
from ...settings import PORT
from ..model.desk import Desk
from ..port_choices import PortChoice
from ..steerable import learn, spoken
from ..widgets.choice import Choice
from ..widgets.layout import button, caption, form, heading, label, row, switch
from .panel import Panel

DELAYS_S = (0.0, 0.25, 0.5, 1.0, 2.0, MAX_DELAY_S)
BUFFERS_MS = (3, 5, 10, 20, 50)


class DevicesPanel(Panel):
    about = "Sound, MIDI ports and knobs"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        change = desk.preferences.change
        self.output, self.input = PortChoice(desk, is_input=False), PortChoice(desk, is_input=True)
        self.curve = Choice("Velocity curve", {c: spoken(c) for c in CURVES}, self._choose_curve)
        self._font: Choice[str | None] = Choice("SoundFont", {}, self._choose_font)
        self._buffer: Choice[int] = Choice("Audio buffer", {}, lambda ms: change(buffer_ms=ms))
        self._clock = switch(
            "Send MIDI clock", lambda on: change(clock=on), "Other gear follows the rubato"
        )
        self._delay: Choice[float] = Choice("Delay", {}, lambda delay_s: change(delay_s=delay_s))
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
                "Velocity": self.curve,
                "SoundFont": self._font,
                "Buffer": self._buffer,
            }
        )
        self.fill(
            heading("Sound"),
            self._sound,
            self._clock,
            self.state,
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
        delays_s = sorted({*DELAYS_S, settings.delay_s})
        self._delay.offer(
            {delay_s: f"{delay_s:g} s" if delay_s else "None" for delay_s in delays_s}
        )
        self._delay.show_value(settings.delay_s)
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

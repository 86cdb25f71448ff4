"""The mood, and how much of each kind of expression."""

from secrets import randbelow

from ....engine.controls import RANGES, Controls
from ..model.desk import Desk
from ..steerable import Steered, offer_to_knobs
from ..widgets.layout import button, caption, heading, row, switch
from ..widgets.mood_pad import MoodPad
from .panel import Panel

FADERS = {
    "timing": "Rubato, and notes placed early or late",
    "dynamics": "Loud and soft, and the voicing of chords",
    "articulation": "How long each key is held",
    "pedal": "The sustain pedal, for piano parts that have none of their own",
    "tempo": "The speed of the whole piece",
    "balance": "From the rules alone, at the left, to the style's trained net",
}
TEMPO_SPAN = (0.25, 2.0)  # a knob or a set-up can go further


class ShapePanel(Panel):
    about = "Mood, tempo, and the amounts of timing, dynamics, articulation and pedal"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.pad = MoodPad()
        self.pad.moved.connect(lambda x, y: desk.steering.move({"valence": x, "activity": y}))
        offer_to_knobs(self.pad, desk, "valence", "activity")
        spans = RANGES | {"tempo": TEMPO_SPAN}
        self.faders = {
            name: Steered(desk, name, spans[name], getattr(Controls(), name), about)
            for name, about in FADERS.items()
        }
        self.faders["balance"].name.setText("Rules to net")
        width = self.fontMetrics().horizontalAdvance("Rules to net") + 8
        lines = [fader.line(width) for fader in self.faders.values()]
        self._drawing = switch(
            "Draw K and mood along the piece", lambda on: desk.preferences.change(drawing=on)
        )
        take = button("Another take", self._another_take, "Play it differently, as a pianist would")
        self.fill(
            heading("Mood"),
            self.pad,
            heading("Amounts"),
            *lines[:4],
            10,
            *lines[4:],
            8,
            self._drawing,
            4,
            row(take, None, button("Reset", self._reset, "Put this page back as it was")),
            caption("Double-click a control to reset it. Right-click to give it to a MIDI knob."),
        )
        self.watch(desk.steering.changed, desk.document.prepared, desk.preferences.changed)

    def refresh(self) -> None:
        value, plan = self.desk.steering.value, self.desk.document.plan
        self.pad.show_value(value("valence"), value("activity"))
        for fader in self.faders.values():
            fader.refresh()
        self.faders["balance"].fader.setEnabled(plan is not None and plan.style.net is not None)
        self._drawing.setChecked(self.desk.preferences.now.drawing)

    def _another_take(self) -> None:
        self.desk.document.edit("Another Take", seed=randbelow(10_000))

    def _reset(self) -> None:
        self.desk.steering.reset("Reset Shape", "valence", "activity", *FADERS, seed=None)

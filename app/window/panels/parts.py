"""The track list: each part's amount of expression, its mute and its drum switch."""

from dataclasses import replace

from PySide6.QtCore import QEvent
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QWidget

from ....engine.controls import PART_AMOUNT_RANGE, PartControls
from ....score.parts import Part
from ..model.desk import Desk
from ..widgets.fader import Fader
from ..widgets.layout import Elided, caption, column, heading, label, row, switch
from .panel import Panel

HINT = "How much expression each part gets. At 0 % it only follows the tempo."
MOST_PARTS = 256  # a file can hold thousands of tracks, each of which would cost five widgets


class PartsPanel(Panel):
    about = "Each track's amount of expression, mute and drum switch"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.rows: list[PartRow] = []
        self._list, self._more = column(spacing=14), caption()
        self.fill(heading("Parts"), caption(HINT), 4, self._list, self._more)
        self.watch(desk.document.edited, desk.document.prepared)

    def refresh(self) -> None:
        plan = self.desk.document.plan
        parts = plan.score.parts if plan else ()
        while len(self.rows) < min(len(parts), MOST_PARTS):
            self.rows.append(PartRow(self.desk, len(self.rows)))
            self._list.addWidget(self.rows[-1])
        for index, each in enumerate(self.rows):
            each.setVisible(index < len(parts))
            if index < len(parts):
                each.refresh(parts[index])
        more = len(parts) - MOST_PARTS
        self._more.setText(f"{more} more parts can be set in a set-up file." if more > 0 else "")


class PartRow(QWidget):
    def __init__(self, desk: Desk, index: int) -> None:
        super().__init__()
        self._desk, self._index = desk, index
        self.name, self._value = Elided(bold=True), label(role="dim")
        self._value.setFixedWidth(self.fontMetrics().horizontalAdvance("200 % "))
        self.amount = Fader("", PART_AMOUNT_RANGE, PartControls.amount)
        self.amount.moved.connect(lambda amount: self._set(replace(self._controls, amount=amount)))
        self.mute = switch("Mute", lambda on: self._set(replace(self._controls, muted=on)))
        self.drums = switch(
            "Drums", self._switch_drums, "Drums keep the beat, and get no pitch rules"
        )
        top = row(self.name, self.mute, self.drums)
        self.setLayout(column(top, row(self.amount, self._value), spacing=2))

    @property
    def _controls(self) -> PartControls:
        return self._desk.document.setup.controls.parts.get(self._index, PartControls())

    def refresh(self, part: Part) -> None:
        name = part.name or f"Track {part.track + 1}, channel {part.channel + 1}"
        self.name.setText(name)
        for widget, what in ((self.amount, "Amount"), (self.mute, "Mute"), (self.drums, "Drums")):
            widget.setAccessibleName(f"{what}: {name}")
        self.amount.show_value(self._controls.amount)
        self._value.setText(f"{100 * self._controls.amount:.0f} %")
        self.mute.setChecked(self._controls.muted)
        self.drums.setChecked(
            self._desk.document.setup.drum_switches.get(self._index, part.is_drum)
        )

    def enterEvent(self, event: QEnterEvent) -> None:
        self._desk.present.spotlit.emit(self._index)

    def leaveEvent(self, event: QEvent) -> None:
        self._desk.present.spotlit.emit(None)

    def _set(self, controls: PartControls) -> None:
        self._desk.steering.set_part(self._index, controls)

    def _switch_drums(self, is_on: bool) -> None:
        document = self._desk.document
        switches = {**document.setup.drum_switches, self._index: is_on}
        document.edit("Switch Drums", drum_switches=switches)

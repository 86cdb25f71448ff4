"""Faders tied to the controls, each of which can be given to a MIDI knob."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from ...engine.live.knobs import WEIGHT
from ...engine.realtime.commands import Forget, Learn
from .model.desk import Desk
from .widgets.fader import Fader
from .widgets.layout import column, label, row, tip


def spoken(name: str) -> str:
    """A rule's, a style's or a control's name, as a label."""
    words = name.removeprefix(WEIGHT).replace("_", " ")
    return {"kth": "KTH", "musact": "MUSACT"}.get(words, words[:1].upper() + words[1:])


def offer_to_knobs(widget: QWidget, desk: Desk, *targets: str) -> None:
    """MIDI learn, in the widget's context menu."""

    def open_menu(at: QPoint) -> None:
        menu, send = QMenu(widget), desk.player.engine.send
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for target in targets:
            menu.addAction(f"MIDI Learn: {spoken(target)}", partial(learn, desk, target))
            for knob in (k for k, each in desk.player.snapshot.knobs.items() if each == target):
                menu.addAction(f"Forget {knob}", partial(send, Forget(target)))
        menu.popup(widget.mapToGlobal(at))

    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(open_menu)


def learn(desk: Desk, target: str) -> None:
    if desk.preferences.now.input:
        desk.player.engine.send(Learn(target))
    else:
        desk.notices.say("First choose the MIDI input that has the knob.")
        desk.player.show_devices()


class Steered:
    """A named fader with its value beside it."""

    def __init__(
        self, desk: Desk, target: str, span: tuple[float, float], rest: float, about: str
    ) -> None:
        self._desk, self._target = desk, target
        self.name = label(spoken(target))
        self.fader = Fader(spoken(target), span, rest)
        self.fader.setToolTip(tip(about))
        self.fader.setAccessibleDescription(about)
        self.fader.moved.connect(lambda value: desk.steering.move({target: value}))
        offer_to_knobs(self.fader, desk, target)
        self._value = label(role="dim")
        self._value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._value.setFixedWidth(self._value.fontMetrics().horizontalAdvance("400 %"))

    def line(self, name_width: int) -> QLayout:
        self.name.setFixedWidth(name_width)
        return row(self.name, self.fader, self._value, spacing=2)

    def block(self, below: QWidget) -> QLayout:
        return column(row(self.name, None, self._value), self.fader, below, spacing=0)

    def refresh(self) -> None:
        value = self._desk.steering.value(self._target)
        self.fader.show_value(value)
        self._value.setText(
            f"{value:.2f}" if self._target.startswith(WEIGHT) else f"{100 * value:.0f} %"
        )

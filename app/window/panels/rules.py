"""The decision rules that fired, and a fader for each performance rule."""

from PySide6.QtWidgets import QLabel

from ....engine.controls import WEIGHT_RANGE
from ....engine.live.knobs import WEIGHT
from ....rules.catalogue import FAMILIES, RULES
from ..model.desk import Desk
from ..steerable import Steered, spoken
from ..widgets.layout import Item, Lines, button, caption, heading, row, tip
from .panel import Panel


class RulesPanel(Panel):
    about = "The decisions taken for this piece, and a fader for each rule"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.decisions = Lines("No decision rule fired for this piece.")
        self.faders: dict[str, Steered] = {}
        self.captions: dict[str, QLabel] = {}
        items: list[Item] = []
        for family in FAMILIES:
            items.append(heading(spoken(family.__name__.rpartition(".")[2])))
            for name, rule in RULES.items():
                if name in vars(family):
                    steered = Steered(desk, WEIGHT + name, WEIGHT_RANGE, 0.0, rule.about)
                    steered.name.setToolTip(tip(f"{rule.source}. Looks ahead: {rule.future}."))
                    self.faders[name], self.captions[name] = steered, caption()
                    items += [steered.block(self.captions[name]), 4]
        reset = button(
            "Reset the faders below",
            lambda: desk.steering.reset("Reset Rules", "weights"),
            "Back to the style's own weights",
        )
        self.fill(heading("Decisions taken"), self.decisions, 6, row(reset, None), *items)
        self.watch(desk.steering.changed, desk.document.prepared, desk.keyboard.changed)

    def refresh(self) -> None:
        plan = self.desk.document.plan
        self.decisions.show_lines([each.effect for each in plan.decisions] if plan else [])
        for name, steered in self.faders.items():
            is_available = RULES[name].live or self.desk.keyboard.has_look_ahead
            steered.fader.home = plan.style.rules.get(name, 0.0) if plan else 0.0
            steered.fader.setEnabled(is_available)
            steered.name.setEnabled(is_available)
            steered.refresh()
            unavailable = f"Not available live. It looks ahead: {RULES[name].future}."
            self.captions[name].setText(RULES[name].about if is_available else unavailable)

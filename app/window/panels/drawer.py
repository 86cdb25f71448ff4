"""The side drawer: one page at a time, each built when it is first wanted."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget

from ..model.desk import Desk
from ..widgets.layout import named
from .devices import DevicesPanel
from .listening import ListeningPanel
from .note import NotePanel
from .panel import Panel
from .parts import PartsPanel
from .rules import RulesPanel
from .shape import ShapePanel

PAGES: dict[str, type[Panel]] = {
    "Shape": ShapePanel,
    "Rules": RulesPanel,
    "Parts": PartsPanel,
    "Listen": ListeningPanel,
    "Note": NotePanel,
    "Devices": DevicesPanel,
}
WIDTH_IN_LINES = 21  # so that it grows with the user's font


def toggle_page(desk: Desk, name: str) -> None:
    desk.preferences.change(panel="" if desk.preferences.now.panel == name else name)


class Drawer(QStackedWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.panels: dict[str, Panel] = {}
        self.setFixedWidth(max(WIDTH_IN_LINES * self.fontMetrics().height(), 340))
        desk.preferences.changed.connect(self.refresh)
        desk.present.picked.connect(self._explain)

    def refresh(self) -> None:
        name = self._desk.preferences.now.panel
        if name in PAGES and name not in self.panels:
            self.panels[name] = PAGES[name](self._desk)
            page = named(QScrollArea(widgetResizable=True), name)
            page.setFrameShape(QFrame.Shape.NoFrame)
            page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            page.setWidget(self.panels[name])
            self.addWidget(page)
        if name in PAGES:
            self.setCurrentIndex(list(self.panels).index(name))
        self.setVisible(name in PAGES)

    def _explain(self) -> None:
        if self._desk.present.selected is not None:
            self._desk.preferences.change(panel="Note")

"""Along the top: the piece's title, what the keyboard does, and the pages of the drawer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from .model.desk import Desk
from .model.keyboard import Activity
from .panels.drawer import PAGES, toggle_page
from .widgets.layout import Elided, Item, button, hairline, row

ABOUT = {
    Activity.PIECE: "Play the piece. A MIDI keyboard only steers.",
    Activity.THROUGH: "Play live, with expression added",
    Activity.CONDUCT: "Tap, and the piece follows you",
    Activity.ECHO: "Play a phrase, and hear it back in the style",
    Activity.IMPROVISE: "Hear an improvisation on a theme",
}


class Header(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.title = Elided(scale=1.2, bold=True)
        self.activities = {
            each: _tab(each, partial(desk.keyboard.choose, each), ABOUT[each]) for each in Activity
        }
        self.pages = {
            name: _tab(name, partial(toggle_page, desk, name), page.about)
            for name, page in PAGES.items()
        }
        tabs: list[Item] = [
            *self.activities.values(),
            14,
            hairline(upright=True),
            14,
            *self.pages.values(),
        ]
        self.setLayout(row(4, self.title, 12, *tabs, margins=(10, 7), spacing=2))
        for signal in (desk.document.opened, desk.keyboard.changed, desk.preferences.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        desk = self._desk
        self.title.setText(desk.document.title)
        for activity, tab in self.activities.items():
            tab.setChecked(activity == desk.keyboard.activity)
        for name, tab in self.pages.items():
            tab.setChecked(name == desk.preferences.now.panel)


def _tab(text: str, clicked: Callable[[], object], about: str) -> QPushButton:
    tab = button(text, clicked, about)
    tab.setProperty("role", "tab")
    tab.setCheckable(True)
    return tab

"""The keys that are no menu's shortcuts: the space bar, C to compare, and the piano's letters."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from ...engine.realtime.commands import Tap
from .model.desk import Desk
from .model.keyboard import Activity

SHORTCUT_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
COMPARE_LETTER = "C"
WATCH_MS = 30


class Keys(QObject):
    def __init__(self, desk: Desk, parent: QObject) -> None:
        super().__init__(parent)
        self._desk = desk
        self._down: set[str] = set()
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(self._look_for_popup)

    def press(self, event: QKeyEvent) -> None:
        desk = self._desk
        if event.isAutoRepeat() or event.modifiers() & SHORTCUT_KEYS:
            event.ignore()
        elif event.key() == Qt.Key.Key_Space and desk.keyboard.activity == Activity.CONDUCT:
            desk.player.engine.send(Tap())
        elif event.key() == Qt.Key.Key_Space:
            desk.player.toggle()
        elif letter := _letter(event):
            self._down.add(letter)
            self._watch.start()
            if letter == COMPARE_LETTER:
                desk.document.compare(True)
            else:
                desk.keyboard.press(letter)

    def release(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Control:  # macOS keeps releases to itself under Command
            self.let_go()
        elif not event.isAutoRepeat() and (letter := _letter(event)) in self._down:
            self._release(letter)

    def let_go(self) -> None:
        self._down.clear()
        self._desk.keyboard.let_go()
        self._desk.document.compare(False)

    def _release(self, letter: str) -> None:
        self._down.remove(letter)
        if letter == COMPARE_LETTER:
            self._desk.document.compare(False)
        else:
            self._desk.keyboard.release(letter)

    def _look_for_popup(self) -> None:
        """It would take the releases. Qt has no signal for it, and PySide can crash in an event
        filter on the whole application.
        """
        if not self._down:
            self._watch.stop()
        elif QApplication.activePopupWidget():
            self.let_go()


def _letter(event: QKeyEvent) -> str:
    return chr(event.key()) if Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z else ""

"""The window: header, stage and deck, with the drawer beside the stage."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QMimeData, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from ...assets import DEMO_PIECES
from .activity_bar import ActivityBar
from .cards import NoticeCard, ProgressCard
from .classroom import Classroom
from .deck import Deck
from .dialogs import Answer, ask
from .files import Files
from .header import Header
from .keys import Keys
from .menus import Menus
from .model.desk import Desk
from .model.notices import Offer
from .panels.drawer import Drawer
from .readout import Readout
from .stage.stage import Stage
from .theme import apply_theme
from .widgets.layout import column, hairline, holder, row

OPENING_SIZE = QSize(1280, 720)


class MainWindow(QMainWindow):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self._keys = desk, Keys(desk, self)
        self._appearance = desk.preferences.now.appearance
        apply_theme(self._appearance)
        self.files = Files(desk, self)
        self.header, self.activity_bar = Header(desk), ActivityBar(desk, self.files)
        self.classroom, self.stage, self.drawer = Classroom(desk), Stage(desk), Drawer(desk)
        self.readout, self.deck = Readout(desk, self.stage.view), Deck(desk)
        self.notice, self.progress = NoticeCard(desk), ProgressCard(desk)
        self.menus = Menus(self, desk, self.files, self.stage.view)

        shown = column(self.classroom, self.stage, self.readout, spacing=0)
        shown.setStretchFactor(self.stage, 1)
        middle = row(shown, self.drawer, spacing=0)
        above = (self.header, self.activity_bar, hairline())
        cards = (row(None, card, None) for card in (self.progress, self.notice))
        self.stage.roll.setLayout(column(None, *cards, margins=(10, 10)))
        layout = column(*above, middle, hairline(), self.deck, spacing=0)
        layout.setStretchFactor(middle, 1)
        self.setCentralWidget(holder(layout))
        for part in (self.classroom, self.drawer, self.notice):
            part.refresh()
        self.stage.roll.setFocus()
        self.setAcceptDrops(True)
        if not self.restoreGeometry(QByteArray.fromHex(desk.preferences.now.geometry.encode())):
            self.resize(self.screen().availableSize().boundedTo(OPENING_SIZE))

        self.stage.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.stage.customContextMenuRequested.connect(self._offer_corrections)
        for signal in (desk.document.edited, desk.document.saved):
            signal.connect(self._show_title)
        desk.preferences.changed.connect(self._follow_appearance)
        QApplication.styleHints().colorSchemeChanged.connect(self._dress)
        self._show_title()

    def start(self, path: Path | None) -> None:
        """Open this file or, failing that, the demo. Offer any work that a crash left behind."""
        desk = self.desk
        demo = next(iter(DEMO_PIECES.values()))
        self.files.open(path or demo)

        def fall_back() -> None:
            if path is not None and desk.document.plan is None:
                self.files.open(demo)

        desk.document.loader.failed.connect(fall_back, Qt.ConnectionType.SingleShotConnection)
        if orphan := desk.rescue.orphan():

            def restore() -> None:
                if self.files.may_leave_piece():
                    desk.document.open(orphan, then=lambda: desk.rescue.adopt(orphan))

            discard = Offer("Discard", lambda: orphan.unlink(missing_ok=True))
            desk.notices.warn("Agogic ended with unsaved work.", Offer("Restore", restore), discard)

    def _show_title(self) -> None:
        document = self.desk.document
        name = document.path.stem if document.path else document.title
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Agogic" if name else "Agogic[*]")
        self.setWindowModified(document.is_modified)

    def _follow_appearance(self) -> None:
        if self._appearance != self.desk.preferences.now.appearance:
            self._dress()

    def _dress(self) -> None:
        self._appearance = self.desk.preferences.now.appearance
        apply_theme(self._appearance)
        self.stage.view.redrawn.emit()

    def _offer_corrections(self, at: QPoint) -> None:
        if not self.desk.present.is_live:
            menu, place_q = QMenu(self), self.stage.roll.time_at(float(at.x()))
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.menus.add_corrections(menu, lambda: place_q)
            menu.popup(self.stage.mapToGlobal(at))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._keys.press(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._keys.release(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow():
            self._keys.let_go()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the source delete it
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            # Later, because a question asked now would hold up the program that dropped it.
            QTimer.singleShot(0, self, lambda: self.files.open(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        desk = self.desk
        event.ignore()
        if jobs := desk.tasks.jobs:
            question = f"{jobs[0].title} is not finished. Quit all the same?"
            if ask(self, question, Answer.Yes | Answer.No) != Answer.Yes:
                return
        if not desk.document.is_modified or self.files.offer_to_save():
            desk.preferences.change(geometry=bytes(self.saveGeometry().data()).hex())
            desk.rescue.close()
            event.accept()


def _dropped(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)

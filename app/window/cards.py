"""Cards that float over the roll while there is news, trouble or work in progress."""

from functools import partial
from itertools import zip_longest

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QProgressBar

from ...engine.realtime.commands import Learn
from .model.desk import Desk
from .steerable import spoken
from .widgets.layout import button, label, named, row

PASSING_MS = 9000
WIDEST_TEXT = 480
MOST_OFFERS = 2
TICK_MS = 100
PATIENCE_TICKS, LONG_TICKS = 4, 25  # shorter work is not worth a word; longer needs a reason
FIRST_RUN = " (the first run compiles Agogic for this computer, and takes longer)"


class Card(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.setProperty("role", "card")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)


class NoticeCard(Card):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._sign, self.text = label("⚠", 1.2, role="alarm"), label()
        self.text.setWordWrap(True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.offers = [button("", partial(self._accept, i)) for i in range(MOST_OFFERS)]
        self.dismiss = button("Dismiss", desk.notices.dismiss)
        self.setLayout(row(self._sign, self.text, *self.offers, self.dismiss, margins=(14, 5)))
        self._expiry = QTimer(self, singleShot=True, interval=PASSING_MS)
        self._expiry.timeout.connect(desk.notices.dismiss)
        desk.notices.changed.connect(self.refresh)

    def refresh(self) -> None:
        notice = self._desk.notices.top
        self._expiry.stop()
        if notice is None:
            self.hide()
            return
        self.text.setText(notice.text)
        self.text.setFixedWidth(
            min(self.fontMetrics().horizontalAdvance(notice.text) + 4, WIDEST_TEXT)
        )
        self._sign.setVisible(notice.is_trouble)
        for each, offer in zip_longest(self.offers, notice.offers):
            each.setText(offer.text if offer else "")
            each.setVisible(offer is not None)
        if not notice.is_trouble:
            self._expiry.start()
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, notice.text))

    def _accept(self, offer: int) -> None:
        notice = self._desk.notices.top
        self._desk.notices.dismiss()
        if notice is not None:
            notice.offers[offer].accept()


class ProgressCard(Card):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.text, self.cancel = label(), button("Cancel", self._cancel)
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedWidth(140)
        self.setLayout(row(self.text, 8, self._bar, self.cancel, margins=(14, 5)))
        self.hide()
        self._ticks = 0
        self._clock = QTimer(self, interval=TICK_MS)
        self._clock.timeout.connect(self._tick)
        for signal in (desk.tasks.changed, desk.document.loader.changed, desk.player.heard):
            signal.connect(self._wake)

    def _wake(self) -> None:
        if self._doing() is None:
            self._clock.stop()
            self.hide()
        elif not self._clock.isActive():
            self._ticks = 0
            self._clock.start()

    def _doing(self) -> str | None:
        desk, snapshot = self._desk, self._desk.player.snapshot
        if snapshot.learning:
            return f"Move the knob, wheel or pedal that should steer {spoken(snapshot.learning)}"
        if jobs := desk.tasks.jobs + desk.document.loader.jobs:
            is_first_run = desk.document.plan is None and self._ticks > LONG_TICKS
            return jobs[0].title + "…" + FIRST_RUN * is_first_run
        is_settled = snapshot.ready or snapshot.playing or desk.notices.top is not None
        return None if is_settled else "Getting ready to play…"

    def _tick(self) -> None:
        self._ticks += 1
        tasks, is_learning = self._desk.tasks.jobs, bool(self._desk.player.snapshot.learning)
        fraction = tasks[0].fraction if tasks else None
        self.text.setText(self._doing() or "")
        self._bar.setMaximum(0 if fraction is None else 1000)
        self._bar.setValue(round(1000 * (fraction or 0.0)))
        self._bar.setVisible(not is_learning)
        self.cancel.setVisible(is_learning or bool(tasks))
        self.setVisible(self._ticks >= PATIENCE_TICKS)
        self._wake()

    def _cancel(self) -> None:
        if self._desk.player.snapshot.learning:
            self._desk.player.engine.send(Learn(None))
        else:
            self._desk.tasks.cancel(only_first=True)

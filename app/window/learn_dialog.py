"""Learning a style from scores and someone's recordings of them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QListWidget, QProgressBar, QWidget

from ...engine.learning import MODELS, learn
from ...engine.styles import Style
from .dialogs import MIDI, MUSIC, ask_to_open
from .files import Files
from .model.desk import Desk
from .model.notices import sentence
from .model.worker import Worker
from .widgets.choice import Choice
from .widgets.layout import button, caption, column, form, label, named, row, switch

NET_MODELS = ("phrase", "ecological")
INTRODUCTION = (
    "Give a MIDI recording of someone playing, and the score that they played from. "
    "A few bars will do, and wrong notes do no harm."
)


class LearnDialog(QDialog):
    def __init__(self, desk: Desk, files: Files, parent: QWidget) -> None:
        super().__init__(parent)
        self._desk, self._files = desk, files
        self.setWindowTitle("Learn a Style")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._pairs: list[tuple[Path, Path]] = []
        self._style: Style | None = None
        self.worker = Worker()
        self._list = named(QListWidget(), "Recordings and their scores")
        self._list.setFixedHeight(96)
        self.add_own = button(
            "Add a recording of this piece…", lambda: self._add(is_open_piece=True)
        )
        self.add_other = button("Of another…", lambda: self._add(is_open_piece=False))
        self.remove = button("Remove", self._remove_pair)
        self._model: Choice[str] = Choice("What to learn", {}, lambda _: self._learn())
        self._model.offer(MODELS)
        self._per_repeat = switch("A net for each time through a repeat", lambda _: self._learn())
        self._bar = named(QProgressBar(textVisible=False, maximum=1000), "Progress")
        self.report = label()
        self.report.setWordWrap(True)
        self.report.setMinimumHeight(5 * self.fontMetrics().height())
        self.keep = button("Save and Use…", self._keep)
        self.keep.setDefault(True)
        self.setLayout(
            column(
                caption(INTRODUCTION),
                self._list,
                row(self.add_own, self.add_other, None, self.remove),
                form({"Learn": self._model}),
                self._per_repeat,
                self._bar,
                self.report,
                None,
                row(None, button("Cancel", self.reject), self.keep),
                margins=(18, 16),
                spacing=12,
            )
        )
        self.resize(580, 400)
        self._clock = QTimer(self, interval=100)
        self._clock.timeout.connect(self._refresh)
        self.worker.failed.connect(self._refuse)
        self.finished.connect(self.worker.cancel)
        self._learn()

    def _add(self, *, is_open_piece: bool) -> None:
        take = ask_to_open(self, "Recording", self._files.folder, MIDI)
        score = self._desk.document.setup.file if is_open_piece else None
        if take and (score := score or ask_to_open(self, "Its score", take.parent, MUSIC)):
            self._pairs.append((score, take))
            self._list.addItem(f"{take.name}, playing {score.name}")
            self._list.setCurrentRow(len(self._pairs) - 1)
            self._learn()

    def _remove_pair(self) -> None:
        del self._pairs[self._list.currentRow()]
        self._list.takeItem(self._list.currentRow())
        self._learn()

    def _learn(self) -> None:
        """At once, whenever the recordings change."""
        self.worker.cancel()
        self._style, pairs, model = None, list(self._pairs), self._model.value
        self.report.setText("Listening to the recording…" * bool(pairs))
        self._per_repeat.setVisible(model in NET_MODELS)
        per_repeat = model in NET_MODELS and self._per_repeat.isChecked()
        if pairs:
            self.worker.run(
                "", partial(learn, pairs, model=model, per_repeat=per_repeat), self._take
            )
            self._clock.start()
        self._refresh()

    def _take(self, result: tuple[Style, str]) -> None:
        self._style = result[0]
        self.report.setText(result[1])
        self._refresh()

    def _refuse(self, error: Exception) -> None:
        self.report.setText(f"⚠  {sentence(str(error))}")

    def _keep(self) -> None:
        assert self._style is not None
        if kept := self._files.keep_style(self._style, self._pairs[0][1].stem):
            self._desk.document.edit("Choose Style", style=kept)
            self.accept()

    def _refresh(self) -> None:
        jobs = self.worker.jobs
        self._bar.setVisible(bool(jobs))
        if jobs:
            self._bar.setValue(round(1000 * (jobs[0].fraction or 0.0)))
        else:
            self._clock.stop()
        self.add_own.setEnabled(self._desk.document.plan is not None)
        self.remove.setEnabled(bool(self._pairs))
        self.keep.setEnabled(self._style is not None)

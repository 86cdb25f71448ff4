"""The questions that the window asks."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

Answer = QMessageBox.StandardButton
MIDI = "*.mid *.midi *.kar *.rmi"
MUSIC = f"{MIDI} *.musicxml *.xml *.mxl"


def ask(parent: QWidget, question: str, answers: Answer) -> Answer:
    box = QMessageBox(QMessageBox.Icon.Question, "Agogic", "", answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    return Answer(box.exec())


def ask_to_open(parent: QWidget, title: str, folder: Path, patterns: str) -> Path | None:
    kinds = f"{title} ({patterns});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder), kinds)
    return Path(name) if name else None


def ask_to_save(parent: QWidget, title: str, suggested: Path) -> Path | None:
    """The answer has the suggestion's suffix, which not every system's dialog sees to."""
    suffix = suggested.suffix
    name, _ = QFileDialog.getSaveFileName(parent, title, str(suggested), f"{title} (*{suffix})")
    if not name or name.lower().endswith(suffix):
        return Path(name) if name else None
    path, yes = Path(name + suffix), Answer.Yes
    is_free = not path.exists() or ask(parent, f"Replace {path.name}?", yes | Answer.No) == yes
    return path if is_free else None

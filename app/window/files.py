"""Opening, saving and exporting."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from ...assets import DEMOS
from ...engine.exporting import export
from ...engine.home import home
from ...engine.live.recording import Side, recordings, save_recording
from ...engine.setups import SETUP_SUFFIX
from ...engine.styles import Style, load_style, save_style
from ...engine.weighting import style_as_heard
from ...score.errors import Refusal
from ...score.files import Timing
from ...score.output import replacing
from ..commands.batch import check_output
from .dialogs import MUSIC, Answer, ask, ask_to_open, ask_to_save
from .model.desk import Desk
from .model.document import PieceMissing
from .model.notices import Offer
from .model.worker import Progress

STYLE_SUFFIX = ".toml"
KINDS = {".mid": "MIDI", ".wav": "Sound", ".csv": "Note table"}
SIDES: dict[Side, str] = {"heard": "As It Was Heard…", "played": "As I Played It…"}
LONGEST_FLUSH_S = 5.0  # an engine that hangs must not keep the player from the rest


class Files:
    def __init__(self, desk: Desk, window: QWidget) -> None:
        self._desk, self._window = desk, window
        desk.document.loader.failed.connect(self._offer_to_find)

    @property
    def folder(self) -> Path:
        """Where a dialog starts: by the user's latest file."""
        recent = self._desk.preferences.now.recent
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        places = [*(Path(name).parent for name in recent[:1]), Path(documents)]
        return next((place for place in places if place.is_dir()), Path.home())

    def choose(self) -> None:
        if path := ask_to_open(self._window, "Music", self.folder, f"{MUSIC} *{SETUP_SUFFIX}"):
            self.open(path)

    def choose_style(self) -> None:
        if path := ask_to_open(self._window, "Style", self.folder, f"*{STYLE_SUFFIX}"):
            self.open(path)

    def open(self, path: Path) -> None:
        """A piece, a set-up or a style."""
        if path.suffix.lower() == STYLE_SUFFIX and self._desk.document.plan is not None:
            self._desk.document.edit("Choose Style", style=load_style(path))
        elif self.may_leave_piece():
            self._desk.document.open(path, then=lambda: self._remember(path))

    def may_leave_piece(self) -> bool:
        return not self._desk.document.has_work_to_lose or self.offer_to_save()

    def offer_to_save(self) -> bool:
        """Says whether to go on."""
        question = f"Save your set-up for “{self._desk.document.title}”?"
        answer = ask(self._window, question, Answer.Save | Answer.Discard | Answer.Cancel)
        return self.save() if answer == Answer.Save else answer == Answer.Discard

    def save(self, *, as_new: bool = False) -> bool:
        document = self._desk.document
        path = None if as_new else document.path
        path = path or self._ask("Set-up", f"{document.setup.file.stem}{SETUP_SUFFIX}")
        if path is None:
            return False
        try:
            document.save(path)
        except Refusal as refusal:
            self._desk.notices.report(refusal)
            return False
        self._remember(path)
        return True

    def export(self, suffix: str, timing: Timing = "map") -> None:
        desk, document = self._desk, self._desk.document
        if path := self._ask(KINDS[suffix], f"{document.setup.file.stem} performed{suffix}"):
            plan, controls = document.settled_plan(), document.setup.controls
            sound = desk.preferences.now.sound
            self._write(
                f"Exporting {path.name}",
                path,
                lambda draft, progress: export(plan(), controls, draft, timing, sound, progress),
            )

    def save_playing(self, side: Side) -> None:
        folder = self._desk.player.snapshot.recording or next(iter(recordings()), None)
        if folder is None:
            self._desk.notices.say("Nothing has been played yet.")
        elif path := self._ask("MIDI", f"{folder.name[:16]} {side}.mid"):

            def write(draft: Path, _: Progress) -> str:
                self._desk.player.engine.wait(LONGEST_FLUSH_S)  # for the last notes
                save_recording(folder, side, draft)
                return ""

            self._write(f"Saving {path.name}", path, write)

    def save_style(self) -> None:
        """With the mood and the rules' faders written in, so that those can go back to rest."""
        desk, setup = self._desk, self._desk.document.setup
        style = style_as_heard(load_style(setup.style), setup.controls, desk.player.position_q)
        if kept := self.keep_style(style, f"my {style.name.removeprefix('my ')}"):
            mood = {"activity", "valence"}
            if mood.isdisjoint(desk.steering.curves):
                desk.steering.reset("Save Style", "weights", *mood, style=kept)

    def keep_style(self, style: Style, name: str) -> Style | None:
        """Ask where to save a style, and return it under its new name."""
        folder = home() / "styles"
        with suppress(OSError):  # saving will say what is wrong
            folder.mkdir(parents=True, exist_ok=True)
        if (path := ask_to_save(self._window, "Style", folder / (name + STYLE_SUFFIX))) is None:
            return None
        save_style(style, path)
        self._announce(path)
        return replace(style, name=path.stem)

    def show_recordings(self) -> None:
        if kept := recordings():
            _reveal(kept[0].parent)
        else:
            self._desk.notices.say("Nothing has been played yet.")

    def _ask(self, kind: str, name: str) -> Path | None:
        if path := ask_to_save(self._window, kind, self.folder / name):
            check_output(path, [self._desk.document.setup.file])
        return path

    def _write(self, title: str, path: Path, write: Callable[[Path, Progress], str]) -> None:
        """By way of a draft, so that a cancel counts even where the writing cannot be stopped."""

        def work(progress: Progress) -> str:
            with replacing(path) as draft:
                try:
                    remark = write(draft, progress)
                except Refusal as refusal:
                    raise Refusal(str(refusal).replace(str(draft), str(path))) from refusal
                progress(1.0)
            return remark

        self._desk.tasks.run(title, work, lambda remark: self._announce(path, remark))

    def _offer_to_find(self, error: Exception) -> None:
        if isinstance(error, PieceMissing):
            self._desk.notices.warn(str(error), Offer("Find It…", partial(self._find, error)))

    def _find(self, missing: PieceMissing) -> None:
        piece = ask_to_open(self._window, "Music", self.folder, MUSIC)
        if piece and self.may_leave_piece():
            missing.open_with(piece)

    def _remember(self, path: Path) -> None:
        if path.parent != DEMOS:
            self._desk.preferences.add_recent(path)

    def _announce(self, path: Path, remark: str = "") -> None:
        show = Offer("Show Folder", lambda: _reveal(path.parent))
        self._desk.notices.say(f"Saved {path.name}. {remark}".strip(), show)


def _reveal(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder)))

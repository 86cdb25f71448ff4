"""The menu bar. Everything that the window can do is in it, or can be reached with Tab."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from ...assets import DEMO_PIECES
from ...engine.controls import RANGES
from ...engine.realtime.commands import Panic
from ...models.harmoniser.voices import VOICES
from ...models.listening.listener import KEYS
from ...models.listening.names import DEGREE_SYSTEMS, key_name
from ...score.files import Timing
from ..settings import APPEARANCES, COLOURINGS
from .files import SIDES, Files
from .model import correcting
from .model.desk import Desk
from .model.keyboard import Activity
from .panels.drawer import PAGES, toggle_page
from .stage.view import View

Standard = QKeySequence.StandardKey
Question = Callable[[], object]
TIMINGS: dict[Timing, str] = {
    "map": "Rubato in the &Tempo Map, so Bars Stay Bars…",
    "notes": "Rubato in the &Notes, for a DAW That Ignores Tempo Maps…",
    "grid": "No Rubato, to Keep to the &Grid…",
}
SWITCHES = {
    "lanes": ("Tempo, Dynamics and Pedal &Lanes", ""),
    "drawing": ("Lanes for &Drawing K and Mood", "Ctrl+D"),
    "piano": ("On-screen Pian&o", ""),
    "attention": ("A&ttention Marks", ""),
    "classroom": ("Class&room Degrees", "Ctrl+Shift+D"),
}
HELP = {
    "Space": "Play or pause; in Conduct, a tap",
    "C, held": "Hear it as written",
    "[ and ]": "Less or more K",
    "Click": "On a note, why it sounds so; elsewhere, go there",
    "Drag": "Loop",
    "Wheel": "Scroll, or with Ctrl zoom; over the keys, in pitch",
    "Right-click": "On the stage, correct keys and phrases; on a control, MIDI learn",
    "A W S E D…": "A piano, in the live modes; Z and X change the octave",
    "Delete": "Reset the control that has the focus",
    "Esc": "Panic: silence every note",
}


class Menus:
    def __init__(self, window: QMainWindow, desk: Desk, files: Files, view: View) -> None:
        self._window, self._desk, self._files, self._view = window, desk, files, view
        self._updates: list[Question] = []
        for title, fill in {
            "&File": self._file,
            "&Edit": self._edit,
            "&Play": self._play,
            "&Live": self._live,
            "&View": self._looks,
            "&Help": self._help,
        }.items():
            menu = window.menuBar().addMenu(title)
            fill(menu)
            menu.aboutToShow.connect(self.refresh)
            menu.aboutToShow.connect(desk.keyboard.let_go)

    def refresh(self) -> None:
        """As a menu opens. No item is ever disabled here, or its shortcut would stay dead."""
        for update in self._updates:
            update()

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Question,
        keys: str | Standard = "",
        is_on: Question | None = None,
        *,
        needs_piece: bool = False,
    ) -> QAction:
        action = menu.addAction(text)
        action.setMenuRole(QAction.MenuRole.NoRole)  # macOS would move "Set-up" to its own menu
        action.triggered.connect(lambda: act())
        if keys != "":
            action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else keys)
        if is_on is not None:
            action.setCheckable(True)
            self._updates.append(lambda: action.setChecked(bool(is_on())))
        if needs_piece:
            action.setEnabled(False)
            self._desk.document.opened.connect(lambda: action.setEnabled(True))
        return action

    def _file(self, menu: QMenu) -> None:
        files, add = self._files, partial(self._add, needs_piece=True)
        self._add(menu, "&Open…", files.choose, Standard.Open)
        self._recent = menu.addMenu("Open &Recent")
        self._updates.append(self._list_recent)
        demos = menu.addMenu("Open a &Demo")
        for title, path in DEMO_PIECES.items():
            self._add(demos, title, partial(files.open, path))
        menu.addSeparator()
        add(menu, "&Save Set-up", files.save, Standard.Save)
        add(menu, "Save Set-up &As…", partial(files.save, as_new=True), "Ctrl+Shift+S")
        menu.addSeparator()
        midi = menu.addMenu("Export &MIDI")
        for timing, text in TIMINGS.items():
            add(midi, text, partial(files.export, ".mid", timing), "Ctrl+E" * (timing == "map"))
        add(menu, "Export &WAV…", partial(files.export, ".wav"), "Ctrl+Shift+E")
        add(menu, "Export &Note Table…", partial(files.export, ".csv"))
        menu.addSeparator()
        add(menu, "Open St&yle…", files.choose_style)
        add(menu, "Save S&tyle…", files.save_style)
        self._add(menu, "&Learn a Style from a Recording…", self._learn)
        menu.addSeparator()
        self._add(menu, "&Quit", self._window.close, "Ctrl+Q").setMenuRole(
            QAction.MenuRole.QuitRole
        )

    def _list_recent(self) -> None:
        self._recent.clear()
        for name in self._desk.preferences.now.recent:
            self._add(self._recent, name.replace("&", "&&"), partial(self._files.open, Path(name)))
        self._recent.setEnabled(not self._recent.isEmpty())

    def _learn(self) -> None:
        from .learn_dialog import LearnDialog  # the learners are not needed for the window to show

        LearnDialog(self._desk, self._files, self._window).open()

    def _edit(self, menu: QMenu) -> None:
        desk, document = self._desk, self._desk.document
        undo = self._add(menu, "&Undo", document.undo, Standard.Undo)
        redo = self._add(menu, "&Redo", document.redo, Standard.Redo)

        def name_steps() -> None:
            past, future = document.history.past, document.history.future
            for action, verb, steps in ((undo, "&Undo", past), (redo, "&Redo", future)):
                action.setText(f"{verb} {steps[-1].name}" if steps else verb)
                action.setEnabled(bool(steps))

        name_steps()
        document.edited.connect(name_steps)
        menu.addSeparator()
        self.add_corrections(menu, lambda: desk.present.place_q)
        self._add(menu, "Clear &Movements of K and Mood", desk.steering.clear_curves)
        menu.addSeparator()
        voices = menu.addMenu("Add the Missing &Voice")
        for voice in VOICES:
            self._add(
                voices, f"&{voice.title()}", partial(self._harmonise, voice), needs_piece=True
            )

    def add_corrections(self, menu: QMenu, place_q: Callable[[], float]) -> None:
        document = self._desk.document

        def set_key(key: int) -> None:
            correcting.set_key_from(document, place_q(), key)

        keys = menu.addMenu("&Key from Here")
        self._add(keys, "As the Listener Hears It", partial(set_key, correcting.HAND_BACK))
        for key in range(KEYS):
            self._add(keys, key_name(key), partial(set_key, key))
        self._add(menu, "&End a Phrase Here", lambda: correcting.end_phrase(document, place_q()))
        self._add(
            menu,
            "&Join the Nearest Phrases",
            lambda: correcting.remove_phrase_end(document, place_q()),
        )
        self._add(menu, "&Clear Corrections", partial(correcting.clear_corrections, document))

    def _harmonise(self, voice: str) -> None:
        told = f"The {voice} is the last part. The green glow shows how likely each pitch was."
        if self._files.may_leave_piece():
            self._desk.composer.harmonise(voice, then=lambda: self._desk.notices.say(told))

    def _play(self, menu: QMenu) -> None:
        desk, player, steering = self._desk, self._desk.player, self._desk.steering

        def nudge_k(by: float) -> None:
            low, high = RANGES["k"]
            steering.move({"k": min(max(steering.value("k") + by, low), high)})

        # The window hears the space bar itself, so that a button with the focus comes first.
        self._add(menu, "&Play or Pause\tSpace", player.toggle)
        self._add(menu, "Go to the &Start", player.to_start, "Home")
        self._add(menu, "&Back a Bar", partial(player.skip_bar, forwards=False), ",")
        self._add(menu, "&On a Bar", partial(player.skip_bar, forwards=True), ".")
        menu.addSeparator()
        self._add(menu, "&Loop This Phrase", player.toggle_loop, "Ctrl+L", lambda: player.loop)
        self._add(menu, "Loop &from Here", lambda: player.loop_from(desk.present.place_q), "Ctrl+[")
        self._add(menu, "Loop &to Here", lambda: player.loop_to(desk.present.place_q), "Ctrl+]")
        menu.addSeparator()
        self._add(menu, "&More K", partial(nudge_k, 0.5), "]")
        self._add(menu, "L&ess K", partial(nudge_k, -0.5), "[")
        self._add(
            menu,
            "As &Written\tHold C",
            lambda: desk.document.compare(not desk.document.is_comparing),
            is_on=lambda: desk.document.is_comparing,
        )
        self._add(
            menu,
            "&Record K and Mood",
            lambda: steering.record(not steering.is_recording),
            "Ctrl+R",
            lambda: steering.is_recording,
        )
        menu.addSeparator()
        self._add(menu, "Pa&nic", lambda: player.engine.send(Panic()), "Esc")

    def _live(self, menu: QMenu) -> None:
        desk, keyboard = self._desk, self._desk.keyboard
        for number, each in enumerate(Activity, 1):
            is_on = partial(lambda activity: keyboard.activity == activity, each)
            self._add(menu, each.title(), partial(keyboard.choose, each), f"Alt+{number}", is_on)
        self._add(menu, "Steer with &Knobs…", desk.player.show_devices)
        menu.addSeparator()
        sides = menu.addMenu("&Save My Playing")
        for side, text in SIDES.items():
            self._add(sides, text, partial(self._files.save_playing, side))
        self._add(menu, "Show All &Recordings", self._files.show_recordings)

    def _looks(self, menu: QMenu) -> None:
        desk, view = self._desk, self._view
        for number, page in enumerate(PAGES, 1):
            is_on = partial(lambda name: desk.preferences.now.panel == name, page)
            self._add(menu, page, partial(toggle_page, desk, page), f"Ctrl+{number}", is_on)
        menu.addSeparator()
        zoom_in = self._add(menu, "Zoom &In", partial(view.zoom, 1.5), Standard.ZoomIn)
        zoom_in.setShortcuts([*zoom_in.shortcuts(), QKeySequence("Ctrl+=")])
        self._add(menu, "&Zoom Out", partial(view.zoom, 1 / 1.5), Standard.ZoomOut)
        self._add(menu, "&Whole Piece", view.show_all, "Ctrl+0")
        self._add(menu, "Taller &Notes", partial(view.move_pitches, 3, -3), "Alt+Up")
        self._add(menu, "&Flatter Notes", partial(view.move_pitches, -3, 3), "Alt+Down")
        menu.addSeparator()
        for name, (text, keys) in SWITCHES.items():
            self._add(menu, text, partial(self._flip, name), keys, partial(self._setting, name))
        menu.addSeparator()
        self._add_options(menu.addMenu("&Colour Notes By"), "colouring", COLOURINGS)
        self._add_options(menu.addMenu("De&gree Names"), "degree_system", DEGREE_SYSTEMS)
        self._add_options(menu.addMenu("&Appearance"), "appearance", APPEARANCES)

    def _add_options(self, menu: QMenu, name: str, options: tuple[str, ...]) -> None:
        for option in options:
            choose = partial(self._desk.preferences.change, **{name: option})
            is_on = partial(lambda value: self._setting(name) == value, option)
            self._add(menu, option.title(), choose, is_on=is_on)

    def _setting(self, name: str) -> object:
        return getattr(self._desk.preferences.now, name)

    def _flip(self, name: str) -> None:
        self._desk.preferences.change(**{name: not self._setting(name)})

    def _help(self, menu: QMenu) -> None:
        tell = partial(QMessageBox.about, self._window)
        rows = "".join(f"<tr><th align=left>{key}<td>{meaning}" for key, meaning in HELP.items())
        keys = partial(tell, "Keys and Mouse", f"<table cellspacing=8>{rows}</table>")
        self._add(menu, "&Keys and Mouse", keys, Standard.HelpContents)
        text = f"Agogic {version('agogic')}\n\nPlays flat music as a musician would."
        about = self._add(menu, "&About Agogic", partial(tell, "Agogic", text))
        about.setMenuRole(QAction.MenuRole.AboutRole)

"""Under the header while the keyboard is in use: what to do, and that activity's few options."""

from functools import partial

from PySide6.QtWidgets import QFrame, QLayout, QMenu, QPushButton, QWidget

from ...engine.improvising import USUAL_BARS, USUAL_ENTROPY
from ...engine.realtime.commands import Mode, Panic
from ...models.harmoniser.voices import VOICES
from .files import SIDES, Files
from .model.desk import Desk
from .model.keyboard import Activity
from .port_choices import PortChoice
from .steerable import offer_to_knobs
from .widgets.choice import Choice
from .widgets.fader import Fader
from .widgets.layout import Elided, button, holder, label, quiet, row

HINTS = {
    Activity.THROUGH: "Play on a MIDI keyboard, the piano below or the letter keys.",
    Activity.CONDUCT: "Tap any key, the space bar or a pedal. You give the tempo and the loudness.",
    Activity.ECHO: "Play a phrase and pause. It comes back in the style.",
}
TAPS = {Mode.CONDUCT_BEATS: "A tap a beat", Mode.CONDUCT_CHORDS: "A tap a chord"}
THEMES = {False: "This piece", True: "What I just played"}
LENGTHS = {bars: f"{bars} bars" for bars in (8, 16, 32, 64)}


class ActivityBar(QFrame):
    def __init__(self, desk: Desk, files: Files) -> None:
        super().__init__()
        self._desk, self._files = desk, files
        self.setProperty("role", "bar")
        keyboard = desk.keyboard
        self._hint = Elided()
        voices: dict[str | None, str] = {None: "No added voice"}
        voices |= {voice: f"Add the {voice}" for voice in VOICES}
        self.voice = Choice("Add a voice to three", voices, keyboard.choose_missing_voice)
        self.voice.setToolTip("Play three voices, and Agogic adds the fourth")
        self.taps = Choice("What a tap means", TAPS, keyboard.choose_taps)
        self._options: dict[Activity, QWidget] = {
            Activity.THROUGH: self.voice,
            Activity.CONDUCT: self.taps,
            Activity.IMPROVISE: holder(self._improviser()),
        }
        self.save = quiet(
            QPushButton("Save my playing"), "It is always kept, with no Record to press"
        )
        sides = QMenu(self)
        for side, text in SIDES.items():
            sides.addAction(text, partial(files.save_playing, side))
        self.save.setMenu(sides)
        panic = button("Panic", lambda: desk.player.engine.send(Panic()), "Silence every note")
        offer_to_knobs(panic, desk, "panic")
        offer_to_knobs(self.taps, desk, "tap")
        self.input = PortChoice(desk, is_input=True)
        options = self._options.values()
        self.setLayout(row(self.input, 4, self._hint, *options, self.save, panic, margins=(14, 5)))
        self.hide()
        keyboard.changed.connect(self._refresh)
        desk.present.changed.connect(self._follow_theme)

    def _improviser(self) -> QLayout:
        self.theme = Choice("Theme", THEMES)
        self.length = Choice("Length", LENGTHS)
        self.length.show_value(USUAL_BARS)
        self.entropy = Fader("Entropy", (0.0, 1.0), USUAL_ENTROPY)
        self.entropy.setToolTip("At the left the theme comes back; to the right it wanders further")
        self.entropy.setFixedWidth(110)
        self.improvise = button("Improvise", self._improvise)
        on, entropy = label("Theme", role="dim"), label("Entropy", role="dim")
        return row(on, self.theme, 8, entropy, self.entropy, self.length, self.improvise, 16)

    def _improvise(self) -> None:
        if self._files.may_leave_piece():
            bars, on_played = self.length.value, self.theme.value
            self._desk.composer.improvise(bars, self.entropy.amount, on_played=on_played)

    def _follow_theme(self) -> None:
        if self._desk.present.is_live and self._desk.player.snapshot.live_notes:
            self.theme.show_value(True)

    def _refresh(self) -> None:
        activity = self._desk.keyboard.activity
        self._hint.setText(HINTS.get(activity, ""))
        # The one that shows comes last, or the window would widen to hold two.
        for owner in sorted(self._options, key=activity.__eq__):
            self._options[owner].setVisible(owner == activity)
        self.setVisible(self._desk.keyboard.is_on)

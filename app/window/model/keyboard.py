"""What the live keyboard does, and the computer's keys standing in for one."""

from enum import StrEnum

from PySide6.QtCore import QObject, Signal

from ....engine.realtime import commands as to
from ....score.events import NOTE_OFF, NOTE_ON
from .document import Document
from .player import Player
from .preferences import Preferences

PIANO_LETTERS = "AWSEDFTGYHUJKOLP"  # two rows that lie like white and black keys, from a C
LOWER_LETTER, HIGHER_LETTER = "Z", "X"
TYPED_VELOCITY = 72


class Activity(StrEnum):
    PIECE = "Piece"
    THROUGH = "Play through"
    CONDUCT = "Conduct"
    ECHO = "Echo"
    IMPROVISE = "Improvise"


class Keyboard(QObject):
    changed = Signal()
    interrupted = Signal()  # whatever holds a key down for the user must let go

    def __init__(self, document: Document, player: Player, preferences: Preferences) -> None:
        super().__init__()
        self._document, self._player, self._preferences = document, player, preferences
        self.activity = Activity.PIECE
        self.taps = to.Mode.CONDUCT_BEATS
        self.missing_voice: str | None = None
        self.lowest_pitch = 60
        self._typed: dict[str, int] = {}  # by letter, the pitch that it holds down
        document.prepared.connect(self._tell_engine)
        preferences.changed.connect(self._tell_engine)

    @property
    def is_on(self) -> bool:
        return self.activity != Activity.PIECE

    @property
    def plays_notes(self) -> bool:
        return self.activity not in (Activity.PIECE, Activity.CONDUCT)

    @property
    def letters(self) -> dict[int, str]:
        return dict(enumerate(PIANO_LETTERS, self.lowest_pitch)) if self.is_on else {}

    @property
    def has_look_ahead(self) -> bool:
        return self.activity != Activity.THROUGH or self._preferences.now.delay_s > 0

    def choose(self, activity: Activity) -> None:
        if activity != self.activity:
            self.let_go()
            self._player.engine.send(to.Pause())
            self.activity = activity
        self._tell_engine()

    def choose_taps(self, taps: to.Mode) -> None:
        self.taps = taps
        self._tell_engine()

    def choose_missing_voice(self, voice: str | None) -> None:
        self.missing_voice = voice
        self._tell_engine()

    def strike(self, pitch: int, velocity: int) -> None:
        """A velocity of 0 releases the key. Playing the piano is asking to hear it."""
        if velocity and not self.is_on:
            self.choose(Activity.THROUGH)
        status = NOTE_ON if velocity else NOTE_OFF
        self._player.engine.send(to.Receive(bytes((status, pitch, velocity))))

    def press(self, letter: str) -> None:
        if not self.is_on:
            return
        if letter in (LOWER_LETTER, HIGHER_LETTER):
            moved = self.lowest_pitch + (12 if letter == HIGHER_LETTER else -12)
            self.lowest_pitch = min(max(moved, 24), 84)
            self.changed.emit()
        elif letter in PIANO_LETTERS and letter not in self._typed:
            self._typed[letter] = self.lowest_pitch + PIANO_LETTERS.index(letter)
            self.strike(self._typed[letter], TYPED_VELOCITY)

    def release(self, letter: str) -> None:
        if letter in self._typed:
            self.strike(self._typed.pop(letter), 0)

    def let_go(self) -> None:
        """For when the window will not hear the releases: it lost the focus, or a menu opened."""
        for letter in list(self._typed):
            self.release(letter)
        self.interrupted.emit()

    def _tell_engine(self) -> None:
        plan, setup = self._document.plan, self._document.setup
        is_through = self.activity == Activity.THROUGH
        if self.is_on and plan is not None:
            self._player.ensure(
                to.SetLive(
                    plan.style,
                    setup.listener,
                    setup.corrections.key_lock,
                    self._preferences.now.delay_s if is_through else 0.0,
                    self.missing_voice if is_through else None,
                    setup.seed,
                )
            )
        modes = {
            Activity.PIECE: to.Mode.OFF,
            Activity.CONDUCT: self.taps,
            Activity.ECHO: to.Mode.ECHO,
        }
        self._player.ensure(to.SetMode(modes.get(self.activity, to.Mode.THROUGH)))
        self.changed.emit()

"""What a message from the keyboard does, in each mode."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...score.events import PEDAL_DOWN, SUSTAIN
from ...score.parts import DRUM_CHANNEL
from ..realtime.commands import Mode
from ..realtime.hands import PEDALS, Outbox, is_control, is_release, is_strike, strike
from ..realtime.snapshot import Hearing, LiveNote
from .echo import Echo
from .fourth_voice import Follower, FourthVoice
from .look_ahead import LookAhead
from .questions import Question
from .through import Through

if TYPE_CHECKING:
    from .performer import Performer

ONE_TAP_S = 0.06  # keys that go down together within this time are one tap
PEDAL_UP = 40  # a pedal that hovers about its middle does not tap again


class Keyboard:
    def __init__(self, outbox: Outbox, tap: Callable[[float, int | None], None]) -> None:
        self._outbox, self._tap = outbox, tap
        self._ours: Outbox = []  # notes that we add pass through here, to be shown too
        self.mode = Mode.OFF
        self.performer: Performer | None = None
        self.echo = Echo(self._ours)
        self.look_ahead: LookAhead | None = None
        self._through = Through(outbox)
        self._fourth: FourthVoice | None = None
        self._numbers = itertools.count()
        self._unreflected: LiveNote | None = None
        self._pedals: set[tuple[int, int]] = set()
        self._tapped_s = -math.inf
        self._ours_down: dict[tuple[int, int], LiveNote] = {}
        # For the engine to read; it empties the last two.
        self.down: dict[tuple[int, int], LiveNote] = {}  # by channel and pitch
        self.pedal_down = False
        self.hearing: Hearing | None = None
        self.changed: dict[int, LiveNote] = {}  # by number
        self.questions: list[Question] = []

    @property
    def next_due_s(self) -> float:
        due_s = min(self._through.next_due_s, self.echo.next_due_s)
        due_s = min(due_s, self.look_ahead.next_due_s) if self.look_ahead else due_s
        return min(due_s, self._fourth.next_due_s) if self._fourth else due_s

    def set_up(
        self, performer: Performer, delay_s: float, follower: Follower | None, now_s: float
    ) -> None:
        """Keys that are down stay down, unless the delay changes."""
        self.reflect()
        if delay_s != (self.look_ahead.delay_s if self.look_ahead else 0.0):
            self.let_go(now_s)
            self.look_ahead = LookAhead(self._outbox, delay_s) if delay_s else None
        if self._fourth:
            self._fourth.let_go(now_s)
            self._pass_ours()
        self._fourth = FourthVoice(self._ours, follower) if follower and not delay_s else None
        self.performer = performer

    def receive(self, now_s: float, message: bytes) -> None:
        self.reflect()
        if is_strike(message):
            self._strike(now_s, message)
        elif is_release(message):
            self._release(now_s, message)
        else:
            self._other(now_s, message)
        self._pass_ours()

    def reflect(self) -> None:
        """The listening that only the display needs, which waits until the note has left."""
        note, self._unreflected = self._unreflected, None
        if note and self.performer:
            self.hearing, voice, saliency = self.performer.reflect()
            note = note._replace(voice=voice, key=self.hearing.heard.key, saliency=saliency)
            self.changed[note.number] = self.down[note.channel, note.pitch] = note

    def step(self, now_s: float) -> None:
        self.reflect()
        if now_s < self.next_due_s:
            return
        self._through.step(now_s)
        asked = self.echo.step(now_s), self.look_ahead.step(now_s) if self.look_ahead else None
        self.questions += filter(None, asked)
        if self._fourth:
            self._fourth.step(now_s, self.down.values())
        self._pass_ours()

    def let_go(self, now_s: float) -> None:
        self.reflect()
        for part in self._through, self.echo, self.look_ahead, self._fourth:
            if part:
                part.let_go(now_s)
        self._pass_ours()
        for key in list(self.down):
            self._end(key, now_s)
        if self.pedal_down and self.performer:
            self.performer.pedal(now_s, 0)
        self._pedals.clear()
        self.pedal_down = False

    def _strike(self, now_s: float, message: bytes) -> None:
        channel, pitch, velocity = message[0] & 0x0F, message[1], message[2]
        if self.mode.conducts and not (self.down and now_s - self._tapped_s < ONE_TAP_S):
            self._tapped_s = now_s
            self._tap(now_s, velocity)
        self._end((channel, pitch), now_s)
        note = LiveNote(next(self._numbers), now_s, None, channel, pitch, velocity, velocity)
        if not self.mode.conducts and self.performer and channel != DRUM_CHANNEL:
            note = self._unreflected = note._replace(heard_velocity=self.performer.strike(note))
        self.down[channel, pitch] = note
        if not self.mode.conducts:
            self.changed[note.number] = note
        if self._is_delayed() and self.look_ahead:
            self.look_ahead.note_on(note)
        elif self.mode in (Mode.THROUGH, Mode.ECHO):
            self._tell_others(note, now_s)
            self._through.send(now_s, strike(channel, pitch, note.heard_velocity))

    def _release(self, now_s: float, message: bytes) -> None:
        key = message[0] & 0x0F, message[1]
        note, linger_s = self._end(key, now_s)
        if self._is_delayed() and self.look_ahead:
            self.look_ahead.note_off(now_s, *key)
        elif self.mode in (Mode.THROUGH, Mode.ECHO):
            if note:
                self._tell_others(note, now_s)
            self._through.send(now_s, message, linger_s)

    def _other(self, now_s: float, message: bytes) -> None:
        if is_control(message, SUSTAIN):
            self.pedal_down = message[2] >= PEDAL_DOWN
            if self.performer:
                self.performer.pedal(now_s, message[2])
            if self.mode == Mode.ECHO:
                self.echo.pedal(now_s, message)
        if self.mode.conducts and is_control(message, *PEDALS):
            self._tap_by_foot(now_s, (message[0], message[1]), message[2])
        elif self._is_delayed() and self.look_ahead:
            self.look_ahead.send(now_s, message)
        elif self.mode != Mode.OFF:
            self._through.send(now_s, message)

    def _tap_by_foot(self, now_s: float, pedal: tuple[int, int], value: int) -> None:
        if value >= PEDAL_DOWN and pedal not in self._pedals:
            is_copy = bool(self._pedals) and now_s - self._tapped_s < ONE_TAP_S  # on two channels
            self._pedals.add(pedal)
            if not is_copy:
                self._tapped_s = now_s
                self._tap(now_s, None)
        elif value < PEDAL_UP:
            self._pedals.discard(pedal)

    def _end(self, key: tuple[int, int], now_s: float) -> tuple[LiveNote | None, float]:
        """The note that was down on a key, if any, and how long it is to linger."""
        note = self.down.pop(key, None)
        if not note or self.mode.conducts:
            return None, 0.0
        note = self.changed[note.number] = note._replace(release_s=now_s)
        if self.performer and note.channel != DRUM_CHANNEL:
            return note, self.performer.release(note)
        return note, 0.0

    def _is_delayed(self) -> bool:
        return self.mode == Mode.THROUGH and self.look_ahead is not None

    def _tell_others(self, note: LiveNote, now_s: float) -> None:
        if self.mode == Mode.ECHO:
            self.echo.hear(note, now_s, keys_are_up=not self.down)
            self._pass_ours()  # an echo that is cut short must let go of this key first
        elif self._fourth:
            self._fourth.keys_moved(now_s, is_strike=note.release_s is None)

    def _pass_ours(self) -> None:
        for due_s, message in self._ours:
            self._outbox.append((due_s, message))
            if is_strike(message) or is_release(message):
                self._show(due_s, message)
        self._ours.clear()

    def _show(self, due_s: float, message: bytes) -> None:
        key = message[0] & 0x0F, message[1]
        if note := self._ours_down.pop(key, None):
            self.changed[note.number] = note._replace(release_s=due_s)
        if is_strike(message):
            tonality = self.hearing.heard.key if self.hearing else 0
            note = LiveNote(next(self._numbers), due_s, None, *key, 0, message[2], key=tonality)
            self.changed[note.number] = self._ours_down[key] = note

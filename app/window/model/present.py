"""What is being heard just now: at the playhead, or on the keyboard."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from ....engine.plan import Plan
from ....models.listening.listener import Heard
from ....models.listening.names import key_name
from ....score.arrays import Floats, Ints, last_at_or_before
from .document import Document
from .keyboard import Activity, Keyboard
from .player import Player

RECENT_NOTES = 200
CHORD_S = 0.05  # live notes this close are one chord


class Moment(NamedTuple):
    heard: Heard
    expected_chords: Floats | None
    next_pitch: int | None
    pitches: list[int]  # those that sound: the tune, and then the others from the top
    recent_s: Floats
    recent_pitch: Ints


class Present(QObject):
    changed = Signal()
    switched = Signal()  # between the piece and live playing
    picked = Signal()
    spotlit = Signal(object)  # the part that the user points at in the track list, or None

    def __init__(self, document: Document, player: Player, keyboard: Keyboard) -> None:
        super().__init__()
        self._document, self._player, self._keyboard = document, player, keyboard
        self.is_live = False
        self.moment: Moment | None = None
        self.selected: int | None = None  # a note of the piece
        self._picked_at_q = 0.0
        self._activity = keyboard.activity
        self._newest_live = -1
        self._source: object = None  # what `moment` was made from
        document.opened.connect(self._open)
        for signal in (document.prepared, player.heard, player.moved, keyboard.changed):
            signal.connect(self._update)

    @property
    def place_q(self) -> float:
        """Where a correction goes: at the selected note, unless the playhead has moved since."""
        plan = self._document.plan
        if plan is None or self.selected is None or self._player.position_q != self._picked_at_q:
            return self._player.position_q
        return float(plan.score.notes.onset_q[self.selected])

    @property
    def key_in_words(self) -> str:
        if self.moment is None:
            return "Nothing heard yet"
        heard, is_locked = self.moment.heard, self._document.setup.corrections.key_lock is not None
        sure = "locked" if is_locked else f"{min(100 * heard.confidence, 99):.0f} % sure"
        return f"{key_name(heard.key)}, {sure}"

    def pick(self, note: int | None) -> None:
        self.selected, self._picked_at_q = note, self._player.position_q
        self.picked.emit()

    def _open(self) -> None:
        self.pick(None)
        self._switch(False)

    def _switch(self, is_live: bool) -> None:
        if is_live != self.is_live:
            self.is_live = is_live
            self.switched.emit()

    def _update(self) -> None:
        """The stage shows whichever sounded last, so that a pause leaves it as it is."""
        activity, snapshot = self._keyboard.activity, self._player.snapshot
        newest = snapshot.live_notes[-1].number if snapshot.live_notes else -1
        has_just_begun = activity != self._activity and activity != Activity.IMPROVISE
        has_no_theme = activity == Activity.IMPROVISE and not snapshot.live_notes
        if self._player.is_playing or has_no_theme or not self._keyboard.plays_notes:
            self._switch(False)
        elif newest != self._newest_live or has_just_begun:
            self._switch(True)
        if not self._player.is_playing:  # a change of mode pauses, which takes a moment
            self._activity = activity
        self._newest_live = newest

        plan = self._document.plan
        at_q = self._player.position_q
        onset = int(last_at_or_before(plan.score.onsets.at_q, at_q)) if plan else 0
        source = newest if self.is_live else (plan, onset)
        if source != self._source:
            self._source = source
            self.moment = self._live_moment() if self.is_live else _piece_moment(plan, onset)
            self.changed.emit()

    def _live_moment(self) -> Moment | None:
        hearing, notes = self._player.snapshot.hearing, self._player.snapshot.live_notes
        if hearing is None or not notes:
            return None
        recent_s = np.array([note.onset_s for note in notes[-RECENT_NOTES:]])
        pitch = np.array([note.pitch for note in notes[-RECENT_NOTES:]])
        struck = sorted(pitch[recent_s > recent_s[-1] - CHORD_S].tolist(), reverse=True)
        next_pitch = hearing.next_pitch if hearing.next_pitch >= 0 else None
        return Moment(hearing.heard, hearing.expected_chords, next_pitch, struck, recent_s, pitch)


def _piece_moment(plan: Plan | None, onset: int) -> Moment | None:
    if plan is None or plan.score.is_drum.all():
        return None
    score, harmony = plan.score, plan.analysis.harmony
    expectation, attention = plan.analysis.expectation, plan.analysis.attention
    last = int(np.searchsorted(score.onsets.of_note, onset, side="right")) - 1
    recent = np.arange(max(last + 1 - RECENT_NOTES, 0), last + 1)
    recent = recent[~score.is_drum[recent]]
    attended = recent[attention.attended[recent]] if attention else recent[:0]
    melody = recent[plan.analysis.voices.is_melody[recent]][-1:]
    sounding = recent[score.notes.end_q[recent] > score.onsets.at_q[onset]]
    pitches = score.notes.pitch[sounding].tolist()
    tune = score.notes.pitch[np.intersect1d(melody, sounding)].tolist()
    return Moment(
        Heard(
            int(harmony.key[last]),
            float(harmony.confidence[last]),
            harmony.key_probabilities[last],
            int(harmony.chord_root[last]),
            int(harmony.chord_quality[last]),
        ),
        expectation.chords[last] if expectation else None,
        int(attention.next_pitch[attended[-1]]) if attention and len(attended) else None,
        tune + sorted(set(pitches) - set(tune), reverse=True),
        score.onset_s[recent],
        score.notes.pitch[recent],
    )

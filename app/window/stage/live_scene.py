"""Scenes of live playing, gathered from the engine's snapshots."""

from collections import deque

import numpy as np

from ....engine.realtime.snapshot import LiveNote, Snapshot
from ....models.attention import SALIENT
from .scene import Backdrop, Names, Scene, Steps

REMEMBERED = 1000  # notes, and as many chords and pedal changes
RUN_ON_S = 1.5  # the view rests this long after the last release, and keeps what it shows


class LiveTake:
    """A snapshot holds only the present chord, attention and pedal, so their past is kept here."""

    def __init__(self) -> None:
        self._notes: tuple[LiveNote, ...] = ()
        self._columns = np.zeros((len(LiveNote._fields), 0))
        self._chords: deque[tuple[float, int, int, int]] = deque(maxlen=REMEMBERED)
        self._pedal = deque([(0.0, False)], maxlen=REMEMBERED)
        self._attended: deque[int] = deque(maxlen=REMEMBERED)
        self._returning: deque[int] = deque(maxlen=REMEMBERED)
        self._newest = -1

    def hear(self, snapshot: Snapshot, now_s: float) -> bool:
        """Says whether a note has been struck since the last snapshot."""
        if snapshot.pedal_down != self._pedal[-1][1]:
            self._pedal.append((now_s, snapshot.pedal_down))
        notes = snapshot.live_notes[-REMEMBERED:]
        if notes == self._notes:
            return False
        self._notes = notes
        self._columns = np.array(notes, np.float64).reshape(-1, len(LiveNote._fields)).T
        new = [note for note in notes if note.number > self._newest]
        self._newest = notes[-1].number if notes else -1
        if new and (hearing := snapshot.hearing):
            heard = hearing.heard
            self._chords.append((new[0].onset_s, heard.chord_root, heard.chord_quality, heard.key))
            attended = [note.number for note in new if note.voice == hearing.attended_voice]
            self._attended.extend(attended)
            self._returning.extend(attended if hearing.theme_returned else ())
        return bool(new)

    def present_s(self, now_s: float) -> float:
        if not self._notes:
            return 0.0
        last_release_s = float(self._columns[LiveNote._fields.index("release_s")].max())
        return now_s if np.isnan(last_release_s) else min(now_s, last_release_s + RUN_ON_S)

    def scene(self, present_s: float) -> Scene:
        column = dict(zip(LiveNote._fields, self._columns, strict=True))
        number, pitch, voice, key, played, heard = (
            column[name].astype(np.int64)
            for name in ("number", "pitch", "voice", "key", "played_velocity", "heard_velocity")
        )
        start_s, end_s = column["onset_s"], np.nan_to_num(column["release_s"], nan=present_s + 0.01)
        chord_s, *chord = np.array(self._chords).reshape(-1, 4).T
        root, quality, chord_key = (each.astype(np.int64) for each in chord)
        backdrop = Backdrop(
            start=start_s,
            end=end_s,
            pitch=pitch,
            part=np.zeros_like(pitch),
            voice=voice,
            key=key,
            salient=column["saliency"] >= SALIENT,
            attended=np.isin(number, self._attended),
            returning=np.isin(number, self._returning),
            keys=Names.of(chord_s, chord_key),
            chords=Names.of(chord_s, root, quality, spelled_in=(chord_key,)),
            dynamics=Steps.of(start_s[played > 0], played[played > 0]),
            length=present_s,
            is_live=True,
        )
        pedal = Steps(*np.array(self._pedal, np.float64).T)
        return Scene(backdrop, start_s, end_s, heard, heard > 0, Steps.of(start_s, heard), pedal)

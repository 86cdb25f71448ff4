"""All that is played and heard goes to disk as it happens, in MIDI files that are always whole."""

import math
import threading
from collections import deque
from datetime import datetime
from pathlib import Path
from typing import Literal

import mido
from mido.midifiles.meta import encode_variable_int

from ...score.errors import Refusal
from ...score.events import NOTE_OFF, SYSEX
from ...score.output import replacing
from ..home import home
from ..realtime.hands import Held

Side = Literal["played", "heard"]
SIDES: tuple[Side, ...] = ("heard", "played")

TICKS_PER_SECOND = 1920  # at MIDI's default tempo
HEADER = b"MThd\0\0\0\6\0\0\0\1" + (TICKS_PER_SECOND // 2).to_bytes(2) + b"MTrk"
TRACK_START = len(HEADER) + 4
END_OF_TRACK, EMPTY_TEXT = b"\0\xff\x2f\0", b"\0\xff\x01\0"
MESSAGES_A_WRITE = 2000
NEW_RECORDING_AFTER_S = 300.0  # of silence at the keyboard


def recordings() -> list[Path]:
    """The newest first. Each is a folder that holds played.mid and heard.mid."""
    return sorted((path.parent for path in home().glob("recordings/*/played.mid")), reverse=True)


def save_recording(folder: Path, side: Side, path: str | Path) -> None:
    tidy_copy(folder / f"{side}.mid", path)


def tidy_copy(source: Path, target: str | Path) -> None:
    """Without the seams of a growing file, and with no key or pedal left down by a crash."""
    try:
        file = mido.MidiFile(source)
    except (OSError, EOFError, ValueError) as error:
        raise Refusal(f"{source}: the recording cannot be read") from error
    held, kept, ticks = Held(), mido.MidiTrack(), 0
    for message in file.tracks[0]:
        ticks += message.time
        if not message.is_meta:
            kept.append(message.copy(skip_checks=True, time=ticks))
            held.follow(bytes(message.bytes()))
            ticks = 0
    kept += [mido.Message.from_bytes(m, time=(i == 0) * 960) for i, m in enumerate(held.releases())]
    file.tracks[0] = kept
    with replacing(target) as draft:
        file.save(draft)


class GrowingFile:
    """A MIDI file that is valid after every single write. An existing one is carried on."""

    def __init__(self, path: Path, start_s: float) -> None:
        self.path, self._start_s, self._ticks = path, start_s, 0
        self.waiting: deque[tuple[float, bytes]] = deque()

    def flush(self) -> None:
        """If the disk is full, the messages stay waiting."""
        if not self.path.exists() or self.path.stat().st_size < TRACK_START + 4:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_bytes(HEADER + len(END_OF_TRACK).to_bytes(4) + END_OF_TRACK)
        for _ in range(-(-len(self.waiting) // MESSAGES_A_WRITE)):
            self._append([self.waiting[i] for i in range(min(len(self.waiting), MESSAGES_A_WRITE))])

    def _append(self, messages: list[tuple[float, bytes]]) -> None:
        data, ticks = bytearray(), self._ticks
        for time_s, message in messages:
            delta = max(round((time_s - self._start_s) * TICKS_PER_SECOND) - ticks, 0)
            data += bytes(encode_variable_int(min(delta, 2**28 - 1))) + message
            ticks += delta
        with self.path.open("r+b") as file:
            length = int.from_bytes(file.read(TRACK_START)[-4:])
            end = TRACK_START + length
            for at, part in (
                (end, data + END_OF_TRACK),  # unseen as yet, beyond the track's length
                (len(HEADER), (length + len(data) + len(END_OF_TRACK)).to_bytes(4)),
                (end - len(END_OF_TRACK), EMPTY_TEXT),
            ):
                file.seek(at)
                file.write(part)
                file.flush()
        self._ticks = ticks
        for _ in messages:
            self.waiting.popleft()


class Recorder:
    """The thread that plays adds messages and never waits; another one flushes them."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self._recordings = home() / "recordings"
        self._files: dict[Side, GrowingFile] = {}
        self._named: GrowingFile | None = None
        self._every: list[GrowingFile] = []
        self._played_s, self._held = -math.inf, Held()
        self._flushing = threading.Lock()

    @property
    def is_behind(self) -> bool:
        return any(file.waiting for file in self._every)

    def also_to(self, path: Path, now_s: float) -> None:
        self._named = GrowingFile(path, now_s)
        self._every.append(self._named)

    def touched(self, now_s: float) -> None:
        """The player did something, so a recording must be under way."""
        if now_s - self._played_s > NEW_RECORDING_AFTER_S:
            self.folder = folder = self._recordings / f"{datetime.now():%Y-%m-%d %H.%M.%S.%f}"[:-3]
            self._files = {side: GrowingFile(folder / f"{side}.mid", now_s) for side in SIDES}
            self._every += self._files.values()
        self._played_s = now_s

    def add(self, side: Side, time_s: float, message: bytes) -> None:
        if not NOTE_OFF <= message[0] < SYSEX:
            return
        if time_s - self._played_s <= NEW_RECORDING_AFTER_S:
            self._files[side].waiting.append((time_s, message))
        if side == "played":
            self._held.follow(message)
        if self._named and side == "heard":
            self._named.waiting.append((time_s, message))

    def let_go(self, now_s: float) -> None:
        """The keyboard has gone, and will never release what it holds."""
        for message in self._held.releases():
            self.add("played", now_s, message)

    def flush(self) -> str | None:
        """Returns a line for the user if something could not be written."""
        trouble = None
        with self._flushing:
            current = [*self._files.values(), self._named]
            for file in [each for each in self._every if each.waiting or each in current]:
                try:
                    file.flush()
                except OSError as error:
                    trouble = (
                        f"{file.path}: cannot be written: {error.strerror}; "
                        "the recording is kept in memory until it can be"
                    )
        return trouble

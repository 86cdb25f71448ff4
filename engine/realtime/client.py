"""The engine as its user sees it: commands go in, and snapshots come out."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Self

from ...score.errors import Refusal
from ..controls import Controls
from ..live.knobs import load_knobs, save_knobs, steer
from ..live.questions import Question
from . import commands as c
from .link import SERVER_DIED, Flush, Quit, Report, Sender, arrivals
from .snapshot import LiveNote, Notice, Snapshot

LIVE_NOTES, NOTICES = 3000, 20  # kept in a snapshot
MOST_FALSE_STARTS = 3
QUITTING_S = 12.0  # JACK can keep a new engine waiting for ten seconds after the old one was killed


class Engine:
    """Starts the engine's process, and starts it again if it dies. Any thread may call this."""

    def __init__(self) -> None:
        self.snapshot = Snapshot()  # a new object whenever something changes
        self._changed = threading.Condition()
        self._settings: dict[type, c.Setting] = {}
        self._controls = Controls()
        self._notes: dict[int, LiveNote] = {}
        self._sent = self._notices = self._first_note = self._false_starts = 0
        self._closed = self._gave_up = False
        self._question: Question | None = None
        self._answering = ThreadPoolExecutor(1)
        self._start()
        try:
            self.send(c.SetKnobs(load_knobs()))
        except Refusal as refusal:
            self._tell(f"{refusal}; no knobs are set", is_refusal=False)
            self.send(c.SetKnobs({}))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pid(self) -> int:
        return self._process.pid

    def send(self, command: c.Command) -> None:
        """Never blocks. What cannot be done comes back as a notice."""
        with self._changed:
            self._remember(command)
            if self._gave_up:
                if self._closed or not isinstance(command, c.Play | c.SetOutput):
                    return
                self._gave_up, self._false_starts = False, 0
                self._start_again()
            self._sent += 1
            self._sender.send(command)
            if self.snapshot.ready:
                self.snapshot = replace(self.snapshot, ready=False)
        if isinstance(command, c.SetMode | c.SetLive) and self._needs_the_pipeline():
            self._answering.submit(self._rehearse)

    def wait(self, timeout_s: float | None = None) -> Snapshot:
        """Block until every command is carried out and the recording is on disk."""
        self.send(Flush())
        with self._changed:
            self._changed.wait_for(lambda: self.snapshot.ready or self._gave_up, timeout_s)
            return self.snapshot

    def next_snapshot(self, seen: Snapshot, timeout_s: float) -> Snapshot:
        """Block until there is another snapshot than `seen`."""
        with self._changed:
            self._changed.wait_for(lambda: self.snapshot is not seen, timeout_s)
            return self.snapshot

    def close(self, ring_s: float = 0.0) -> None:
        """Silence everything and end the process. The synthesizer may ring on for `ring_s`."""
        with self._changed:
            if self._closed:
                return
            self._closed = True
            self._sender.send(Quit(ring_s))
        self._answering.shutdown(wait=False, cancel_futures=True)
        self._sender.close(QUITTING_S)
        try:
            self._process.wait(QUITTING_S + ring_s)
        except subprocess.TimeoutExpired:
            self._process.kill()
        self._reader.join(QUITTING_S)

    def _start(self) -> None:
        # In a session of its own, the engine outlives whatever ends us, long enough to let go.
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert process.stdin
        self._sender, self._sent = Sender(process.stdin), 0
        self._reader = threading.Thread(target=self._read, args=(process,), daemon=True)
        self._reader.start()

    def _remember(self, command: c.Command) -> None:
        if isinstance(command, c.Load | c.SetControls):
            self._controls = command.controls
        if isinstance(command, c.Load) and not command.keep_place:
            self._settings.pop(c.SetLoop, None)
        if isinstance(command, c.Setting):
            self._settings[type(command)] = command

    def _read(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        with process.stdout:
            for arrival in arrivals(process.stdout):
                with self._changed:
                    if isinstance(arrival, Report):
                        self._take(arrival)
                    elif not self._closed:
                        self._question = arrival
                        self._answering.submit(self._answer)
        status = process.wait()
        with self._changed:
            if not self._closed:
                self._restart(status)

    def _take(self, report: Report) -> None:
        news, before = report.snapshot, self.snapshot
        for note in news.live_notes:
            number = self._first_note + note.number
            self._notes[number] = note._replace(number=number)
        while len(self._notes) > LIVE_NOTES:
            del self._notes[next(iter(self._notes))]
        for target, turn in news.steered.items():
            if turn != before.steered.get(target):
                self._controls = steer(self._controls, target, turn[1])
        self.snapshot = replace(
            news,
            ready=report.done == self._sent,
            notices=before.notices,
            live_notes=tuple(self._notes.values()) if news.live_notes else before.live_notes,
            hearing=report.hearing,
        )
        self._false_starts *= not self.snapshot.ready
        if report.done and c.SetKnobs(dict(news.knobs)) != self._settings.get(c.SetKnobs):
            self._keep_knobs(dict(news.knobs))
        for notice in news.notices:
            self._tell(notice.text, notice.is_refusal)
        self._changed.notify_all()

    def _keep_knobs(self, knobs: dict[str, str]) -> None:
        self._remember(c.SetKnobs(knobs))
        try:
            save_knobs(knobs)
        except (Refusal, OSError) as error:
            self._tell(f"the knobs will not be remembered: {error}", is_refusal=False)

    def _tell(self, text: str, is_refusal: bool) -> None:
        with self._changed:
            self._notices += 1
            notices = (*self.snapshot.notices[-NOTICES:], Notice(self._notices, text, is_refusal))
            self.snapshot = replace(self.snapshot, notices=notices)
            self._changed.notify_all()

    def _restart(self, status: int) -> None:
        """A new engine gets the old one's settings and place, and silences what that one held."""
        self._sender.close(0.0)
        last = self.snapshot
        self._first_note = max(self._notes, default=-1) + 1
        self._notes = {
            number: note._replace(release_s=note.release_s or note.onset_s)
            for number, note in self._notes.items()
        }
        self.snapshot = replace(
            last,
            ready=False,
            playing=False,
            keys_down=frozenset(),
            live_notes=tuple(self._notes.values()),
        )
        self._false_starts += 1
        if self._false_starts >= MOST_FALSE_STARTS:
            self._gave_up = True
            self._tell(f"the engine keeps stopping (status {status}), so nothing can play", True)
            return
        self._start_again()
        self._tell(
            "the MIDI server has stopped; its ports will be connected again when it is back"
            if status == SERVER_DIED
            else "the engine stopped unexpectedly, and has been silenced and started again",
            is_refusal=True,
        )

    def _start_again(self) -> None:
        self._start()
        settings = sorted(self._settings.values(), key=lambda each: isinstance(each, c.SetLoop))
        controls = c.SetControls(self._controls)
        for command in (*settings, controls, c.Panic(), c.Seek(self.snapshot.position_q)):
            self._sent += 1
            self._sender.send(command)

    def _needs_the_pipeline(self) -> bool:
        live, mode = self._settings.get(c.SetLive), self._settings.get(c.SetMode)
        is_asked = isinstance(live, c.SetLive) and (live.delay_s or mode == c.SetMode(c.Mode.ECHO))
        return bool(is_asked) and not self._closed

    def _rehearse(self) -> None:
        """Load the pipeline now, so that the first phrase is answered as promptly as the rest."""
        notes = (LiveNote(-1, i / 4, i / 4 + 0.2, 0, 60 + i, 64, 64) for i in range(12))
        self._question = self._question or Question(tuple(notes), 4.0, is_whole=True)
        self._answer()

    def _answer(self) -> None:
        from ..live.answers import answer

        with self._changed:
            question, self._question = self._question, None
            live, controls = self._settings.get(c.SetLive), self._controls
        if question and isinstance(live, c.SetLive):
            try:
                self.send(answer(question, live, controls))
            except Exception as error:
                self._tell(f"the style could not be applied: {error}", is_refusal=False)

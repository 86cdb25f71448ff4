"""The engine's own process: the only code that sleeps, polls the input and sends to devices."""

import faulthandler
import os
import signal
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any

from ...score.errors import Refusal
from ...score.events import SYSEX
from ..live.questions import Echoed
from ..live.recording import Recorder
from . import commands as c
from .core import Core
from .devices import Devices
from .hands import PEDALS, is_control, is_strike
from .lane import Lane
from .link import SERVER_DIED, Flush, Quit, arrivals
from .reporter import Reporter
from .studio import Studio

SWITCH_S = 0.0001  # the longest that a mixing thread may keep a due note waiting
POLL_S, RESTING_POLL_S, RESTING_AFTER_S = 0.00025, 0.001, 20.0
NAP_S = 0.002  # between looks at the inbox when a note is near
COARSE_S = 0.02  # a wait on a queue may overrun by this much on Windows; `sleep` does not
SLACK_S = 0.002  # chores wait for a gap of this length, or else for CHORE_DELAY_S
CHORE_DELAY_S = 0.1
WATCH_S = 0.3  # between looks at the devices, and between writes of the recording
HUNG_S = 30.0  # stuck this long in a driver, the process ends, and the client starts another
MOVES = (c.Play, c.Pause, c.Stop, c.Seek, c.SetLoop, c.Tap)


class Shell:
    def __init__(self, to_client: IO[bytes]) -> None:
        self.inbox: SimpleQueue[Any] = SimpleQueue()  # commands, and errands from the lanes
        self._core, self._recorder = Core(), Recorder()
        self._reporter = Reporter(to_client)
        self._studio = Studio(self._core, self._lane)
        self._devices = Devices(self._core, self._recorder, self._lane(), self._reporter.tell)
        self._writing = self._lane()
        # Moves that wait for the piece or its output, each with the count of mixes before it
        self._held: deque[tuple[int, c.Command]] = deque()
        self._taken = 0
        self._quit: Quit | None = None
        self._received_s = self._watch_s = self._fed_s = -HUNG_S
        self._disk_trouble: str | None = None

    def run(self) -> int:
        try:
            while not self._quit and not self._devices.server_died:
                self._release_held(time.perf_counter())
                self._core.step(time.perf_counter())
                self._send()
                self._studio.follow_controls(time.perf_counter())
                self._wait(self._chores())
        except Exception as error:
            self._failed(error)
        return self._finish()

    def _lane(self) -> Lane:
        return Lane(self.inbox, self._failed)

    def _send(self, played_s: float | None = None) -> None:
        """The devices come first, and then the recording, which playing begins."""
        messages = self._core.take()
        for due_s, message in messages:
            self._devices.send(due_s, message)
        if played_s is not None:
            self._recorder.touched(played_s)
        for due_s, message in messages:
            self._recorder.add("heard", due_s, message)
            self._reporter.stale = True

    def _wait(self, until_s: float) -> None:
        """Until then, or until a command or a message has come and has been dealt with."""
        line, inbox = self._devices.inputs.line, self.inbox
        is_resting = time.perf_counter() - self._received_s > RESTING_AFTER_S
        nap_s = NAP_S if not line else RESTING_POLL_S if is_resting else POLL_S
        while (left_s := until_s - time.perf_counter()) > 0 and inbox.empty():
            if line and self._poll(line):
                return
            if line or left_s <= COARSE_S:
                time.sleep(nap_s if left_s > nap_s else left_s)
                continue
            with suppress(Empty):
                self._handle(inbox.get(timeout=left_s - COARSE_S + NAP_S))
                return
        if line:
            self._poll(line)
        if not inbox.empty():
            self._handle(inbox.get())

    def _poll(self, line: Any) -> bool:
        """Take in what has arrived, but no more at once than leaves time for the rest."""
        count = 0
        while count < 64 and (arrival := line.get_message()):
            now_s, message, count = time.perf_counter(), bytes(arrival[0]), count + 1
            if _is_whole(message) and not self._devices.feedback.is_echo(now_s, message):
                self._receive(now_s, message)
        return count > 0

    def _receive(self, now_s: float, message: bytes) -> None:
        self._core.receive(now_s, message)
        self._send(now_s if is_strike(message) or is_control(message, *PEDALS) else None)
        self._recorder.add("played", now_s, message)
        self._received_s, self._reporter.stale = now_s, True

    def _handle(self, item: Any) -> None:
        try:
            if isinstance(item, c.Command):
                self._taken += 1
                self._obey(item)
            else:
                item()
        except Refusal as refusal:
            self._failed(refusal)
        self._reporter.stale = True

    def _release_held(self, now_s: float) -> None:
        """A slider that keeps moving keeps the mix behind for ever, so one fresh mix will do."""
        while self._held:
            is_mixed = not self._studio.mixing or self._studio.mixes > self._held[0][0]
            if not (self._core.playing or (is_mixed and not self._devices.opening)):
                return
            self._core.obey(self._held.popleft()[1], now_s)
            self._reporter.stale = True

    def _obey(self, command: c.Command) -> None:
        now_s = time.perf_counter()
        match command:
            case Quit():
                self._quit = command
            case Flush():
                self._flush()
            case c.SetInput(port):
                self._devices.set_input(port)
            case c.SetOutput():
                self._devices.set_output(command)
            case c.Load():
                self._studio.load(command)
            case c.SetLive():
                self._studio.set_live(command)
            case Echoed():
                self._studio.echo(command)
            case c.RecordTo(path):
                self._recorder.also_to(path, now_s)
                self._flush()
            case c.Receive(message) if _is_whole(message):
                self._receive(now_s, message)
            case _ if isinstance(command, MOVES):
                if isinstance(command, c.Tap):
                    self._recorder.touched(now_s)
                self._held.append((self._studio.mixes, command))
            case _:
                if isinstance(command, c.Panic):
                    self._held.append((self._studio.mixes, c.Pause()))  # after any that waits
                self._core.obey(command, now_s)

    def _chores(self) -> float:
        """All that can wait for a gap between notes. Returns the time of the next thing to do."""
        now_s, due_s, reporter = time.perf_counter(), self._core.next_due_s, self._reporter
        reporter.ask(self._core.keyboard.questions)
        chore_s = min(self._watch_s, reporter.next_due_s(self._core))
        if now_s < chore_s:
            return min(chore_s, due_s)
        if due_s - now_s < SLACK_S and now_s < chore_s + CHORE_DELAY_S:
            return due_s
        if now_s >= self._watch_s:
            self._watch_s = now_s + WATCH_S
            self._feed_watchdog(now_s)
            self._devices.watch(now_s)
            if self._recorder.is_behind:
                self._flush()
        self._report(now_s)
        return now_s

    def _feed_watchdog(self, now_s: float) -> None:
        if now_s - self._fed_s > HUNG_S / 6:
            self._fed_s = now_s
            faulthandler.dump_traceback_later(HUNG_S, exit=True)

    def _report(self, now_s: float) -> None:
        is_busy = self._held or self._studio.busy or self._devices.opening or self._writing.busy
        done = None if is_busy else self._taken
        self._reporter.report(now_s, self._core, self._devices, self._recorder.folder, done)

    def _flush(self) -> None:
        self._writing.submit(self._recorder.flush, self._flushed)

    def _flushed(self, trouble: str | None) -> None:
        if trouble and not self._disk_trouble:
            self._reporter.tell(trouble, True)
        self._disk_trouble = trouble

    def _failed(self, error: Exception) -> None:
        line = str(error) if isinstance(error, Refusal) else f"the engine failed: {error!r}"
        self._reporter.tell(line, True)

    def _finish(self) -> int:
        """However the engine ends, nothing is left down and nothing that was played is lost."""
        now_s = time.perf_counter()
        if not self._devices.server_died:
            self._core.leave_instrument(now_s)
            self._core.obey(c.Pause(), now_s)
            self._send()
        self._flushed(self._recorder.flush())
        self._report(now_s)
        if not self._devices.server_died:  # closing a port would then crash
            self._devices.close(self._quit.ring_s if self._quit else 0.0)
        self._reporter.close()
        return SERVER_DIED if self._devices.server_died else int(not self._quit)


def _is_whole(message: bytes) -> bool:
    """Whether it is a well-formed channel message."""
    if not message or not 0x80 <= message[0] < SYSEX:
        return False
    return len(message) == (2 if 0xC0 <= message[0] < 0xE0 else 3) and max(message[1:]) < 0x80


def _ask_for_priority() -> None:
    """For this thread alone, and below JACK's. It helps on a busy machine; nothing relies on it."""
    if sys.platform == "linux":
        with suppress(PermissionError):
            os.sched_setscheduler(0, os.SCHED_FIFO | os.SCHED_RESET_ON_FORK, os.sched_param(2))


def main() -> None:
    to_client = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # libraries print there
    sys.setswitchinterval(SWITCH_S)
    faulthandler.dump_traceback_later(4 * HUNG_S, exit=True)
    shell = Shell(to_client)

    def listen() -> None:
        try:
            for command in arrivals(sys.stdin.buffer):
                shell.inbox.put(command)
        finally:
            shell.inbox.put(Quit())  # the client has gone, perhaps without a word

    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: shell.inbox.put(Quit()))
    threading.Thread(target=listen, daemon=True).start()
    _ask_for_priority()
    os._exit(shell.run())  # RtMidi's destructors can hang


if __name__ == "__main__":
    main()

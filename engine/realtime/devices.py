"""The input and the output that the user chose, kept connected as devices come and go."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import rtmidi

from ...score.errors import Refusal
from ...score.events import SYSEX, SYSEX_PACKET
from ..live.feedback import Feedback
from ..live.recording import Recorder
from ..sound.choice import SoundChoice
from ..sound.curves import curved
from .commands import Port, SetOutput
from .core import Core
from .hands import silence
from .lane import Lane
from .ports import OWN_NAMES, Direction, JackWatch, Ports, is_one_device

if TYPE_CHECKING:
    from ..sound.speaker import Speaker

RETRY_S = 2.0  # between attempts to find a MIDI system or an audio device that is missing


class Devices:
    def __init__(
        self, core: Core, recorder: Recorder, lane: Lane, tell: Callable[[str, bool], None]
    ) -> None:
        self._core, self._recorder, self._lane, self._tell = core, recorder, lane, tell
        self.inputs, self.outputs = Ports("input"), Ports("output")
        self.speaker: Speaker | None = None
        self.feedback = Feedback()
        self._jack: JackWatch | None = None
        self._wanted: dict[Direction, str] = {}  # opened as soon as it is there
        self._known: set[Direction] = set()  # once opened, nothing of a like name will do
        self._output: SetOutput | None = None
        self._sysex = b""
        self._retry_s = 0.0
        self._speaker_lost = False

    @property
    def server_died(self) -> bool:
        return bool(self._jack and self._jack.server_died)

    @property
    def opening(self) -> bool:
        return self._lane.busy and not self._speaker_lost

    def send(self, due_s: float, message: bytes) -> None:
        if self.speaker and message[0] <= SYSEX:
            self.speaker.send(message, due_s)
        elif self.outputs.line and self._output and (message := self._whole(message)):
            message = curved(message, self._output.curve)
            try:
                self.outputs.line.send_message(message)
            except rtmidi.RtMidiError:
                return  # Windows says so when a device is unplugged, which `watch` will find
            if self.inputs.line:
                self.feedback.sent(due_s, message)

    def set_input(self, port: Port | None) -> None:
        self._leave_keyboard(time.perf_counter())
        self._connect(self.inputs, port)

    def set_output(self, output: SetOutput) -> None:
        before, self._output = self._output, output
        if before and before.to == output.to and (self.outputs.line or self.speaker):
            return  # only a port's curve has changed
        self._core.leave_instrument(time.perf_counter())
        self._flush()
        self._speaker_lost = False
        self._change_speaker(output.to if isinstance(output.to, SoundChoice) else None)
        self._connect(self.outputs, output.to if isinstance(output.to, Port) else None)

    def watch(self, now_s: float) -> None:
        """No system tells us when a device comes or goes, so this is called every so often."""
        if not self._jack and (self.inputs.uses_jack or self.outputs.uses_jack):
            self._jack = JackWatch()
        may_retry = now_s >= self._retry_s
        self._retry_s = now_s + RETRY_S if may_retry else self._retry_s
        for ports in self.inputs, self.outputs:
            is_missing = ports.direction in self._wanted and not ports.line
            if may_retry and is_missing and not (self._core.playing or self._core.keyboard.down):
                ports.find_systems()
            ports.refresh()
            if ports.open_name not in (None, OWN_NAMES[ports.direction], *ports.names):
                self._unplugged(ports, now_s)
            elif is_missing and (
                ports.direction not in self._known or self._wanted[ports.direction] in ports.names
            ):
                self._reconnect(ports, now_s)
        if self.speaker and (failure := self.speaker.failure):
            if self._core.transport:
                self._core.transport.pause(now_s)
            self._tell(failure, True)
            self._speaker_lost = True
            self._change_speaker(None)
        elif self._speaker_lost and may_retry and self._output and not self._lane.busy:
            assert isinstance(self._output.to, SoundChoice)
            self._change_speaker(self._output.to)

    def close(self, ring_s: float) -> None:
        self.outputs.close()
        self.inputs.close()
        if self.speaker:
            self.speaker.close(ring_s)

    def _whole(self, message: bytes) -> bytes:
        """Ports take a sysex only in one piece, but files may hold it in several."""
        if self._sysex and (message[0] < 0x80 or message[0] == SYSEX_PACKET):
            message, self._sysex = self._sysex + message, b""
        if message[0] == SYSEX and message[-1] != SYSEX_PACKET:
            self._sysex = message
            return b""
        return message if message[0] == SYSEX or (message[0] >= 0x80 and len(message) <= 3) else b""

    def _flush(self) -> None:
        for due_s, message in self._core.take():
            self.send(due_s, message)
            self._recorder.add("heard", due_s, message)

    def _leave_keyboard(self, now_s: float) -> None:
        self._core.keyboard.let_go(now_s)
        self._recorder.let_go(now_s)
        self._flush()

    def _connect(self, ports: Ports, port: Port | None) -> None:
        ports.close()
        self._wanted.pop(ports.direction, None)
        self._known.discard(ports.direction)
        self.feedback = Feedback()
        if port:
            self._wanted[ports.direction] = port.name
            self._open(ports)

    def _open(self, ports: Ports) -> None:
        wanted = self._wanted[ports.direction]
        ports.open(wanted)
        self._wanted[ports.direction] = wanted and (ports.open_name or wanted)
        self._known.add(ports.direction)
        ends = self.inputs.open_name, self.outputs.open_name
        is_own = ends[0] == OWN_NAMES["input"]
        self.feedback = Feedback(all(ends) and not is_own and is_one_device(*map(str, ends)))

    def _unplugged(self, ports: Ports, now_s: float) -> None:
        self._tell(
            f'the {ports.direction} "{ports.open_name}" was unplugged; waiting for it',
            ports is self.inputs,
        )
        if ports is self.inputs:
            self._leave_keyboard(now_s)
        ports.close()

    def _reconnect(self, ports: Ports, now_s: float) -> None:
        with suppress(Refusal):
            self._open(ports)
            self._tell(f'the {ports.direction} "{ports.open_name}" is connected', False)
            if ports is self.outputs:  # it may still hold what it held when it went
                for message in silence():
                    self.send(now_s, message)
                self._core.leave_instrument(now_s)

    def _change_speaker(self, choice: SoundChoice | None) -> None:
        old, self.speaker = self.speaker, None
        if old or choice:
            job = partial(_replace_speaker, old, choice, self._speaker_lost)
            self._lane.submit(job, partial(self._take_speaker, self._output))

    def _take_speaker(self, asked_by: SetOutput | None, speaker: Speaker | None) -> None:
        if not speaker:
            return
        if not (asked_by and self._output and asked_by.to == self._output.to) or self._lane.busy:
            threading.Thread(target=speaker.close, daemon=True).start()  # it came too late
            return
        self._core.leave_instrument(time.perf_counter())
        self._flush()
        self.speaker = speaker
        if news := "the audio output is back" if self._speaker_lost else speaker.notice:
            self._tell(news, False)
        self._speaker_lost = False


def _replace_speaker(
    old: Speaker | None, choice: SoundChoice | None, is_retry: bool
) -> Speaker | None:
    from ..sound.speaker import Speaker

    if old:
        old.close()
    with suppress(*[Refusal] * is_retry):
        return Speaker(choice) if choice else None
    return None

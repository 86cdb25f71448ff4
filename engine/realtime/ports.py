"""MIDI ports, by name, on every back end that works. One thread owns them all."""

import ctypes
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal

import rtmidi

from ...score.errors import Refusal
from ..quiet import quiet_libraries

Direction = Literal["input", "output"]

OWN_NAMES = {"input": "Agogic In", "output": "Agogic Out"}
QUEUED_MESSAGES = 2**16
DRAIN_S = 0.03  # for the last messages to reach the other end before a port closes
NO_VIRTUAL_PORTS = (
    "Windows has no virtual MIDI ports: make one with loopMIDI, and choose it by name"
)
NO_SYSTEM = "no MIDI system is running (on Linux, ALSA's sequencer or JACK)"
# These numbers change whenever devices come and go, so a port is known by the rest of its name.
PLACE_NUMBERS = {rtmidi.API_LINUX_ALSA: r" \d+:\d+$", rtmidi.API_WINDOWS_MM: r" \d+$"}


def choose_port(wanted: str, names: Iterable[str], direction: Direction) -> str:
    """The one name that is `wanted`, or else holds it in any letter case."""
    names, folded = list(names), wanted.casefold()
    found = [name for name in names if name.casefold() == folded]
    found = [wanted] if wanted in found else found or [n for n in names if folded in n.casefold()]
    if len(found) == 1:
        return found[0]
    trouble = f"{len(found)} MIDI {direction}s match" if found else f"no MIDI {direction} matches"
    listed = ", ".join(f'"{name}"' for name in names) or "none"
    raise Refusal(f'{trouble} "{wanted}"; the {direction}s are: {listed}')


def is_one_device(input_name: str, output_name: str) -> bool:
    def device(name: str) -> str:
        return re.sub(r"midi ?(in|out)|\b(in|out)(put)?\b|capture|playback", "", name.casefold())

    return device(input_name) == device(output_name)


class Ports:
    """All the inputs or all the outputs, of which one can be open."""

    def __init__(self, direction: Direction) -> None:
        self.direction = direction
        self.names: tuple[str, ...] = ()
        self.open_name: str | None = None
        self.line: Any = None  # RtMidi's object, while a port is open
        self._systems: dict[int, Any] = {}
        self._abandoned: list[Any] = []
        self._places: dict[str, tuple[int, int]] = {}
        self.find_systems()

    @property
    def uses_jack(self) -> bool:
        return rtmidi.API_UNIX_JACK in self._systems

    def find_systems(self) -> None:
        """Slow where a system is not running."""
        for api in rtmidi.get_compiled_api():
            if api not in self._systems and api != rtmidi.API_RTMIDI_DUMMY:
                with suppress(rtmidi.RtMidiError), quiet_libraries():
                    self._systems[api] = (
                        rtmidi.MidiIn(api, "Agogic", queue_size_limit=QUEUED_MESSAGES)
                        if self.direction == "input"
                        else rtmidi.MidiOut(api, "Agogic")
                    )
        self.refresh()

    def refresh(self) -> None:
        places: dict[str, tuple[int, int]] = {}
        for api, system in self._systems.items():
            try:
                listed = system.get_ports(encoding="utf-8")  # as RtMidi gives them on every system
            except rtmidi.RtMidiError:
                return  # a port went while they were being listed
            for index, full_name in enumerate(listed):
                name = plain = re.sub(PLACE_NUMBERS.get(api, "$"), "", full_name or "")
                twins = 1
                while name in places:
                    twins += 1
                    name = f"{plain} ({twins})"
                if plain and not plain.endswith(tuple(OWN_NAMES.values())):
                    places[name] = api, index
        self._places, self.names = places, tuple(places)

    def open(self, wanted: str) -> None:
        """By any part of a name; with none, a virtual port."""
        self.close()
        self.refresh()
        if not wanted:
            self._open_virtual()
            return
        name = choose_port(wanted, self.names, self.direction)
        api, index = self._places[name]
        try:
            self.line = self._systems[api].open_port(index, OWN_NAMES[self.direction])
        except rtmidi.RtMidiError as error:
            raise Refusal(f'"{name}" cannot be opened; is another program using it?') from error
        self.open_name = name

    def close(self) -> None:
        if self.line is None:
            return
        line, self.line = self.line, None
        if self.direction == "output":
            time.sleep(DRAIN_S)
        was_virtual, self.open_name = self.open_name == OWN_NAMES[self.direction], None
        api = line.get_current_api()
        try:
            line.close_port()
        except rtmidi.RtMidiError:
            # Windows can fail to close an unplugged input, and would crash at a second attempt.
            self._abandoned.append(self._systems.pop(api))
        else:
            while self.direction == "input" and line.get_message():
                pass
            if was_virtual:  # RtMidi opens no other port after a virtual one
                self._systems.pop(api).delete()
        if api not in self._systems:
            self.find_systems()

    def _open_virtual(self) -> None:
        if not self._systems or rtmidi.API_WINDOWS_MM in self._systems:
            raise Refusal(NO_VIRTUAL_PORTS if self._systems else NO_SYSTEM)
        name = OWN_NAMES[self.direction]
        try:
            self.line = self._systems[min(self._systems)].open_virtual_port(name)
        except rtmidi.RtMidiError as error:
            raise Refusal(f"the virtual {self.direction} cannot be made") from error
        self.open_name = name


class JackWatch:
    """RtMidi never learns that JACK's server has died. It goes on listing the old ports, and spins
    for ever once its output buffer is full. So a client of our own waits for the news.
    """

    def __init__(self) -> None:
        jack = ctypes.CDLL(rtmidi._rtmidi.__file__)  # the very libjack that RtMidi is linked to
        jack.jack_client_open.restype = ctypes.c_void_p
        no_start_server = 1
        client = jack.jack_client_open(b"Agogic watch", no_start_server, None)
        self._callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(self._mourn)
        self.server_died = not client
        if client:
            jack.jack_on_shutdown(ctypes.c_void_p(client), self._callback, None)

    def _mourn(self, _: int | None) -> None:
        self.server_died = True

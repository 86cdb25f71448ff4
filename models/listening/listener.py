"""What every key and chord listener does, and the listeners that can be chosen."""

from importlib import import_module
from typing import NamedTuple, Protocol

import numpy as np

from ...score.arrays import Floats
from ...score.errors import Refusal

KEYS = 24


class Heard(NamedTuple):
    """A listener's answer at one note, with the fields of `Harmony`."""

    key: int  # 0-11 major and 12-23 minor, from C
    confidence: float
    key_probabilities: Floats  # 24 of them, in an array that is the caller's to keep
    chord_root: int
    chord_quality: int

    def locked(self, key: int | None) -> "Heard":
        """The same answer under the user's key lock, if there is one."""
        if key is None:
            return self
        certain = np.zeros(KEYS, np.float32)
        certain[key] = 1.0
        return Heard(key, 1.0, certain, self.chord_root, self.chord_quality)


class Listener(Protocol):
    """Is told of pitched notes in time order, never of drums. Its memory does not grow."""

    def note_on(self, time_s: float, pitch: int, velocity: int) -> Heard: ...

    def note_off(self, time_s: float, pitch: int) -> None: ...

    def pedal(self, time_s: float, down: bool) -> None: ...

    def lock(self, key: int | None) -> None:
        """Answer with this key until unlocked, and go on listening meanwhile."""


class StrikeCounter:
    """The base of listeners that count strikes, to whom releases and the pedal mean nothing."""

    _locked: int | None = None

    def note_off(self, time_s: float, pitch: int) -> None:
        pass

    def pedal(self, time_s: float, down: bool) -> None:
        pass

    def lock(self, key: int | None) -> None:
        self._locked = key


class Choice(NamedTuple):
    about: str
    module: str  # loaded only when chosen
    maker: str


LISTENERS = {
    "default": Choice("A trained net: the most accurate", ".default", "DefaultListener"),
    "profile": Choice("Correlation with key profiles", ".profile", "ProfileTracker"),
    "griffith": Choice(
        "Griffith's tracking memory and ART2 categories", "..griffith.listener", "GriffithListener"
    ),
    "musact": Choice(
        "Bharucha's MUSACT, by spreading activation", "..musact.listener", "MusactListener"
    ),
}


def check_listener(name: str) -> None:
    if name not in LISTENERS:
        raise Refusal(f"no listener is called {name!r}; choose from {', '.join(LISTENERS)}")


def make_listener(name: str = "default") -> Listener:
    check_listener(name)
    choice = LISTENERS[name]
    listener: Listener = getattr(import_module(choice.module, __package__), choice.maker)()
    return listener

"""The way out for messages, which knows what they have left down."""

from collections import Counter

from ...score.events import BEND, CONTROL, NOTE_OFF, NOTE_ON, SOFT, SOSTENUTO, SUSTAIN
from ..sound.curves import is_strike as is_strike

Outbox = list[tuple[float, bytes]]  # each message with the time at which it is due

HOLD_2, ALL_SOUND_OFF, RESET_CONTROLLERS, ALL_NOTES_OFF = 69, 120, 121, 123
PEDALS = (SUSTAIN, SOSTENUTO, SOFT, HOLD_2)
UNBENT = bytes((0, 64))


def is_release(message: bytes) -> bool:
    kind = message[0] & 0xF0
    return kind == NOTE_OFF or (kind == NOTE_ON and message[2] == 0)


def is_control(message: bytes, *controllers: int) -> bool:
    return message[0] & 0xF0 == CONTROL and message[1] in controllers


def strike(channel: int, pitch: int, velocity: int) -> bytes:
    return bytes((NOTE_ON | channel, pitch, velocity))


def release(channel: int, pitch: int) -> bytes:
    return bytes((NOTE_OFF | channel, pitch, 64))


def silence() -> list[bytes]:
    """Stops every channel, whoever played on it."""
    controllers = (*PEDALS, ALL_NOTES_OFF, ALL_SOUND_OFF)
    return [bytes((CONTROL | channel, c, 0)) for channel in range(16) for c in controllers]


class Held:
    """The keys, pedals and bend wheels that some messages have not let go of."""

    def __init__(self) -> None:
        self.keys: Counter[tuple[int, int]] = Counter()  # by channel and pitch
        self.pedals: set[tuple[int, int]] = set()  # by channel and controller
        self._bent: set[int] = set()  # channels

    def follow(self, message: bytes) -> None:
        if len(message) != 3:
            return
        key = message[0] & 0x0F, message[1]
        if is_strike(message):
            self.keys[key] += 1
        elif is_release(message):
            if (strikes := self.keys.pop(key, 0)) > 1:
                self.keys[key] = strikes - 1
        elif is_control(message, *PEDALS):
            (self.pedals.add if message[2] else self.pedals.discard)(key)
        elif message[0] & 0xF0 == BEND:
            (self._bent.discard if message[1:] == UNBENT else self._bent.add)(key[0])

    def releases(self) -> list[bytes]:
        """A release for each strike, as some instruments count them, then pedals and bends."""
        keys = [release(*key) for key in self.keys.elements()]
        pedals = [bytes((CONTROL | channel, c, 0)) for channel, c in sorted(self.pedals)]
        return keys + pedals + [bytes([BEND | channel]) + UNBENT for channel in sorted(self._bent)]


class Hands(Held):
    """Each source of notes has its own, so that it can let go of just what it holds."""

    def __init__(self, outbox: Outbox) -> None:
        super().__init__()
        self._outbox = outbox

    def send(self, due_s: float, message: bytes) -> None:
        self.follow(message)
        self._outbox.append((due_s, message))

    def let_go(self, now_s: float) -> None:
        for message in self.releases():
            self.send(now_s, message)

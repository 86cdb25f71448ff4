"""Velocity curves, which suit a performance to the touch of the instrument that plays it."""

from collections.abc import Callable


def _table(shape: Callable[[float], float]) -> bytes:
    """Velocity 0 is a release and stays one; no strike becomes one."""
    return bytes([0, *(1 + round(126 * shape(step / 126)) for step in range(127))])


# Named as on keyboards: a soft touch needs less force for the same loudness.
CURVES = {
    "linear": _table(lambda x: x),
    "soft": _table(lambda x: x**0.75),
    "softer": _table(lambda x: x**0.55),
    "hard": _table(lambda x: x**1.3),
    "harder": _table(lambda x: x**1.7),
    "narrow": _table(lambda x: 0.2 + 0.6 * x),  # for instruments that exaggerate dynamics
}


def is_strike(message: bytes) -> bool:
    return len(message) == 3 and message[0] >> 4 == 0x9 and 0 < message[2] < 128


def curved(message: bytes, curve: str) -> bytes:
    """The message, with its velocity taken through the curve if it is a strike."""
    if not is_strike(message):
        return message
    return bytes((message[0], message[1], CURVES[curve][message[2]]))

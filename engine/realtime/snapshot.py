"""What the engine is doing, as immutable values. Times are on the `time.perf_counter` clock."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .commands import Mode

if TYPE_CHECKING:
    from ...models.listening.listener import Heard
    from ...score.arrays import Floats

LOCAL_OFF = (
    "This instrument is both the input and the output, so each key would sound twice: "
    "once from its own keyboard, and once from Agogic. Set Local Control to Off in its MIDI menu, "
    "and back to On when you play it alone."
)


class LiveNote(NamedTuple):
    """A note from the keyboard, or one that we added to it."""

    number: int  # counts up
    onset_s: float
    release_s: float | None  # None while the key is down
    channel: int
    pitch: int
    played_velocity: int  # 0 for a note of ours: an echo, or the missing voice
    heard_velocity: int
    voice: int = 0
    key: int = 0
    saliency: float = 0.0


class Hearing(NamedTuple):
    """What the listeners made of the latest live note."""

    heard: Heard
    expected_chords: Floats  # major then minor triads
    next_pitch: int
    attended_voice: int
    theme_returned: bool


class Notice(NamedTuple):
    number: int  # counts up
    text: str  # one line for the user
    is_refusal: bool  # what was asked could not be done


@dataclass(frozen=True)
class Snapshot:
    ready: bool = False  # the engine runs, and has carried out every command sent
    notices: tuple[Notice, ...] = ()  # the latest few

    playing: bool = False
    position_q: float = 0.0  # renewed 60 times a second while it moves
    mode: Mode = Mode.OFF

    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    input: str | None = None  # the name of what is open; None while it is unplugged
    output: str | None = None
    same_device: bool = False  # the input is the output too, so it needs Local Off

    live_notes: tuple[LiveNote, ...] = ()  # the latest few thousand, oldest first
    keys_down: frozenset[int] = frozenset()  # on the keyboard
    pedal_down: bool = False
    hearing: Hearing | None = None
    recording: Path | None = None  # of `engine.live.recording.recordings()`, the one under way

    knobs: Mapping[str, str] = field(default_factory=dict)  # by knob, its target
    learning: str | None = None  # the target that waits for a knob
    # By target: the count of knob movements at its latest one, and the value that this set.
    steered: Mapping[str, tuple[int, float]] = field(default_factory=dict)

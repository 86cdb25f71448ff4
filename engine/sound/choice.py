"""The user's choice of sound."""

from dataclasses import dataclass
from pathlib import Path

from ...score.errors import Refusal
from .curves import CURVES

INSTRUMENTS = ("auto", "piano", "fluidsynth")
SHORTEST_BUFFER_MS, LONGEST_BUFFER_MS = 1, 200


@dataclass(frozen=True)
class SoundChoice:
    instrument: str = "auto"  # FluidSynth where it can be had, and else the built-in piano
    font: Path | None = None  # a SoundFont, in place of the best one installed
    curve: str = "linear"
    buffer_ms: int = 5

    def __post_init__(self) -> None:
        if self.instrument not in INSTRUMENTS:
            raise Refusal(f"the sound must be {', '.join(INSTRUMENTS)}, not {self.instrument!r}")
        if self.curve not in CURVES:
            raise Refusal(f"the velocity curve must be {', '.join(CURVES)}, not {self.curve!r}")
        if not SHORTEST_BUFFER_MS <= self.buffer_ms <= LONGEST_BUFFER_MS:
            raise Refusal(
                f"the audio buffer must be from {SHORTEST_BUFFER_MS} to {LONGEST_BUFFER_MS} ms, "
                f"not {self.buffer_ms}"
            )

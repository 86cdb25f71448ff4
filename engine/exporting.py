"""Saving a performance as MIDI, sound or a table, by the file's suffix."""

from collections.abc import Callable
from pathlib import Path

from ..score.errors import Refusal
from ..score.files import Timing, save, with_timing
from ..score.performance import Performance
from ..score.table import write_table
from .controls import Controls
from .explain import note_table
from .mixer import mix
from .plan import Plan
from .sound.choice import SoundChoice

MIDI_SUFFIXES = (".mid", ".midi", ".kar")
DEFAULT_SOUND = SoundChoice()


def export(
    plan: Plan,
    controls: Controls,
    path: str | Path,
    timing: Timing = "map",
    sound: SoundChoice = DEFAULT_SOUND,
    progress: Callable[[float], None] | None = None,
) -> str:
    """Mix and save; return a line for the user, or "". `progress` may raise to cancel."""
    performance = mix(plan, controls)
    if progress:
        progress(0.0)
    if Path(path).suffix.lower() != ".csv":
        return export_performance(performance, path, timing, sound, progress)
    write_table(path, note_table(plan, controls, with_timing(performance, timing)))
    return ""


def export_performance(
    performance: Performance,
    path: str | Path,
    timing: Timing = "map",
    sound: SoundChoice = DEFAULT_SOUND,
    progress: Callable[[float], None] | None = None,
) -> str:
    suffix = Path(path).suffix.lower()
    if suffix == ".wav":
        from .sound.wav import write_wav  # the synthesizers take long to import

        return write_wav(with_timing(performance, timing), Path(path), sound, progress)
    if suffix not in MIDI_SUFFIXES:
        raise Refusal(f"{path}: the name must end in .mid, .wav or .csv")
    save(performance, path, timing)
    return ""

"""Rendering a performance to a WAV file."""

import tempfile
import wave
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from ...score.errors import Refusal
from ...score.output import replacing
from ...score.performance import Performance
from ...score.timeline import timeline
from .choice import SoundChoice
from .curves import curved
from .instruments import open_synth
from .stream import CEILING
from .synth import RATE, SILENCE, Audio, Synth, peak, play

BLOCK_FRAMES = RATE // 4
LONGEST_RING_S = 8
LONGEST_WAV_H = 6  # the format counts its bytes in 32 bits
RENDERING_SHARE = 0.97  # of the time taken
DEFAULT_SOUND = SoundChoice()


def write_wav(
    performance: Performance,
    path: Path,
    choice: SoundChoice = DEFAULT_SOUND,
    progress: Callable[[float], None] | None = None,
) -> str:
    """Write 16-bit stereo, and return a line for the user or "". Raise in `progress` to cancel.

    A piece that would clip is turned down as a whole, so that its dynamics stay as played.
    """
    report = progress or (lambda fraction: None)
    end_s = float((performance.onset_s + performance.duration_s).max(initial=0.0))
    if end_s > LONGEST_WAV_H * 3600:
        raise Refusal(f"{path}: a WAV file holds at most {LONGEST_WAV_H} hours")
    synth, notice = open_synth(choice)
    with (
        closing(synth),
        replacing(path) as partial,
        tempfile.TemporaryFile(dir=partial.parent) as unscaled,
    ):
        loudest, frames = CEILING, 0
        for audio in synthesize(synth, performance, round(end_s * RATE), choice.curve):
            unscaled.write(audio.data)
            loudest, frames = max(loudest, peak(audio)), frames + len(audio)
            report(RENDERING_SHARE * min(1.0, frames / (1 + end_s * RATE)))

        unscaled.seek(0)
        with partial.open("wb") as file, wave.open(file, "wb") as wav:
            wav.setparams((2, 2, RATE, frames, "NONE", ""))
            while block := unscaled.read(8 * BLOCK_FRAMES):
                samples = np.frombuffer(block, np.float32) * (32767 * CEILING / loudest)
                wav.writeframesraw(np.rint(samples).astype(np.int16).data)
                report(RENDERING_SHARE + (1 - RENDERING_SHARE) * wav.tell() / frames)
    return notice


def synthesize(synth: Synth, performance: Performance, end: int, curve: str) -> Iterator[Audio]:
    """Blocks of sound up to the frame `end`, and then until the last notes have died away."""
    events = timeline(performance).for_ports()
    at = np.rint(performance.tempo.seconds(events.at_q) * RATE).astype(np.int64)
    for start in range(0, end + LONGEST_RING_S * RATE, BLOCK_FRAMES):
        first, last = np.searchsorted(at, (start, start + BLOCK_FRAMES))
        messages = (
            (int(at[i]) - start, curved(events.message(i), curve)) for i in range(first, last)
        )
        audio = play(synth, messages, BLOCK_FRAMES)
        yield audio
        if start > end and peak(audio) < SILENCE:
            return
    audio = play(synth, (), RATE)  # a pedal was never lifted: fade, not to end in mid-note
    audio *= np.linspace(1.0, 0.0, RATE)[:, None]
    yield audio

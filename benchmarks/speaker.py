"""How evenly notes leave the speaker, recorded from a private PulseAudio server.

PYTHONPATH=tests python benchmarks/speaker.py [--sound piano|fluidsynth] [--buffer MS]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from agogic.app.commands.sound_options import add_sound, sound_choice
from agogic.engine.sound.speaker import Speaker
from agogic.engine.sound.synth import RATE
from support.pulse import pulse_server, recording

NOTES, GAP_S = 50, 0.3137  # so that they fall everywhere in a buffer
DRY = bytes((0xB0, 91, 0))


def play_and_record(choice, path):
    with pulse_server(), recording(path):
        speaker = Speaker(choice)
        started_s = time.process_time()
        time.sleep(3)
        print(f"{speaker.name}: idle on {(time.process_time() - started_s) / 3:.1%} of a core")
        for due_s in time.perf_counter() + GAP_S * np.arange(1, NOTES + 1):
            time.sleep(max(due_s - time.perf_counter(), 0))
            for message in DRY, bytes((0x90, 96, 127)):
                speaker.send(message, due_s)
            speaker.send(bytes((0xB0, 120, 0)), due_s + 0.02)
        speaker.close(ring_s=1)
    return np.abs(np.fromfile(path, np.float32))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add_sound(parser)
    with tempfile.TemporaryDirectory() as folder:
        size = play_and_record(sound_choice(parser.parse_args()), Path(folder) / "out.raw")
    loud_s = np.flatnonzero(size > 0.3 * size.max()) / RATE
    onset_s = loud_s[np.diff(loud_s, prepend=-1) > GAP_S / 2]
    error_ms = 1e3 * np.abs(np.diff(onset_s) - GAP_S)
    p50, p90, worst = np.percentile(error_ms, (50, 90, 100))
    print(f"{len(onset_s)} of {NOTES} notes heard")
    print(f"Gaps are off by {p50:.2f} ms (p50), {p90:.2f} (p90), {worst:.2f} (most)")

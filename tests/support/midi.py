import json
from pathlib import Path

import mido

FORMS = Path(__file__).parents[1] / "data" / "midi-forms"
EXPECTED = json.loads((FORMS / "expected.json").read_text(encoding="utf-8"))
GOOD_FORMS = [name for name, facts in EXPECTED.items() if "refuse" not in facts]


def timed_messages(path):
    """(seconds, message) for all in a MIDI file but tempi and track ends, as mido reads it."""
    now, found = 0.0, []
    for message in mido.MidiFile(path):
        now += message.time
        if message.type not in ("set_tempo", "end_of_track"):
            found.append((now, message.copy(time=0)))
    return found

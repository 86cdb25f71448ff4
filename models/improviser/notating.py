"""Writing down a theme that was played freely."""

from dataclasses import replace

import numpy as np

from ...score.arrays import take_rows
from ...score.events import META, Events, time_signature
from ...score.score import Score
from ...score.tempo import TempoMap
from ..free_time import find_beat

USUAL_BEAT_S = 0.55
SLACK_SIXTEENTHS = 0.3  # a key held this far into a sixteenth is not held through it


def notate(played: Score) -> Score:
    """The same notes on a grid of sixteenths, at their tempo, in 4/4 or 3/4."""
    beat = find_beat(played, USUAL_BEAT_S)
    onset_q = beat.counted_q[beat.chord]
    end_q = np.ceil(4 * beat.count(played.notes.end_q) - SLACK_SIXTEENTHS) / 4
    notes = replace(played.notes, onset_q=onset_q, duration_q=np.maximum(end_q - onset_q, 0.25))
    kept = take_rows(played.events, played.events.status != META)
    signature = Events.of([(0.0, 0, time_signature(beat.to_a_bar, 4))])
    return Score(
        take_rows(notes, np.lexsort((notes.pitch, onset_q))),
        TempoMap.steady(beat.length_s),
        replace(kept, at_q=beat.count(kept.at_q)).merged(signature),
        title=played.title,
        drum_switches=played.drum_switches,
    )

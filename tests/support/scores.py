"""Random scores and controls for property tests."""

import numpy as np
from hypothesis import strategies as st

from agogic.engine import Controls, Curve
from agogic.engine.controls import RANGES, PartControls
from agogic.score import Score
from agogic.score.events import Events, time_signature
from agogic.score.notes import Notes
from agogic.score.tempo import TempoMap

CHANNELS = (0, 1, 9)


@st.composite
def scores(draw, most_notes=80):
    """Crowded on purpose: few keys, so that strikes of one key meet, overlap and double."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    count = draw(st.integers(0, most_notes))
    step_q = draw(st.sampled_from([1 / 4, 1 / 3, 1 / 96]))
    onset_q = step_q * random.integers(0, int(2 + count / 3 / step_q), count)
    channel = random.choice(CHANNELS[: draw(st.integers(1, 3))], count)
    notes = Notes.of(
        onset_q,
        random.choice([0, 1 / 8, 1 / 4, 1 / 2, 1, 4], count),
        draw(st.sampled_from([0, 48, 113])) + random.integers(0, 15, count),
        random.integers(1, 128, count) if draw(st.booleans()) else 64,
        channel,
        track=channel % 2,
    )
    changes = draw(st.integers(0, 4))
    tempo = TempoMap.from_changes(
        random.integers(0, 20, changes).astype(float), random.choice([0.2, 0.5, 1.5], changes)
    )
    events = [(0.0, 1, [0xC1, draw(st.sampled_from([0, 19, 40, 73]))])]
    events.append((0.0, 0, time_signature(*draw(st.sampled_from([(4, 4), (6, 8), (5, 16)])))))
    for at_q in random.integers(0, 40, draw(st.integers(0, 6))) / 2:
        events.append((at_q, 0, [0xB0, int(random.choice([1, 7, 64])), int(random.integers(128))]))
    return Score(notes, tempo, Events.of(events))


def control(name):
    value = st.floats(*RANGES[name], allow_subnormal=False)
    return value | st.builds(lambda a, b: Curve(((2.0, a), (12.0, b))), value, value)


def controls():
    parts = st.builds(PartControls, st.sampled_from([0.0, 0.5, 2.0]))
    optional = {name: control(name) for name in RANGES}
    optional["parts"] = st.dictionaries(st.integers(0, 2), parts, max_size=2)
    return st.fixed_dictionaries({}, optional=optional).map(lambda chosen: Controls(**chosen))

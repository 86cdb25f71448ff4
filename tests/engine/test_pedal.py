from dataclasses import replace

import numpy as np
import pytest

from agogic.assets import DEMO_PIECES
from agogic.engine import Controls, perform
from agogic.engine.mixer import mix
from agogic.engine.pipeline import prepare
from agogic.engine.plan import Share
from agogic.score import load
from agogic.score.deviations import Deviations
from agogic.score.events import PEDAL_DOWN, SUSTAIN, Events
from support import musicxml as xml
from support.tunes import tune

CHORDS = "C3+E4+G4 C3+E4+G4 G2+D4+B4 G2+D4+B4 C3+E4+C5"


def wishing(score, wishes, changes, **controls):
    """Performed by a net that wants only this pedal, and keys held for half their length."""
    half, whole = np.full(len(score.notes), np.log(0.5)), np.zeros(len(score.notes))
    wish = Deviations(
        pedal=np.array(wishes), pedal_change=np.array(changes), length=half, dry_length=whole
    )
    return mix(
        replace(prepare(score), shares=(Share("pianist", True, wish),)), Controls(**controls)
    )


def moves(performance):
    added = performance.added
    rows = added.is_control(SUSTAIN) & (added.channel == 0)
    return list(zip(added.at_q[rows].round(2).tolist(), added.data2[rows].tolist(), strict=True))


def test_the_foot_rises_with_the_new_chord_goes_down_after_it_and_ends_up():
    performance = wishing(tune(CHORDS), [0.9] * 5, [0, 0, 1, 0, 1])
    assert moves(performance) == [(0.12, 127), (2, 0), (2.12, 127), (4, 0), (4.12, 127), (5, 0)]
    assert performance.duration_s == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("amount", "depths"),
    [
        (0.0, []),
        (0.5, [127, 0, 32, 0]),
        (1.0, [127, 0, 96, 0, 16, 0]),
        (2.0, [127, 0, 112, 0, 80, 0]),
    ],
)
def test_the_amount_sets_how_weak_a_wish_is_granted(amount, depths):
    performance = wishing(tune(CHORDS), [0.9, 0, 0.6, 0, 0.3], [0] * 5, pedal=amount)
    assert [value for _, value in moves(performance)] == depths


def test_the_foot_goes_as_deep_as_the_wish_is_strong_and_clears_from_any_depth():
    performance = wishing(tune(CHORDS), [0.9, 0.55, 0.45, 0.45, 0.05], [0, 0, 0, 1, 0])
    assert moves(performance) == [(0.12, 127), (1, 80), (2, 48), (3, 0), (3.12, 48), (4, 0)]


def test_fingers_hold_the_notes_whose_pedal_is_withheld():
    performance = wishing(tune("C4:2 E4:1", "C3 D3 E3"), [0.9, 0.6, 0.9], [0] * 3, pedal=0.5)
    assert performance.duration_s == pytest.approx([0.25, 1.0, 0.5, 0.25, 0.25])


def test_a_file_with_its_own_pedal_gets_none_and_no_short_keys():
    own = Events.of([(0.5, 0, [0xB0, SUSTAIN, 127]), (1.5, 0, [0xB0, SUSTAIN, 0])])
    performance = wishing(replace(tune(CHORDS), events=own), [0.9] * 5, [0] * 5)
    assert not moves(performance)
    assert performance.duration_s.min() > 0.45


def test_our_foot_stays_out_of_the_bars_that_a_score_pedals(tmp_path):
    down, up = (xml.direction(f'<pedal type="{kind}"/>') for kind in ("start", "stop"))
    bar = xml.notes("C4 E4 G4 E4")
    score = xml.reader(tmp_path)(bar, down + bar + up, bar)
    assert moves(wishing(score, [0.9] * 12, [0] * 12)) == [
        (0.12, 127),
        (3.99, 0),
        (8.12, 127),
        (12, 0),
    ]


def test_the_pianist_pedals_a_chopin_prelude_and_clears_it_for_each_new_bass():
    score = load(next(path for path in DEMO_PIECES.values() if "chopin" in path.name))
    performance, plan = perform(score), prepare(score)
    at_q, values = np.array(moves(performance)).T
    assert np.diff(at_q)[values[:-1] >= PEDAL_DOWN].sum() > 0.7 * score.end_q
    bass = np.flatnonzero(plan.analysis.voices.is_bass)
    new_chords_q = score.notes.onset_q[bass[1:]][
        np.diff(plan.analysis.harmony.chord_root[bass]) != 0
    ]
    assert len(new_chords_q) > 3
    assert (np.r_[0, values][np.searchsorted(at_q, new_chords_q + 0.02)] == 0).all()

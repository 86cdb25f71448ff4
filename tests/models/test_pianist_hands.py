import numpy as np
import pytest

from agogic.models.pianist.hands import Grips, describe_hands
from agogic.models.pianist.outline import Outline
from agogic.training.pianist.variants import in_one_track
from support.tunes import tune

WALTZ = tune("E5:2 F5:1 G5:3", "C2 E3+G3 E3+G3 G2 D3+B3 -")


def column(score, name):
    """By pitch; of a key that is struck twice, the later."""
    outline = Outline.of(score)
    return dict(zip(outline.score.notes.pitch, describe_hands(outline)[0][name], strict=True))


def test_each_hand_goes_from_grip_to_grip_and_never_to_the_other_hands():
    grips = Grips.of(Outline.of(WALTZ), WALTZ.notes.track == 0)
    assert grips.low.tolist() == [36, 52, 52, 43, 50, 76, 77, 79]
    assert grips.high.tolist() == [36, 55, 55, 43, 59, 76, 77, 79]
    assert grips.after.tolist() == [1, 2, 3, 4, 4, 6, 7, 7]
    assert grips.before.tolist() == [0, 0, 1, 2, 3, 5, 5, 6]


def test_a_bass_before_a_leap_must_be_left_and_a_melody_note_need_not():
    leave, haste = column(WALTZ, "time to leave"), column(WALTZ, "haste after")
    assert np.exp(leave[36]) == pytest.approx(1.04)
    assert np.exp(leave[76]) == pytest.approx(4)
    assert haste[36] > 10 * haste[76] > 0


def test_the_hands_of_a_file_in_one_track_are_guessed_from_the_register_around_them():
    score = tune("E5 F5 G5 A5 - C4 D4 E4 F4", "C4 E4 G4 E4 - C3 G2 C3 G2")
    outline = Outline.of(in_one_track(score))
    assert ((describe_hands(outline)[0]["right hand"] > 0) == (score.notes.track == 0)).all()

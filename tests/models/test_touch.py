import numpy as np
import pytest

from agogic.models.touch.net import Touch


def test_the_melody_is_played_above_its_accompaniment():
    touch, levels = Touch(), []
    for i, melody in enumerate([76, 77, 79, 77, 76, 74, 72, 74] * 3):
        levels.append([touch.note_on(i / 2, pitch) for pitch in (48, 55, melody)])
        for pitch in 48, 55, melody:
            touch.note_off(i / 2 + 0.5, pitch)
    _, inner_db, melody_db = np.mean(levels, axis=0)
    assert melody_db > inner_db + 2


def test_extreme_playing_gives_moderate_levels():
    touch = Touch()
    times_s = np.r_[np.zeros(300), 1e6 + np.arange(2000) / 1000, 1e9]
    levels = [touch.note_on(time_s, i * 37 % 128) for i, time_s in enumerate(times_s)]
    assert np.abs(levels).max() < 40


def test_the_net_that_plays_is_the_net_that_was_trained():
    pytest.importorskip("torch")
    from agogic.training.touch import Net, Passage

    net, pitch, onset_s = Net().eval(), 40 + np.arange(60) * 7 % 31, np.arange(60) // 2 * 0.25
    passage = Passage(onset_s, onset_s + 0.2, pitch, np.arange(60), np.zeros((60, 1)))
    touch, levels = Touch(net.weights()), []
    for time_s, chord in zip(onset_s[::2], pitch.reshape(-1, 2).tolist(), strict=True):
        levels += [touch.note_on(time_s, each) for each in chord]
        for each in chord:
            touch.note_off(time_s + 0.2, each)
    assert levels == pytest.approx(net.level(passage.as_heard()[0]), abs=1e-4)

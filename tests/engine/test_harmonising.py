from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agogic.app.cli import main
from agogic.engine.harmonising import Follower, harmonise
from agogic.models.harmoniser.features import Scene, Task
from agogic.models.harmoniser.net import interval_scores
from agogic.models.harmoniser.voices import RANGES, VOICES, parallels
from agogic.rules.instruments import Family, Instruments
from agogic.score import load, save
from agogic.score.errors import Refusal
from agogic.score.events import TRACK_NAME, Events, text_event
from agogic.score.notes import Notes
from agogic.score.performance import Performance
from agogic.score.score import Score
from support.scores import scores

# A hymn phrase in G, a chord a quarter: I IV V I vi ii6 V I, twice.
HYMN = np.array(
    [
        [71, 72, 69, 71, 71, 69, 69, 67],
        [67, 67, 66, 67, 67, 64, 66, 62],
        [62, 64, 62, 62, 64, 57, 62, 59],
        [55, 48, 50, 55, 52, 48, 50, 43],
    ]
).T[[*range(8)] * 2]
TRIADS = [
    {7, 11, 2},
    {0, 4, 7},
    {2, 6, 9},
    {7, 11, 2},
    {4, 7, 11},
    {9, 0, 4},
    {2, 6, 9},
    {7, 11, 2},
] * 2


def without(voice, tracks=3, beat_q=1.0):
    others = np.delete(HYMN, voice, 1)
    onset_q = np.repeat(np.arange(len(others)), 3) * beat_q
    return Score(Notes.of(onset_q, beat_q, others.ravel(), track=np.arange(others.size) % tracks))


def added(score):
    own = score.notes.track == score.notes.track.max()
    return score.notes.onset_q[own], score.notes.pitch[own]


def in_chord(line):
    return np.mean([pitch % 12 in triad for pitch, triad in zip(line, TRIADS, strict=True)])


@pytest.mark.parametrize("tracks", [1, 3])
@pytest.mark.parametrize("voice", range(4))
def test_the_voice_fits_the_chords_with_no_parallels(voice, tracks):
    score, probabilities, step_q, lowest = harmonise(without(voice, tracks), VOICES[voice])
    onset_q, pitch = added(score)
    line = pitch[np.searchsorted(onset_q, step_q, "right") - 1]
    others = np.repeat(np.delete(HYMN, voice, 1), 4, axis=0)
    assert in_chord(line[::4]) > 0.8 and np.mean(line[::4] == HYMN[:, voice]) >= 0.5
    assert not parallels(line[:-1], line[1:], others[:-1], others[1:]).any()
    np.testing.assert_allclose(probabilities.sum(1), 1, atol=1e-4)
    assert np.mean(lowest + probabilities.argmax(1) == line) > 0.7


def test_parallels_are_fifths_and_octaves_that_move_together():
    def found(before, after, other_before, other_after):
        return parallels(*map(np.array, (before, after, [other_before], [other_after]))).item()

    assert found(67, 69, 48, 50) and found(60, 59, 72, 71)
    assert not any([found(67, 67, 60, 60), found(64, 66, 60, 62), found(67, 69, 62, 64)])


@pytest.mark.parametrize("beat_q", [2 / 3, 1.57], ids=["triplets", "off the grid"])
def test_the_voice_moves_with_the_others(beat_q):
    three = without(1, beat_q=beat_q)
    onset_q, pitch = added(harmonise(three, "alto").score)
    assert in_chord(pitch[np.isin(onset_q, three.notes.onset_q)]) > 0.7


def test_the_net_is_told_no_key():
    roll, steps = np.repeat(HYMN, 4, axis=0), np.arange(1, 64)
    here, higher = (
        Scene.of(r, steps, 3, Task.NEXT_STEP).seen_from(r[steps - 1, 3]) for r in (roll, roll + 5)
    )
    assert np.count_nonzero(np.abs(here - higher).max(0) > 1e-5) == 1  # the voice's own height


@pytest.mark.parametrize("task", [Task.NEXT_STEP, Task.LIVE])
def test_a_prediction_sees_neither_its_answer_nor_the_future(task):
    roll, step = np.repeat(HYMN, 4, axis=0), np.array([20])
    other = roll.copy()
    other[21:] += 1
    other[20, 3] += 1
    assert np.array_equal(
        *(Scene.of(r, step, 3, task).seen_from(roll[19, 3:]) for r in (roll, other))
    )


def test_training_and_playing_run_the_same_net():
    torch = pytest.importorskip("torch")
    from agogic.training.harmoniser import Net

    net, inputs = Net(20, width=8).eval(), torch.randn(5, 20)
    scores = interval_scores(net.arrays(), inputs.numpy())
    np.testing.assert_allclose(scores, net(inputs).detach(), atol=1e-5)


@pytest.mark.parametrize("voice", range(4))
def test_the_follower_sings_with_three_keys_and_stops_with_them(voice):
    follower, chords = Follower(VOICES[voice]), np.delete(HYMN, voice, 1).tolist()
    assert follower.hear(100.0, (60,)) is None
    line = [follower.hear(101.0 + i, tuple(sorted(chord))) for i, chord in enumerate(chords)]
    assert in_chord(line) > 0.8
    assert follower.hear(120.0, tuple(sorted(chords[-1])[:2])) == line[-1]
    assert follower.hear(121.0, ()) is None


@given(st.lists(st.sets(st.integers(0, 127), max_size=6), max_size=20), st.integers(0, 3))
def test_the_follower_stays_in_range_whatever_is_played(chords, voice):
    follower, (low, high) = Follower(VOICES[voice]), RANGES[voice]
    sung = [follower.hear(float(i), tuple(sorted(chord))) for i, chord in enumerate(chords)]
    assert all(pitch is None or low <= pitch <= high for pitch in sung)


@given(scores(most_notes=20), st.integers(0, 3))
def test_any_score_gets_one_line_in_range_or_a_refusal(score, voice):
    try:
        notes = harmonise(score, VOICES[voice]).score.notes
    except Refusal as refusal:
        assert "three voices" in str(refusal) or "no notes" in str(refusal)
        return
    new, (low, high) = notes.track == notes.track.max(), RANGES[voice]
    assert np.array_equal(notes.pitch[~new], score.notes.pitch)
    assert low <= notes.pitch[new].min() and notes.pitch[new].max() <= high
    assert np.all(notes.duration_q[new] > 0)
    assert np.all(notes.end_q[new][:-1] <= notes.onset_q[new][1:] + 1e-9)


def test_the_command_adds_a_named_last_track_and_refuses_a_lone_line(tmp_path, capsys):
    three, four = tmp_path / "three.mid", tmp_path / "four.mid"
    words = ["harmonise", str(three), "--voice", "tenor", "-o", str(four)]
    save(Performance.as_written(without(2)), three)
    assert main(words) == 0
    assert [part.name for part in load(four).parts] == ["", "", "", "Tenor"]
    lone = replace(without(2), notes=Notes.of(np.arange(16), 1, HYMN[:, 0]))
    save(Performance.as_written(lone), three)
    assert main(words) == 1
    assert "three.mid: harmonising needs three voices, and this has 1" in capsys.readouterr().err


def test_the_voice_sounds_like_its_neighbour_and_is_set_up_after_a_reset():
    three = without(0)
    notes = replace(three.notes, onset_q=three.notes.onset_q + 4, channel=three.notes.track)
    set_up = [(1.0, 0, [0xC0, 41]), (1.0, 0, [0xB0, 7, 60]), (1.0, 2, [0xC2, 43])]
    events = harmonise(Score(notes, events=Events.of(set_up)), "soprano").score.events
    own = np.flatnonzero(events.channel == 3)
    assert [(events.at_q[i], *events.message(i)) for i in own] == [(1, 0xC3, 41), (1, 0xB3, 7, 60)]


@pytest.mark.parametrize(("name", "family"), [("Alto", Family.VOICE), ("", Family.PIANO)])
def test_with_no_programs_the_voice_sings_only_if_the_others_do(name, family):
    names = Events.of((0.0, track, text_event(TRACK_NAME, name)) for track in range(3))
    whole = harmonise(replace(without(0), events=names), "soprano").score
    assert set(Instruments.of(whole).family) == {family}

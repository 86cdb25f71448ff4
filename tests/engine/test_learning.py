from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from agogic.app.cli import main
from agogic.engine import perform
from agogic.engine.learning import MODELS, learn
from agogic.engine.styles import load_style, save_style
from agogic.models.personal.paper_nets import PaperNet
from agogic.models.personal.regression import Design
from agogic.score import Score
from agogic.score.errors import Refusal
from agogic.score.events import SUSTAIN, Events
from agogic.score.notes import Notes
from support.players import etude, record, saved
from support.scores import scores

SCORE, OTHER = etude(1), etude(2)
HALF = len(SCORE.notes) // 2


def offbeat(score):
    return score.notes.onset_q % 1 > 0


def habits(performance, rows=slice(None)):
    """How much louder and how much later the offbeats are."""
    off, velocity = offbeat(performance.score)[rows], performance.velocity[rows]
    is_tune = performance.score.notes.pitch[rows] >= 60
    gaps_s = np.diff(performance.onset_s[rows][is_tune])
    into_offbeat = off[is_tune][1:]
    louder = velocity[off].mean() - velocity[~off & is_tune].mean()
    return louder, gaps_s[into_offbeat].mean() / gaps_s[~into_offbeat].mean()


def pair(folder, take, score=SCORE):
    return saved(score, folder / "etude.mid"), saved(take, folder / "take.mid")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The first half, from a player who swings and leans on the offbeats."""
    take, _ = record(SCORE, slice(HALF), swing_s=0.06, velocity=55 + 20 * offbeat(SCORE))
    return pair(tmp_path_factory.mktemp("learning"), take)


@pytest.fixture(scope="module")
def styles(files):
    return {model: learn([files], model=model)[0] for model in MODELS}


def test_habits_carry_over_to_the_half_that_was_not_heard(styles):
    louder, later = habits(perform(SCORE, styles["corrections"]), slice(HALF, None))
    usual_louder, usual_later = habits(perform(SCORE), slice(HALF, None))
    assert usual_louder < 5 and usual_later < 1.1
    assert louder == pytest.approx(20, abs=5)
    assert 1.2 < later < 1.6  # the player has 1.45, and so short a take is only half trusted


def test_they_count_for_less_in_another_piece(styles):
    own, other = (habits(perform(s, styles["corrections"]))[0] for s in (SCORE, OTHER))
    assert habits(perform(OTHER))[0] + 3 < other < own - 2


def test_the_piece_keeps_its_length(styles):
    learned, usual = perform(SCORE, styles["corrections"]).tempo, perform(SCORE).tempo
    assert learned.seconds(SCORE.end_q) == pytest.approx(usual.seconds(SCORE.end_q), rel=0.01)


@pytest.mark.parametrize("model", MODELS)
def test_a_style_survives_its_file_and_is_silent_at_k_zero(styles, model, tmp_path):
    save_style(styles[model], tmp_path / "mine.toml")
    before, after = (perform(SCORE, style) for style in (styles[model], tmp_path / "mine.toml"))
    assert np.array_equal(before.onset_s, after.onset_s)
    assert np.array_equal(before.velocity, after.velocity)
    assert not np.allclose(before.onset_s, SCORE.onset_s)
    assert np.allclose(perform(SCORE, styles[model], k=0).onset_s, SCORE.onset_s)


@settings(max_examples=25)
@given(scores())
def test_any_score_can_be_played_in_a_learned_style(styles, score):
    for style in styles.values():
        played = perform(score, style, k=9)
        assert np.isfinite(played.onset_s).all() and (played.duration_s >= 0).all()
        assert ((played.velocity >= 1) & (played.velocity <= 127)).all()


def test_the_pedal_follows_the_player_s(files, styles, tmp_path):
    take = replace(record(SCORE)[0], events=Events.of([(0.0, 0, [0xB0, SUSTAIN, 127])]))
    assert styles["corrections"].learned["pedal"] <= 1
    wet, _ = learn([pair(tmp_path, take)])
    assert wet.learned["pedal"] > styles["corrections"].learned["pedal"] + 0.2


def test_a_take_with_one_velocity_leaves_the_dynamics_alone(tmp_path):
    take = record(SCORE)[0]
    take = replace(take, notes=replace(take.notes, velocity=np.full(len(take.notes), 100)))
    style, _ = learn([pair(tmp_path, take)])
    assert np.array_equal(perform(SCORE, style).velocity, perform(SCORE).velocity)


def test_a_net_for_each_time_through(tmp_path):
    once = etude(3, bars=16).notes
    twice = Score(Notes.of(np.r_[once.onset_q, once.onset_q + 64], 0.5, np.tile(once.pitch, 2)))
    is_echo = twice.notes.onset_q >= 64
    files = pair(tmp_path, record(twice, velocity=80 - 30 * is_echo)[0], twice)
    for per_repeat, softer in (False, 0), (True, 30):
        velocity = perform(twice, learn([files], model="phrase", per_repeat=per_repeat)[0]).velocity
        assert velocity[~is_echo].mean() - velocity[is_echo].mean() == pytest.approx(softer, abs=7)


def test_only_the_ecological_net_remembers_the_note_before():
    inputs = np.zeros((200, 5))
    inputs[:, 4] = np.random.default_rng(0).random(200) < 0.2
    # This player is slow at a phrase's end, and takes a few notes to recover.
    played = np.convolve(inputs[:, 4], 0.3 * 0.7 ** np.arange(9))[:200, None] * [1, 0]
    plain, ecological = (
        np.std(PaperNet.learn(inputs, played, hears).play(inputs) - played)
        for hears in (False, True)
    )
    assert ecological < plain / 3


def test_regression_finds_the_ridge_solution():
    random = np.random.default_rng(0)
    entry = np.array([random.integers(0, 4, 50), random.integers(4, 9, 50)])
    design = Design(entry, np.ones((2, 50)), np.repeat([0, 1], [4, 5]), random.uniform(0.5, 2, 50))
    targets, prior = random.normal(size=50), np.array([0.5, 0.05])
    dense = np.eye(9)[entry].sum(axis=0)
    weighted = dense.T * design.weight
    exact = np.linalg.solve(weighted @ dense + np.diag(1 / prior[design.term]), weighted @ targets)
    assert design.solve(targets, prior) == pytest.approx(exact, abs=0.005)


def test_progress_can_cancel(files):
    def cancel(fraction):
        if fraction > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        learn([files], cancel)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("helt = 1", "unknown learned setting 'helt'; did you mean held"),
        ("pedal = 3", r"learned\.pedal must be from 0 to 2"),
        ("sizes.rubato = 'big'", r"learned\.sizes\.rubato must be a number"),
        ("dynamics.pich = { 60 = 1 }", "did you mean pitch"),
        ("dynamics.pitch = { '60 1' = 1 }", "a whole number for each quantity"),
        ("dynamics.pitch = { 60 = nan }", "must be a number"),
        ("pieces = [1]", "must be a list"),
        ("first_time = { to_hidden = [[1]] }", "not a whole net"),
    ],
)
def test_a_mistake_in_the_table_is_named(tmp_path, table, cause):
    (tmp_path / "mine.toml").write_text(f"net = 'pianist'\n[learned]\n{table}")
    with pytest.raises(Refusal, match=rf"mine\.toml: .*{cause}"):
        load_style(tmp_path / "mine.toml")


def test_the_command_says_how_much_matched(files, tmp_path, capsys):
    style = str(tmp_path / "mine.toml")
    assert main(["learn", *map(str, files * 2), "-o", style]) == 0
    assert "matched 160 of 160 played notes (100%), covering 50%" in capsys.readouterr().out
    assert main(["render", str(files[0]), "--style", style, "--notes", "-o", str(tmp_path)]) == 0
    assert "learned_velocity" in (tmp_path / "etude.csv").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("etude.mid take.mid -o mine.toml", "take.mid: not a recording of etude"),
        ("etude.mid silence.mid -o mine.toml", "silence.mid: not a recording of etude"),
        ("silence.mid take.mid -o mine.toml", "take.mid: not a recording of silence"),
        ("take.mid etude.mid -o mine.toml", "etude.mid: looks like the score"),
        ("etude.mid -o mine.toml", "each score needs a recording"),
        ("etude.mid etude.mid -o etude.mid", "would replace an input"),
        ("etude.mid etude.mid -o mine.toml", "etude.mid: has no expression to learn"),
        ("etude.mid take.mid -o mine.toml --per-repeat", "needs the model phrase or ecological"),
    ],
)
def test_refusals_write_nothing(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    pair(tmp_path, record(OTHER)[0])
    saved(Score(Notes.of([], [], [])), tmp_path / "silence.mid")
    assert main(["learn", *words.split()]) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "mine.toml").exists()

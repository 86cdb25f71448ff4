from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agogic.app.cli import main
from agogic.assets import DEMO_PIECES
from agogic.engine import perform
from agogic.engine.improvising import improvise
from agogic.models.improviser.entropy import FREEST, with_entropy
from agogic.score import load, save
from agogic.score.errors import Refusal
from agogic.score.events import SUSTAIN, Events, time_signature
from agogic.score.notes import Notes
from agogic.score.performance import Performance
from agogic.score.score import Score
from support.scores import scores

# The opening of the minuet in G from Anna Magdalena Bach's notebook: eight bars of 3/4.
PITCHES = [74, 67, 69, 71, 72, 74, 67, 67, 76, 72, 74, 76, 78, 79, 67, 67]
PITCHES += [72, 74, 72, 71, 69, 71, 72, 71, 69, 67, 66, 67, 69, 71, 67, 69]
RUN = [1, 0.5, 0.5, 0.5, 0.5]
LENGTHS = np.array([*RUN, 1, 1, 1, *RUN, 1, 1, 1, *RUN, *RUN, *RUN, 3])
ONSETS = np.cumsum(LENGTHS) - LENGTHS
MINUET = Score(Notes.of(ONSETS, LENGTHS, PITCHES), events=Events.of([(0, 0, time_signature(3, 4))]))


def rows(notes):
    return sorted(zip(notes.onset_q, notes.pitch, notes.duration_q, notes.channel, strict=True))


@pytest.mark.parametrize("path", DEMO_PIECES.values(), ids=DEMO_PIECES)
def test_no_entropy_gives_the_theme_back_with_its_accompaniment(path):
    theme = load(path)
    back = rows(improvise(theme, entropy=0, seed=5).notes)
    np.testing.assert_allclose(back[: len(theme.notes)], rows(theme.notes))


def test_measured_entropy_rises_steadily_with_the_control():
    def bits(entropy):
        """Of the pitch on each beat, given its place in the theme."""
        notes = improvise(MINUET, 8 * 60, entropy).notes
        beats = notes.pitch[np.searchsorted(notes.onset_q, np.arange(24 * 60), "right") - 1]
        shares = [np.array([*Counter(beat).values()]) / 60 for beat in beats.reshape(60, 24).T]
        return np.mean([-(p @ np.log2(p)) for p in shares])

    measured = [bits(entropy) for entropy in np.linspace(0, 1, 6)]
    assert measured[0] == 0 and np.diff(measured).min() > 0.2


@given(st.lists(st.floats(0.01, 1), min_size=2, max_size=12), st.floats(0.05, 1))
def test_a_choice_has_the_entropy_that_is_asked_for(rivals, entropy):
    chance = with_entropy(np.array([2.0, *rivals]), entropy)
    nats = -(chance @ np.log(chance + 1e-300))
    assert nats == pytest.approx(entropy * FREEST * np.log(len(chance)), abs=0.02)


@pytest.mark.parametrize("up", [0, 3, 8])
def test_it_keeps_to_the_key_the_metre_and_one_line(up):
    theme = replace(MINUET, notes=replace(MINUET.notes, pitch=MINUET.notes.pitch + up))
    free = improvise(theme, 64, entropy=1, seed=up)
    notes = free.notes
    assert set((notes.pitch - up - 7) % 12) <= {0, 2, 4, 5, 7, 9, 11}
    assert set(free.meters.numerator) == {3} and free.end_q == 64 * 3
    assert set(notes.onset_q % 0.5) == {0} and set(np.arange(64) * 3) <= set(notes.onset_q)
    assert np.all(notes.end_q[:-1] <= notes.onset_q[1:])
    assert np.median(np.abs(np.diff(notes.pitch))) <= 3
    assert not np.array_equal(notes.onset_q[: len(ONSETS)], ONSETS)


def test_a_theme_played_freely_gets_its_beat_and_bar():
    chance = np.random.default_rng(3)
    lengths_s = 0.62 * LENGTHS * chance.normal(1, 0.05, len(LENGTHS))
    onset_s = 3.21 + np.cumsum(lengths_s) - lengths_s
    found = improvise(Score(Notes.of(2 * onset_s, 1.8 * lengths_s, PITCHES)), 8, entropy=0)
    assert found.notes.pitch.tolist() == PITCHES and found.notes.onset_q.tolist() == ONSETS.tolist()
    assert set(found.meters.numerator) == {3}
    assert found.tempo.quarter_s[0] == pytest.approx(0.62, rel=0.04)


def test_a_part_that_the_user_called_drums_stays_drums_when_another_is_left_out():
    notes = Notes.of([0, 0, 8], 1, [72, 38, 48], track=[1, 2, 0])
    score = improvise(Score(notes, drum_switches={2: True}), bars=1, entropy=0)
    assert score.notes.pitch[score.is_drum].tolist() == [38]


@given(scores(), st.integers(1, 40), st.floats(0, 1), st.booleans())
def test_any_theme_gives_sound_notes_and_leaves_no_pedal_down(theme, bars, entropy, solo):
    if theme.is_drum.all():
        with pytest.raises(Refusal, match="no melody"):
            improvise(theme, bars, entropy)
        return
    score = improvise(theme, bars, entropy, solo=solo)
    notes = score.notes
    assert np.all((notes.pitch >= 0) & (notes.pitch < 128) & (notes.duration_q >= 0))
    assert np.all(score.meters.locate(notes.onset_q).bar < bars)
    assert not score.events.data2[score.events.is_control(SUSTAIN)][-1:].any()


def test_the_command_is_repeatable_and_a_seed_changes_the_notes(tmp_path, capsys):
    save(Performance.as_written(MINUET), theme := tmp_path / "theme.mid")

    def run(name, *options):
        return main(["improvise", str(theme), "--bars", "12", "-o", str(tmp_path / name), *options])

    assert [run("a.mid"), run("b.mid"), run("c.mid", "--seed", "1")] == [0, 0, 0]
    assert (tmp_path / "a.mid").read_bytes() == (tmp_path / "b.mid").read_bytes()
    a, c = load(tmp_path / "a.mid"), load(tmp_path / "c.mid")
    assert a.notes.pitch.tolist() != c.notes.pitch.tolist() and np.ptp(a.notes.velocity) > 0
    assert run("theme.mid") == run("d.mid", "--entropy", "2") == run("d.mid", "--bars", "0") == 1
    assert capsys.readouterr().err.count("\n") == 3 and not (tmp_path / "d.mid").exists()


def test_empty_bars_before_the_theme_do_not_come_round():
    late = replace(MINUET, notes=replace(MINUET.notes, onset_q=ONSETS + 12))
    assert rows(improvise(late, bars=16).notes) == rows(improvise(MINUET, bars=16).notes)


def test_a_theme_played_to_a_click_is_quantised_so_that_k_can_shape_it():
    loose_q = np.abs(ONSETS + np.random.default_rng(0).uniform(-0.06, 0.06, len(ONSETS)))
    variations = improvise(replace(MINUET, notes=replace(MINUET.notes, onset_q=loose_q)), 8, 0)
    assert np.array_equal(variations.notes.onset_q, ONSETS)
    assert np.ptp(perform(variations).tempo.quarter_s) > 0.05

from dataclasses import replace

import mido
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agogic.assets import DEMO_PIECES
from agogic.engine import Controls, Curve, load_style, mix, perform, prepare
from agogic.engine.controls import PartControls
from agogic.engine.explain import shares_of_notes
from agogic.engine.styles import MOODS, Style, style_files
from agogic.engine.weighting import Weighting, style_as_heard
from agogic.score import Performance, Score, load, save
from agogic.score.events import BEND, EXPRESSION, PROGRAM, SUSTAIN, Events
from agogic.score.notes import Notes
from agogic.score.tempo import TempoMap
from agogic.score.timeline import timeline
from support.midi import FORMS, GOOD_FORMS, timed_messages
from support.scores import controls, scores

STYLES = st.sampled_from(sorted(style_files()))


@pytest.fixture(scope="module")
def minuet():
    return prepare(load(DEMO_PIECES["Petzold: Minuet in G"]))


def saved(performance, folder, timing="map"):
    save(performance, folder / "saved.mid", timing)
    return (folder / "saved.mid").read_bytes()


@pytest.mark.parametrize("name", GOOD_FORMS)
def test_k_zero_is_the_input_whatever_the_mood(name, tmp_path):
    score = load(FORMS / name)
    silent = Controls(k=0, activity=-1, valence=-1)
    performance = mix(prepare(score, "romantic", seed=1), silent)
    assert saved(performance, tmp_path) == saved(Performance.as_written(score), tmp_path)
    assert saved(perform(score, k=0), tmp_path) == saved(performance, tmp_path)


@given(scores(), STYLES, controls(), st.none() | st.just(3))
def test_any_performance_is_playable(score, style, chosen, seed):
    performance = mix(prepare(score, style, seed=seed), chosen)
    onset_q, release_q = performance.onset_q, performance.release_q
    assert np.isfinite(performance.duration_s).all()
    assert (onset_q >= 0).all()
    assert (release_q >= onset_q).all()
    assert ((performance.velocity >= 1) & (performance.velocity <= 127)).all()
    assert ((performance.added.data2 >= 0) & (performance.added.data2 <= 127)).all()

    by_time = np.argsort(onset_q, kind="stable")
    assert (np.diff(score.onsets.of_note[by_time]) >= 0).all()
    following = score.strikes.following
    has_room = (following >= 0) & (score.notes.end_q <= score.notes.onset_q[following])
    assert (onset_q[following] > onset_q)[following >= 0].all()
    assert (release_q <= onset_q[following] + 1e-9)[has_room].all()

    messages = timeline(performance)
    struck = (messages.kind == 0x90) & (messages.data2 > 0)
    assert sorted(messages.note[struck]) == list(range(len(score.notes)))
    first_rows = np.unique(messages.note, return_index=True)[1]
    assert struck[first_rows[messages.note[first_rows] >= 0]].all()
    for channel in set(performance.added.channel):
        pedal = performance.added.is_control(SUSTAIN) & (performance.added.channel == channel)
        assert not pedal.any() or performance.added.data2[pedal][-1] == 0


@given(scores(), STYLES, controls(), st.sampled_from(["map", "notes"]))
def test_the_saved_file_holds_the_performance_to_a_millisecond(
    tmp_path_factory, score, style, chosen, timing
):
    performance = mix(prepare(replace(score, ticks_per_quarter=96), style), chosen)
    path = tmp_path_factory.mktemp("saved") / "piece.mid"
    save(performance, path, timing)
    strikes = [(m.note, t) for t, m in timed_messages(path) if m.type == "note_on" and m.velocity]
    wanted = sorted(zip(score.notes.pitch, performance.onset_s, strict=True))
    assert np.allclose(sorted(strikes), wanted, rtol=0, atol=1e-3)


@pytest.mark.parametrize("name", ["bend-rpn-program.mid", "karaoke.kar", "sustain-pedal.mid"])
def test_other_events_keep_their_place_among_the_notes(name):
    def order(performance):
        rows = timeline(replace(performance, added=Events.of()))
        struck = (rows.kind == 0x90) & (rows.data2 > 0)
        return np.cumsum(struck)[(rows.note < 0) & ~rows.is_meta(0x2F, 0x03, 0x58)].tolist()

    score = load(FORMS / name)
    assert order(perform(score, k=9, seed=2)) == order(Performance.as_written(score))


def test_the_three_timings(minuet, tmp_path):
    performance = mix(minuet, Controls())
    written = minuet.score
    results = {}
    for timing in "map", "notes", "grid":
        save(performance, tmp_path / "piece.mid", timing)
        results[timing] = load(tmp_path / "piece.mid")
    off_grid_q = {
        t: np.abs(s.notes.onset_q - written.notes.onset_q).max() for t, s in results.items()
    }
    assert len(results["map"].tempo.at_q) > 50
    assert len(results["notes"].tempo.at_q) == len(results["grid"].tempo.at_q) == 1
    assert off_grid_q["map"] < 0.2 < off_grid_q["notes"]
    assert off_grid_q["grid"] < 0.2
    assert results["notes"].onset_s == pytest.approx(results["map"].onset_s, abs=1e-3)
    assert mido.MidiFile(tmp_path / "piece.mid").tracks[2].name == "Left hand"


def sizes(plan, chosen):
    weighting = Weighting(plan, chosen)
    return np.array([weighting.total(q).std() for q in ("level_db", "stretch")])


def test_k_scales_the_expression(minuet):
    spread = [mix(minuet, Controls(k=k)).velocity.std() for k in (1, 5, 9)]
    assert spread[0] == pytest.approx(spread[1] / 5, rel=0.1)
    assert 1.5 < spread[2] / spread[1] <= 1.85
    assert mix(minuet, Controls(k=9)).velocity.min() > 1
    assert mix(minuet, Controls(k=9)).velocity.max() < 127


def test_the_balance_runs_from_the_rules_style_to_the_net_at_constant_size(minuet, tmp_path):
    score = minuet.score
    rules_end, net_end = (mix(minuet, Controls(balance=b)) for b in (0.0, 1.0))
    assert saved(rules_end, tmp_path) == saved(perform(score, "rules"), tmp_path)
    assert saved(net_end, tmp_path) == saved(perform(score, "pianist"), tmp_path)
    ends = [sizes(minuet, Controls(balance=b)) for b in (0.0, 1.0)]
    assert sizes(minuet, Controls(balance=0.5)) == pytest.approx(np.mean(ends, axis=0), rel=0.01)


@pytest.mark.parametrize("mood", MOODS)
def test_a_corner_of_the_pad_is_its_mood(minuet, mood):
    activity, valence = MOODS[mood]
    padded = mix(prepare(minuet.score, "romantic"), Controls(activity=activity, valence=valence))
    named = perform(minuet.score, mood)
    assert padded.onset_s == pytest.approx(named.onset_s, abs=1e-3)
    assert (padded.velocity == named.velocity).all()


def test_a_saved_style_plays_as_the_faders_and_the_mood_did(minuet):
    chosen = Controls(activity=0.4, valence=-0.7, weights={"high_loud": 3.0})
    heard = mix(prepare(minuet.score, "kth"), chosen)
    again = perform(minuet.score, style_as_heard(load_style("kth"), chosen))
    assert again.onset_s == pytest.approx(heard.onset_s, rel=2e-3, abs=2e-3)
    assert np.abs(again.velocity - heard.velocity).max() <= 1


def test_a_curve_acts_where_it_is_drawn(minuet):
    performance = mix(minuet, Controls(k=Curve(((46.8, 0.0), (46.9, 9.0)))))
    early = minuet.score.notes.onset_q < 47
    assert performance.onset_s[early] == pytest.approx(minuet.score.onset_s[early])
    assert (performance.velocity[early] == 64).all()
    assert (performance.velocity == mix(minuet, Controls(k=9)).velocity)[~early].all()


def test_a_part_can_be_bypassed_or_muted(minuet):
    left = minuet.score.part == 1
    bypassed = mix(minuet, Controls(parts={1: PartControls(amount=0)}))
    assert (bypassed.velocity[left] == 64).all()
    assert bypassed.velocity[~left].std() > 1
    assert (bypassed.onset_q == minuet.score.notes.onset_q)[left].all()
    muted = timeline(mix(minuet, Controls(parts={1: PartControls(muted=True)})))
    assert set(muted.note[muted.note >= 0]) == set(np.flatnonzero(~left))


def test_the_shares_add_up_to_the_velocity(minuet):
    chosen = Controls(k=3)
    shares = shares_of_notes(minuet, chosen)
    total = sum(units.get("velocity", 0) for units in shares.values())
    assert 64 + total == pytest.approx(mix(minuet, chosen).velocity, abs=0.52)


def flute_tune(*events):
    notes = Notes.of(2.0 * np.arange(8), 2.0, [72, 74, 76, 77, 79, 78, 79, 72])
    return Score(notes, TempoMap.steady(), Events.of([(0.0, 0, [PROGRAM, 73]), *events]))


def test_tuning_bends_within_the_range_that_the_file_sets():
    octave_range = [(0.0, 0, [0xB0, *pair]) for pair in ((101, 0), (100, 0), (6, 12))]
    style = Style("sharp", rules={"high_sharp": 1.0})
    for events, semitones in ([], 2), (octave_range, 12):
        added = perform(flute_tune(*events), style).added
        bends = (added.data1 + 128 * added.data2)[added.kind == BEND] - 8192
        assert bends[0] * 100 * semitones / 8192 == pytest.approx((72 - 60) / 3, abs=0.1)
        assert bends[-1] == 0


def test_a_swell_peaks_at_the_level_that_the_file_sets_and_returns_to_it():
    added = perform(flute_tune((0.0, 0, [0xB0, EXPRESSION, 100]))).added
    values = added.data2[added.is_control(EXPRESSION)]
    assert values.max() == values[-1] == 100
    assert values.min() < 92


@pytest.mark.parametrize("count", [2, 4, 8, 16, 32])
def test_even_a_few_notes_keep_their_length(count):
    score = Score(Notes.of(np.arange(count), 1, np.resize([60, 62, 64, 65, 67, 69, 71, 72], count)))
    assert 1 < perform(score).tempo.seconds(score.end_q) / score.tempo.seconds(score.end_q) < 1.08

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from agogic.assets import DEMO_PIECES
from agogic.engine import perform
from agogic.engine.analyser import analyse
from agogic.models.pianist import answers, net
from agogic.models.pianist.inputs import describe
from agogic.models.pianist.lines import find_lines, sounding_range
from agogic.models.pianist.outline import Outline
from agogic.rules.apply import apply_rules
from agogic.score import Score, load
from agogic.score.marks import Mark
from agogic.score.notes import Notes
from agogic.score.tempo import TempoMap
from agogic.training.pianist import variants
from support import musicxml as xml
from support.scores import scores
from support.tunes import tune

AIR = "E4 E4 F4 G4 | G4 F4 E4 D4 | C4 C4 D4 E4 | E4:1.5 D4:.5 D4:2 | "
AIR += "E4:1 E4 F4 G4 | G4 F4 E4 D4 | C4 C4 D4 E4 | D4:1.5 C4:.5 C4:2"


def played(score, seed=None):
    analysis = analyse(score)
    return net.play(score, analysis, apply_rules(score, analysis, net.READS_RULES, seed), seed)


def r(a, b):
    return np.corrcoef(a, b)[0, 1]


def with_velocity(score, velocity):
    return replace(score, notes=replace(score.notes, velocity=np.asarray(velocity, np.int64)))


@pytest.fixture(scope="module", params=list(DEMO_PIECES))
def piece(request):
    score = load(DEMO_PIECES[request.param])
    return with_velocity(score, np.full(len(score.notes), 64))


@pytest.mark.parametrize("gate", [0.6, 0.8, 0.95])
def test_the_outline_undoes_a_gate_and_keeps_the_rests(gate):
    score = tune("C4 D4:.5 E4 F4:2 G4:.5 - A4:1 B4 C5:4")
    outline = Outline.of(variants.shortened(score, gate))
    assert outline.score.notes.duration_q == pytest.approx(score.notes.duration_q)


def test_a_file_that_is_staccato_throughout_stays_so():
    score = variants.shortened(tune(AIR), 0.4)
    assert Outline.of(score).score.notes.duration_q == pytest.approx(score.notes.duration_q)


def test_lines_follow_the_nearest_pitch_under_a_held_note_and_across_a_rest():
    outline = Outline.of(tune("G5:2 A5:1 - B5", "C3 D3 E3 F3 G3"))
    pitch, lines = outline.score.notes.pitch, find_lines(outline)
    assert dict(zip(pitch, pitch[lines.after], strict=True)) == {
        79: 81,
        81: 83,
        83: 83,
        48: 50,
        50: 52,
        52: 53,
        53: 55,
        55: 55,
    }
    assert (lines.before[lines.after[:-2]] == np.arange(len(pitch) - 2)).all()
    assert sounding_range(outline)[1].tolist() == [79, 79, 81, 53, 83]


def test_the_shipped_nets_read_the_columns_that_the_code_makes(tmp_path):
    bars = [xml.notes("C4 E4 G4 E4"), xml.notes("F4 A4 F#4 G4")] * 8 + [xml.note("C5", 48)]
    bass = [xml.note(name, 48) for name in ("C3", "D3") * 8 + ("C2",)]
    score = load(xml.written(tmp_path, xml.document(bars, bass)))
    analysis = analyse(score)
    rule_outputs = apply_rules(score, analysis, net.READS_RULES, None)
    described, nets = describe(score, Outline.of(score), analysis, rule_outputs), answers.trained()
    for columns, names in (described.notes, nets.note_names), (described.onsets, nets.onset_names):
        assert set(columns) == set(names)


def test_a_piece_is_played_the_same_when_it_is_read_in_passages(piece, monkeypatch):
    whole = played(piece)
    monkeypatch.setattr(answers, "PASSAGE_ONSETS", 37)
    assert played(piece).level_db == pytest.approx(whole.level_db, abs=0.1)


def test_it_keeps_the_length_and_the_level_and_brings_out_the_melody(piece):
    performance, is_melody = perform(piece), analyse(piece).voices.is_melody
    length_s = performance.tempo.seconds(piece.end_q)
    assert length_s == pytest.approx(piece.tempo.seconds(piece.end_q), rel=0.08)
    assert performance.velocity.mean() == pytest.approx(64, abs=2)
    assert 7 < performance.velocity.std() < 20
    assert performance.velocity[is_melody].mean() > performance.velocity[~is_melody].mean() + 6


def test_a_lone_tune_is_shaped_but_keeps_its_pulse_and_comes_to_rest():
    score = tune(AIR)
    performance = perform(score)
    stretch = np.diff(performance.onset_s) / np.diff(score.onset_s)
    assert performance.tempo.seconds(score.end_q) == pytest.approx(16, rel=0.08)
    assert 0.8 < stretch[:-2].min() < stretch[:-2].max() < 1.35
    assert stretch[-2:].mean() > 1.1 * np.median(stretch)
    assert performance.duration_s[-1] > score.duration_s[-1]
    assert 3 < performance.velocity.std() < 12


@pytest.mark.parametrize(
    "variant",
    [
        lambda s: variants.in_other_values(s, 2.0),
        lambda s: variants.in_other_values(s, 0.5),
        lambda s: variants.shortened(s, 0.85),
        variants.without_signature,
        variants.in_one_track,
    ],
)
def test_another_way_of_writing_a_piece_down_is_played_much_the_same(piece, variant):
    usual, other = played(piece), played(variant(piece))
    assert r(usual.level_db, other.level_db) > 0.85
    assert r(usual.stretch, other.stretch) > 0.75


def test_written_dynamics_survive_even_against_the_nets_own_idea(piece):
    against = np.where(np.arange(len(piece.notes)) < len(piece.notes) / 2, 90, 45)
    for written in against, 135 - against:
        velocity = perform(with_velocity(piece, written)).velocity
        assert velocity[written == 90].mean() - velocity[written == 45].mean() > 30
        assert velocity.mean() == pytest.approx(written.mean(), abs=3)


def test_a_written_ritardando_and_a_new_tempo_survive():
    tempo = TempoMap.from_changes(np.array([36.0, 38, 40, 96]), np.array([0.7, 0.9, 0.5, 0.3]))
    score = replace(tune(" ".join([AIR.replace("E4", "E4:1", 1)] * 6)), tempo=tempo)
    seconds = perform(score).tempo.seconds

    def quarter_s(start_q, end_q):
        return (seconds(end_q) - seconds(start_q)) / (end_q - start_q)

    assert quarter_s(36, 40) > 1.35 * quarter_s(0, 36)
    assert quarter_s(96, 180) == pytest.approx(0.3, rel=0.1)


def test_a_seed_gives_another_take_of_the_same_reading(piece):
    central, take, other = played(piece), played(piece, 1), played(piece, 2)
    assert (played(piece, 1).level_db == take.level_db).all()
    assert (take.stretch != other.stretch).any()
    for quantity in "level_db", "stretch":
        assert 0.8 < r(getattr(central, quantity), getattr(take, quantity)) < 0.96


def test_ornaments_are_lighter_than_their_note_and_lose_no_strokes(tmp_path):
    trill = xml.note("D5", 24, "<ornaments><trill-mark/></ornaments>")
    grace = xml.note("F5", 0, before='<grace slash="yes"/>')
    score = xml.reader(tmp_path)(xml.notes("C5 E5") + trill, grace + xml.notes("E5 D5 C5 C5"))
    performance, has = perform(score), score.marks.has
    head = np.flatnonzero(has(Mark.ORNAMENTED))[0]
    grace = np.flatnonzero(has(Mark.GRACE))[0]
    strokes = performance.velocity[has(Mark.STROKE)]
    assert len(set(strokes)) > 1 and strokes.max() < performance.velocity[head]
    assert performance.velocity[grace] < performance.velocity[score.notes.onset_q == 4][0]
    assert (np.diff(performance.onset_s) >= 0).all()


def test_a_slur_is_joined_and_staccato_is_short_without_the_pedal(tmp_path):
    names = ["C5", "D5", "E5", "F5", "G5", "F5", "E5", "D5"]
    slur = {0: '<slur type="start"/>', 7: '<slur type="stop"/>'}
    slurred = "".join(xml.note(name, 6, slur.get(i, "")) for i, name in enumerate(names))
    short = "".join(
        xml.note(name, 6, "<articulations><staccato/></articulations>") for name in names
    )
    score = xml.reader(tmp_path)(slurred, short, xml.note("C5", 48))
    held = np.exp(played(score).dry_length) * score.notes.duration_q / 0.5
    assert held[:7].min() > 0.95
    assert held[8:16].max() <= 0.5


@pytest.mark.parametrize(
    "notes",
    [
        Notes.of([0], 1, 60),
        Notes.of([0, 1], 0, 60),
        Notes.of([0, 1, 2], [172_000, 1, 1], [0, 127, 60]),
        Notes.of(np.zeros(3000), 1, np.arange(3000) % 128),
    ],
)
def test_the_smallest_and_oddest_pieces_get_finite_answers(notes):
    assert_sane(played(Score(notes)))


@settings(max_examples=40)
@given(scores())
def test_any_score_gets_finite_answers_and_drums_get_none(score):
    deviations = played(score, seed=3)
    if score.is_drum.all():
        assert deviations.level_db is None
    else:
        assert_sane(deviations)
        assert not deviations.level_db[score.is_drum].any()


def assert_sane(deviations):
    assert all(
        np.isfinite(values).all() for values in vars(deviations).values() if values is not None
    )
    assert -0.9 < deviations.stretch.min() <= deviations.stretch.max() < 6
    assert np.abs(deviations.offset_s).max() < 0.3


def test_a_file_at_full_velocity_is_lowered_so_that_its_melody_has_a_shape():
    score = tune(AIR, "C3+G3:2 " * 16)
    loud = replace(score, notes=replace(score.notes, velocity=np.full(len(score.notes), 127)))
    melody = perform(loud).velocity[score.notes.track == 0]
    assert melody.max() < 127 and np.ptp(melody) > 5


def test_bars_of_rest_are_counted_and_do_not_slow_the_music():
    tempo = perform(tune(f"{AIR} -:64 {AIR}", "C3+G3:2 " * 16 + "-:64 " + "C3+G3:2 " * 16)).tempo
    assert tempo.seconds(96.0) - tempo.seconds(32.0) == pytest.approx(32, rel=0.1)
    assert tempo.seconds(32.0) == pytest.approx(16, rel=0.1)

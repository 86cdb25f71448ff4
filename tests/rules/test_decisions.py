from dataclasses import replace

import numpy as np
import pytest

from agogic.assets import DEMO_PIECES
from agogic.engine import Controls, perform
from agogic.engine.analyser import analyse
from agogic.engine.mixer import mix
from agogic.engine.pipeline import prepare
from agogic.engine.styles import Style
from agogic.rules.decisions import decide
from agogic.rules.instruments import Family, Instruments
from agogic.score import Score, load, save
from agogic.score.events import BEND, EXPRESSION, SUSTAIN, TRACK_NAME, Events, text_event
from agogic.score.notes import Notes
from agogic.score.tempo import TempoMap
from agogic.score.timeline import timeline
from support.midi import FORMS
from support.tunes import tune

THEME = "E5:1 G5:.5 A5 G5:1 E5 | D5 F5:.5 G5 F5:1 D5 | C5 E5 A5 G5 | F5:.5 E5 D5:1 C5:2 "
BASS = "C3:2 E3 | G2 B2 | A2 E3 | G2 C3 "
VIOLIN, FLUTE, CELLO, PIZZICATO, OBOE = 40, 73, 42, 45, 68


def fired(score):
    return {decision.name: decision.notes for decision in decide(score, analyse(score)).fired}


def with_events(score, *rows):
    return replace(score, events=score.events.merged(Events.of(rows)))


@pytest.mark.parametrize("style", ["pianist", "kth"])
def test_a_repeat_is_played_differently(style):
    score = tune(THEME * 2, BASS * 2)
    again = score.notes.onset_q >= 16
    assert not fired(score)["repeat"][~again].any()
    assert fired(score)["repeat"][again].mean() > 0.8

    plan = prepare(score, style)
    unheard = replace(plan.analysis.repeats, times_heard=np.zeros(len(again), np.int64))
    share = next(s for s in plan.shares if s.name in ("pianist", "phrase_arch_5"))
    told, untold = (
        decide(score, analysis).weigh(share.name, share.is_net, share.deviations)
        for analysis in (plan.analysis, replace(plan.analysis, repeats=unheard))
    )
    assert np.abs(told.stretch).sum() > 1.05 * np.abs(untold.stretch).sum()
    velocity = perform(score, style).velocity
    assert np.mean(velocity[again] != velocity[~again]) > 0.3


def test_melody_bass_and_accompaniment_get_less_and_less_of_a_melodic_rule():
    score = tune("C6 E6 " * 8, "C4 E4 " * 8, "C2 E2 " * 8)
    (share,) = [s for s in prepare(score).shares if s.name == "high_loud"]
    melody, inner, bass = (
        np.ptp(share.deviations.level_db[score.notes.track == t]) for t in range(3)
    )
    assert (melody, bass, inner) == pytest.approx((1, 0.75, 0.5))


@pytest.mark.parametrize("timing", ["map", "notes"])
def test_our_own_performance_is_not_performed_again(tmp_path, timing):
    save(perform(load(DEMO_PIECES["Petzold: Minuet in G"])), tmp_path / "once.mid", timing=timing)
    once = load(tmp_path / "once.mid")
    twice = perform(once)
    assert np.array_equal(twice.velocity, once.notes.velocity)
    assert twice.onset_s == pytest.approx(once.onset_s)
    assert not len(twice.added)


def test_a_recording_is_recognised_and_flat_files_are_not():
    assert {"played timing", "played dynamics"} <= set(
        fired(load(FORMS / "recorded-performance.mid"))
    )
    for path in (*DEMO_PIECES.values(), FORMS / "musescore3-export.mid", FORMS / "daw-drums.mid"):
        assert not {"played timing", "played dynamics"} & set(fired(load(path)))


def test_written_ritardandos_and_hairpins_are_not_taken_for_playing():
    score = tune(THEME * 2)
    slowing = TempoMap(np.arange(32.0), np.linspace(0.5, 0.9, 32))
    swelling = replace(score.notes, velocity=40 + 2 * np.arange(len(score.notes)))
    written = replace(score, notes=swelling, tempo=slowing)
    assert not {"played timing", "played dynamics"} & set(fired(written))


def test_pauses_in_the_tempo_map_are_not_taken_for_playing():
    pauses = TempoMap(np.sort(np.r_[0:32:8, 7:32:8]), np.tile([0.5, 1.0], 4))
    assert "played timing" not in fired(replace(tune(THEME * 2), tempo=pauses))


@pytest.mark.parametrize(("scatter_s", "is_played"), [(0.006, False), (0.03, True)])
def test_a_slight_scatter_of_times_is_not_taken_for_playing(scatter_s, is_played):
    notes = tune("-:1 " + THEME * 2).notes
    scatter_q = 2 * scatter_s * np.random.default_rng(0).uniform(-1, 1, len(notes))
    score = Score(replace(notes, onset_q=notes.onset_q + scatter_q))
    assert ("played timing" in fired(score)) == is_played


@pytest.mark.parametrize(
    ("velocity", "is_played"),
    [
        (lambda n: np.where(n.pitch > 60, 70, 45) + np.abs(n.onset_q % 32 - 16), False),
        (
            lambda n: (
                50 + 16 * (n.onset_q // 16) + np.take((9, 0, 4, 0), n.onset_q.astype(int) % 4)
            ),
            False,
        ),
        (lambda n: np.random.default_rng(0).integers(75, 86, len(n)), False),
        (lambda n: np.random.default_rng(0).normal(64, 10, len(n)), True),
    ],
    ids=["hairpins over two hands", "beat accents", "a slight scatter", "quantised playing"],
)
def test_velocities_on_the_grid_are_kept_only_where_they_were_played(velocity, is_played):
    notes = tune(THEME * 4, BASS * 4, channels=[0, 0]).notes
    score = Score(replace(notes, velocity=velocity(notes).astype(int), track=0 * notes.track))
    assert ("played dynamics" in fired(score)) == is_played


def test_a_drummers_velocities_do_not_speak_for_the_band():
    score = tune(THEME * 2, "42:.5 " * 64, channels=[0, 9])
    drummed = np.random.default_rng(0).integers(60, 110, len(score.notes))
    velocity = np.where(score.is_drum, drummed, 60 + 10 * (score.notes.onset_q // 8).astype(int))
    score = replace(score, notes=replace(score.notes, velocity=velocity))
    assert np.array_equal(fired(score)["played dynamics"], score.is_drum)


def test_a_tune_over_block_chords_is_no_hymn_but_one_with_organ_pedals_is():
    assert "hymn" not in fired(tune("E5 G5 F5 E5 " * 4, "C4+E4+G4:2 " * 8))
    upper, bass = "C4+E4+G4 B3+D4+G4 " * 8, "C3 G2 " * 8
    assert "hymn" in fired(tune(upper, bass, "C2 G1 " * 8, programs=[19] * 3))


def test_a_mechanical_file_off_the_grid_is_not_taken_for_playing():
    score = tune(THEME * 2)
    assert "played timing" not in fired(
        replace(score, notes=replace(score.notes, onset_q=score.notes.onset_q * 1.0173))
    )


@pytest.mark.parametrize("program", [VIOLIN, 0])
def test_keyswitches_are_left_alone_and_stay_ahead(program):
    score = tune(
        THEME, "-:3.99 C1:.25 -:3.76 D1:.25 -:3.75 C1:.25", programs=[program], channels=[0, 0]
    )
    score = replace(score, notes=replace(score.notes, track=0 * score.notes.track))
    is_switch = score.notes.pitch < 36
    assert np.array_equal(fired(score)["keyswitches"], is_switch)

    played = perform(score, k=9, seed=1)
    assert np.array_equal(played.velocity[is_switch], score.notes.velocity[is_switch])
    assert np.array_equal(played.onset_q[is_switch], score.notes.onset_q[is_switch])
    assert played.release_q[is_switch] == pytest.approx(score.notes.end_q[is_switch])
    rows = timeline(played)
    assert np.all(np.diff(rows.note[rows.kind == 0x90]) > 0)


def test_a_pianos_deep_bass_is_no_keyswitch():
    assert "keyswitches" not in fired(tune(THEME + "C1+C2:4", "C1+C2:4 G1 A1 G1"))


@pytest.mark.parametrize(
    ("parts", "program"),
    [
        ((THEME, "C4+E4:4 B3+D4 C4+E4 C4+E4", "C1:4 - C1 C1"), 0),
        ((THEME, "E3:2 G3 " * 3 + "E3 C1"), 0),
        ((THEME * 2, BASS.replace("3", "2") * 2), OBOE),
    ],
    ids=["a pedal point", "a last low note", "both hands on an oboe"],
)
def test_a_bass_that_keeps_time_is_no_keyswitch(parts, program):
    score = tune(*parts, programs=[program], channels=[0] * len(parts))
    one_track = replace(score, notes=replace(score.notes, track=0 * score.notes.track))
    assert "keyswitches" not in fired(one_track)


def test_a_long_keyswitch_on_the_beat_is_still_one():
    for programs in [VIOLIN], []:
        score = tune(THEME, "C1:4 D1 C1 D1", programs=programs, channels=[0, 0])
        score = replace(score, notes=replace(score.notes, track=0 * score.notes.track))
        assert np.array_equal(fired(score)["keyswitches"], score.notes.pitch < 36)


def test_a_wind_gets_no_overlap_even_from_rules_that_ask_for_it():
    score = tune(THEME, programs=[FLUTE])
    played = perform(score, Style("blurred", rules={"overall_articulation": -2}))
    assert np.all(played.release_q[:-1] <= played.onset_q[1:])
    piano = perform(tune(THEME), Style("blurred", rules={"overall_articulation": -2}))
    assert np.all(piano.release_q[:-1] > piano.onset_q[1:])


def test_a_piano_that_shares_its_channel_is_not_pedalled():
    score = with_events(tune(THEME * 2, BASS * 2, channels=[0, 0]), (16.0, 0, [0xC0, VIOLIN]))
    assert not perform(score).added.is_control(SUSTAIN).any()


def test_curves_that_the_file_has_are_not_doubled():
    duet = tune(THEME, BASS, programs=[VIOLIN, CELLO])
    set_up, curve = (
        (0.0, 0, [0xB0, EXPRESSION, 100]),
        [(q, 1, [0xB1, EXPRESSION, 60 + q]) for q in range(8)],
    )
    added = perform(with_events(duet, set_up, *curve)).added
    assert set(added.channel[added.is_control(EXPRESSION)]) == {0}
    assert added.data2[added.is_control(EXPRESSION)].max() == 100


def test_set_up_messages_and_written_dynamics_are_no_curves():
    reset = [(0.0, 0, [0xB0, EXPRESSION, 127]), (0.5, 0, [0xB0, EXPRESSION, 110])]
    dynamics = [(at_q, 0, [0xB0, 2, level]) for at_q, level in ((1.0, 49), (9.0, 96))]
    added = perform(with_events(tune("-:1 " + THEME, programs=[VIOLIN]), *reset, *dynamics)).added
    assert added.data2[added.is_control(EXPRESSION)].max() == 110


def test_a_cello_swells_before_and_after_its_pizzicato():
    changes = (4.0, 0, [0xC0, PIZZICATO]), (12.0, 0, [0xC0, CELLO])
    added = perform(with_events(tune(BASS, programs=[CELLO]), *changes)).added
    at_q = added.at_q[added.data2 < 127]
    assert (at_q < 4).any() and (at_q > 12).any() and not ((at_q > 4.1) & (at_q < 11.9)).any()


def test_tracks_on_one_channel_keep_their_own_instruments_and_notes():
    rows = (0.0, 0, [0xC0, FLUTE]), (0.0, 1, [0xC0, CELLO])
    score = with_events(tune("G4 E4 G4 E4 " * 4, "G4:4 " * 4, channels=[0, 0]), *rows)
    assert np.array_equal(score.program, np.where(score.notes.track, CELLO, FLUTE))
    played = perform(score)
    assert played.release_q - played.onset_q == pytest.approx(score.notes.duration_q, abs=0.05)


def test_a_strummed_guitar_is_not_cut_short():
    strings = np.tile([48, 55, 60, 64, 67], 32)
    onset_q = np.arange(160) // 5 + 0.025 * (np.arange(160) % 5)
    played = perform(Score(Notes.of(onset_q, 0.8, strings), events=Events.of([(0, 0, [0xC0, 25])])))
    assert np.min(played.release_q - played.onset_q) > 0.75


def test_strings_close_gaps_of_a_tenth_and_a_tick():
    score = tune(THEME, BASS, programs=[VIOLIN, CELLO])
    gated = replace(score.notes, duration_q=0.9 * score.notes.duration_q - 1 / 96)
    played, cello = perform(replace(score, notes=gated)), score.notes.track == 1
    assert np.max(played.onset_q[cello][1:] - played.release_q[cello][:-1]) < 0.01


def test_a_tune_timed_in_seconds_is_not_taken_for_playing():
    notes = tune("C5:.75 D5:.25 E5:1 G5:1.5 F5:.5 E5:2 D5:3 " * 4).notes
    onset_q = np.rint(notes.onset_q * 120 / 97 * 220) / 220
    assert "played timing" not in fired(
        Score(replace(notes, onset_q=onset_q), ticks_per_quarter=220)
    )


def test_only_single_voices_that_are_no_keyboards_are_bent():
    score = tune(THEME, "C4+E4:8 B3+D4", BASS, THEME, programs=[VIOLIN, VIOLIN, 0, 19])
    added = perform(score, Style("tuned", rules={"melodic_intonation": 1, "high_sharp": 1})).added
    assert set(added.channel[added.kind == BEND]) == {0}


def test_swing_that_is_asked_for_reaches_a_drum_part():
    score = tune("C5:1 " * 8, "42:.5 " * 16, channels=[0, 9])
    played = mix(prepare(score, Style("swung", rules={"swing": 1})), Controls())
    hats_s = played.onset_s[score.is_drum]
    assert hats_s[0::2] == pytest.approx(0.5 * np.arange(8), abs=1e-3)
    assert np.all(hats_s[1::2] - hats_s[0::2] > 0.35)


@pytest.mark.parametrize(
    ("names", "families"),
    [
        (("Vln. 1", "Violoncello"), (Family.SOLO_STRINGS, Family.SOLO_STRINGS)),
        (("Soprano", "Bass"), (Family.VOICE, Family.VOICE)),
        (("Alto Sax", "Bass"), (Family.WIND, Family.PLUCKED)),
        (("Treble", "Bass"), (Family.PIANO, Family.PIANO)),
        (("Marimba", "Synth Lead"), (Family.STRUCK, Family.WIND)),
        (("Steel Drums", "2 Drum Kit"), (Family.STRUCK, Family.DRUMS)),
        (("The Little Drum", "Celli"), (Family.PIANO, Family.SOLO_STRINGS)),
        (("Hornpipe", "Morgan's tune"), (Family.PIANO, Family.PIANO)),
    ],
)
def test_a_tracks_name_stands_in_for_a_missing_program(names, families):
    rows = [(0.0, track, text_event(TRACK_NAME, name)) for track, name in enumerate(names)]
    score = with_events(tune("C5", "C3"), *rows)
    assert tuple(Instruments.of(score).family[::-1]) == families


def test_a_style_can_ask_for_a_recording_to_be_shaped_again():
    score = load(FORMS / "recorded-performance.mid")
    assert not any(share.is_net for share in prepare(score).shares)
    again = Style("again", net="pianist", overrule=("played dynamics",))
    assert np.any(perform(score, again).velocity != score.notes.velocity)
    assert perform(score, again).onset_s == pytest.approx(score.onset_s)


def test_an_organ_joins_the_last_note_of_a_voice_to_the_next_chord():
    score = tune("C4+E4+G4:2 D4+G3 " * 4, programs=[19])
    gated = replace(score, notes=replace(score.notes, duration_q=0.95 * score.notes.duration_q))
    played = perform(gated, Style("joined", rules={"sustained_legato": 1}))
    assert played.release_q[:-2] == pytest.approx(score.notes.end_q[:-2], abs=1e-4)

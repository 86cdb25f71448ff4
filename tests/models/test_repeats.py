import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from agogic.engine.analyser import analyse
from agogic.models.listening.repeats import FEWEST_NOTES, LIVE_NOTES, RepeatFinder
from support.listening import transposed
from support.tunes import tune

THEME = "C5:1 E5:.5 D5 G5:1 F5 A5:.5 G5 E5:1 B4 C5:2 "
EPISODE = "A4:.75 F#4 B4 Bb4 F4 Ab4 Eb4 Db5 "
BASS, OTHER_BASS = "C3:4 G2:5 ", "A2:4 G2:5 "


def test_a_return_is_marked_from_its_first_note_in_any_key():
    score = transposed(
        tune(THEME + EPISODE + THEME + THEME), np.repeat([0, 0, 5, -3], [10, 8, 10, 10])
    )
    repeats = analyse(score).repeats
    assert repeats.times_heard.tolist() == [0] * 18 + [1] * 10 + [2] * 10
    assert repeats.source[18:].tolist() == [*range(10), *range(18, 28)]


def test_accompaniment_has_a_source_only_where_it_is_the_same():
    score = tune(THEME * 2, BASS + OTHER_BASS)
    repeats, bass = analyse(score).repeats, np.flatnonzero(score.part == 1)
    assert repeats.times_heard[bass].tolist() == [0, 0, 1, 1]
    assert repeats.source[bass].tolist() == [-1, -1, -1, bass[1]]


def test_trills_and_other_rhythms_are_no_returns():
    assert not analyse(tune("C5:.25 D5 " * 40)).repeats.times_heard.any()
    lilting = "C5:.5 E5:1.5 D5 G5:.5 F5 A5:1.5 G5 E5:.5 B4 C5:2"
    assert not analyse(tune(THEME + lilting)).repeats.times_heard.any()


def test_live_a_theme_is_known_after_a_few_notes_even_with_rubato_and_chords():
    score, finder, random = tune(THEME + EPISODE + THEME), RepeatFinder(), np.random.default_rng(1)
    pitches, heard = score.notes.pitch.tolist(), []
    for time_s, pitch in zip(score.onset_s + random.uniform(0, 0.04, 28), pitches, strict=True):
        finder.note_on(time_s, pitch - int(random.integers(3, 9)))
        heard.append(finder.note_on(time_s + 0.01, pitch))
    known = 18 + FEWEST_NOTES - 1
    assert [each.times_heard for each in heard] == [0] * known + [1] * (28 - known)
    assert [each.next_pitch for each in heard[known:-1]] == pitches[known + 1 :]


def test_live_memory_goes_round():
    finder, pitches = RepeatFinder(), np.random.default_rng(0).integers(40, 90, LIVE_NOTES + 50)
    played = [*pitches, *pitches[20:40], *pitches[-60:-40]]
    times = [finder.note_on(0.3 * i, int(pitch)).times_heard for i, pitch in enumerate(played)]
    assert (times[-21], times[-1]) == (0, 1)


@given(st.lists(st.sampled_from([THEME, EPISODE, "G4:1 ", "E5:2 D5 "]), min_size=1, max_size=12))
def test_a_file_finds_all_that_is_found_live(bits):
    score, finder = tune("".join(bits)), RepeatFinder()
    analysis = analyse(score)
    melody = np.flatnonzero(analysis.voices.is_melody)
    live = [finder.note_on(score.onset_s[i], score.notes.pitch[i]).times_heard > 0 for i in melody]
    assert (analysis.repeats.times_heard[melody[live]] > 0).all()

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agogic.models.personal.alignment import align, is_same_piece
from agogic.score.notes import Notes
from support import musicxml as x
from support.players import etude, record
from support.scores import scores

SCORE = etude(1)


def written_for(score, take):
    """For each note played, the note that it was aligned with, or -1."""
    found = np.full(len(take.notes), -1)
    for passage in align(score, take):
        found[passage.played] = passage.written
    return found


@pytest.mark.parametrize(
    "rows",
    [np.r_[0:320], np.r_[150:180], np.r_[0:80, 200:320], np.r_[0:120, 60:200]],
    ids=["whole", "three bars", "a cut", "going back"],
)
@pytest.mark.parametrize("slowness", [0.6, 3.0])
def test_every_note_is_found(rows, slowness):
    take, truth = record(SCORE, rows, slowness=slowness)
    assert np.mean(written_for(SCORE, take) == truth) > 0.98


@given(st.integers(0, 1000))
def test_wrong_and_missing_notes_do_not_mislead(seed):
    take, truth = record(SCORE, seed=seed)
    fate, notes = np.random.default_rng(seed).random(len(truth)), take.notes
    kept, pitch = fate > 0.07, np.where(fate > 0.93, 61, notes.pitch)  # no C sharp is written
    take = replace(take, notes=Notes.of(notes.onset_q[kept], 0.2, pitch[kept]))
    expected = np.where(pitch == 61, -1, truth)[kept]
    assert np.mean(written_for(SCORE, take) == expected) > 0.96
    assert is_same_piece(align(SCORE, take), len(take.notes))


def test_a_skipped_repeat_counts_as_the_first_time(tmp_path):
    bars = ["C4 E4 G4 B4", "A4 F4 D4 B3", "C4 D4 E4 F4", "G4 E4 C5 A4", "D5 B4 G4 F4"]
    score = x.reader(tmp_path)(
        *map(x.notes, bars[:2]), x.notes(bars[2]) + x.CLOSE, *map(x.notes, bars[3:])
    )
    take, _ = record(score, np.r_[12:32])
    assert written_for(score, take).tolist() == [*range(12), *range(24, 32)]


@pytest.mark.parametrize("notes", [40, 320])
def test_another_piece_in_the_same_key_and_rhythm_is_told_apart(notes):
    for seed in range(2, 8):
        take, _ = record(etude(seed), slice(notes))
        assert not is_same_piece(align(SCORE, take), notes)


@given(scores(), scores())
def test_pairs_have_one_pitch_and_no_played_note_is_used_twice(score, take):
    for other in score, take:
        passages = align(score, other)
        played = [note for passage in passages for note in passage.played]
        assert len(set(played)) == len(played)
        for passage in passages:
            assert (score.notes.pitch[passage.written] == other.notes.pitch[passage.played]).all()
            assert (np.diff(passage.written) > 0).all()

from dataclasses import replace

import numpy as np

from agogic.app.cli import main
from agogic.assets import DEMO_PIECES
from agogic.engine.analyser import analyse
from agogic.engine.styles import style_files
from agogic.engine.suggestion import SUGGESTIONS, suggest_style
from agogic.models.attention.kinds import KINDS, judge_kind
from agogic.score import load
from support.listening import ODE
from support.tunes import tune

MINUET = DEMO_PIECES["Petzold: Minuet in G"]


def suggested(score):
    return suggest_style(score, analyse(score))


def test_every_kind_leads_to_a_built_in_style():
    assert all(SUGGESTIONS[kind].style in style_files() for kind in KINDS)


def test_a_song_is_recognised():
    assert suggested(tune(ODE)) == SUGGESTIONS["song"]


def test_the_command_names_a_style_for_a_minuet(capsys):
    assert main(["styles", "--for", str(MINUET)]) == 0
    assert capsys.readouterr().out.split()[0] == "baroque"


def test_velocities_and_tracks_are_no_clue():
    score = load(MINUET)
    random = np.random.default_rng(0).integers(1, 8, len(score.notes))
    remade = replace(score, notes=replace(score.notes, velocity=16 * random, track=random))
    assert np.array_equal(judge_kind(remade), judge_kind(score))


def test_nothing_is_suggested_for_a_few_notes_or_a_band():
    assert suggested(tune("C4 D4 E4")) is None
    assert suggested(tune(ODE, "36 38 " * 16, channels=(0, 9))) is None

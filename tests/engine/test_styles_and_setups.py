import shutil
from dataclasses import replace

import pytest
from hypothesis import given

from agogic.assets import DEMO_PIECES
from agogic.engine import Style, load_style
from agogic.engine.home import home
from agogic.engine.setups import Setup, open_setup, save_setup
from agogic.engine.styles import save_style, style_files
from agogic.score import Refusal
from agogic.score.corrections import Corrections
from support.scores import controls

DEMO = next(iter(DEMO_PIECES.values()))


@pytest.mark.parametrize("name", style_files())
def test_a_built_in_style_survives_saving(name, tmp_path):
    style = load_style(name)
    save_style(style, tmp_path / f"{name}.toml")
    assert style.about
    assert load_style(tmp_path / f"{name}.toml") == style


def test_a_style_of_the_users_own_is_found_by_name():
    mine = Style("mine", rules={"high_loud": 2.0})
    save_style(mine, home() / "styles" / "mine.toml")
    assert load_style("mine") == mine


def test_a_style_as_notepad_saves_it(tmp_path):
    (tmp_path / "s.toml").write_bytes(
        '\ufeffabout = "Grave é"\r\n[rules]\r\nhigh_loud = 2'.encode()
    )
    assert load_style(tmp_path / "s.toml") == Style("s", "Grave é", rules={"high_loud": 2.0})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"[rules]\nhigh_lood = 1", "unknown rule 'high_lood'; did you mean high_loud"),
        (b"[rules]\nhigh_loud = 1,5", "line 2.*high_loud = 1,5"),
        (b"[rules]\nhigh_loud = '1'", "high_loud must be a number"),
        (b"[rules]\nhigh_loud = nan", "high_loud must be a number"),
        (b"[rules]\nhigh_loud = 50", "high_loud must be from -5 to 5"),
        (b"[rules]\ntempo = 2", "tempo is no rule"),
        (b"high_loud = 1", r"belongs under a line that says \[rules\]"),
        (b"tempo = 120", "tempo must be from 0.25 to 4"),
        (b"net = 'organ'", "unknown net"),
        (b"format = 2", "has format 2"),
        (b"about = '\xe9'", "not UTF-8"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b"", "holds no settings"),
    ],
)
def test_a_mistake_names_the_file_and_the_setting(text, message, tmp_path):
    (tmp_path / "mine.toml").write_bytes(text)
    with pytest.raises(Refusal, match=f"mine.toml: .*{message}"):
        load_style(tmp_path / "mine.toml")


@given(controls())
def test_a_setup_comes_back_whole(tmp_path_factory, chosen):
    folder = tmp_path_factory.mktemp("setup")
    setup = Setup(
        folder / "pièce one.mid",
        Style("mine", net="padova", tempo=0.9, rules={"high_loud": 2.0}),
        seed=4,
        listener="profile",
        corrections=Corrections(3, ((8.0, 14),), ((4.0, 5),), (12.0,)),
        drum_switches={1: True},
        controls=replace(chosen, weights={"swing": 0.5}),
    )
    save_setup(setup, folder / "work.agogic")
    assert open_setup(folder / "work.agogic") == setup


def test_a_setup_moves_with_its_piece_and_a_demo_is_always_found(tmp_path):
    save_setup(Setup(tmp_path / "a" / "piece.mid"), tmp_path / "a" / "own.agogic")
    save_setup(Setup(DEMO), tmp_path / "a" / "demo.agogic")
    moved = shutil.move(tmp_path / "a", tmp_path / "deeper" / "b")
    assert open_setup(moved / "own.agogic").file == moved / "piece.mid"
    assert open_setup(moved / "demo.agogic") == Setup(DEMO)


def test_a_setup_of_format_1_keeps_opening(tmp_path):
    (tmp_path / "old.agogic").write_text(
        'format = 1\nfile = "x.mid"\nstyle = "kth"\n[controls]\nk = [[0, 1], [8, 9]]\ntempo = 0.9\n'
        "[controls.parts.1]\nmuted = true\n[corrections]\nkey_lock = 14\n"
    )
    setup = open_setup(tmp_path / "old.agogic")
    assert (setup.style, setup.corrections.key_lock, setup.controls.tempo) == ("kth", 14, 0.9)
    assert setup.controls.k.points == ((0, 1), (8, 9))
    assert setup.controls.parts[1].muted

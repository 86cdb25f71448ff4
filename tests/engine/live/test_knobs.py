import pytest

from agogic.engine.home import home
from agogic.engine.live.knobs import load_knobs, save_knobs
from agogic.engine.realtime.commands import Forget, Learn, Mode
from agogic.score.errors import Refusal
from support.rig import Rig
from support.tunes import tune


def test_a_learned_knob_steers_and_is_not_passed_on():
    rig = Rig(mode=Mode.THROUGH).do(Learn("k")).key(60).receive(0xB2, 21, 127)
    assert rig.core.knobs.targets == {"CC 21, channel 3": "k"}
    assert [rig.receive(0xB2, 21, value).core.controls.k for value in (0, 64, 127)] == [0, 5, 9]
    assert len(rig.sent) == 2
    assert rig.do(Forget("k")).receive(0xB2, 21, 3).messages[-1] == (0xB2, 21, 3)


def test_a_wheel_at_rest_leaves_the_tempo_as_written():
    rig = Rig().do(Learn("tempo"))
    assert [rig.receive(0xE0, 0, value).core.controls.tempo for value in (0, 127, 64)] == [
        0.5,
        2,
        1,
    ]


def test_a_rule_moves_to_the_knob_that_is_taught_last():
    rig = Rig().do(Learn("weight:high_loud")).receive(0xB0, 1, 64)
    rig.do(Learn("weight:high_loud")).receive(0xD0, 127).receive(0xB0, 1, 0)
    assert rig.core.controls.weights == {"high_loud": 5.0}


def test_a_pedal_starts_and_pauses_the_piece_but_not_while_it_is_taught():
    rig = Rig(tune("C4:8")).do(Learn("play"))
    states = [rig.receive(0xB0, 67, v).core.playing for v in (127, 0, 127, 0, 70, 90, 127)]
    assert states == [False, False, True, True, False, False, False]


def test_a_button_that_only_sends_127_works_each_time():
    rig = Rig(tune("C4:8")).do(Learn("play"))
    assert [rig.receive(0xB0, 9, 127).core.playing for _ in range(3)] == [False, True, False]


def test_a_damaged_mapping_is_refused_and_never_overwritten():
    text = '[knobs]\n"CC 1, channel 1" = "kay"'
    (home() / "knobs.toml").write_text(text)
    with pytest.raises(Refusal, match=r"knobs\.toml.*kay"):
        load_knobs()
    save_knobs({"Bend, channel 1": "k"})
    assert load_knobs() == {"Bend, channel 1": "k"}
    assert (home() / "knobs.damaged").read_text() == text


@pytest.mark.parametrize(("pressed", "lifted"), [((0xB0, 64, 127), 0), ((0xE0, 0, 127), 64)])
def test_a_pedal_or_wheel_that_is_learned_while_held_does_not_stick(pressed, lifted):
    rig = Rig(mode=Mode.THROUGH).receive(*pressed).do(Learn("k")).receive(*pressed[:2], lifted)
    assert rig.messages == [pressed, (*pressed[:2], lifted)]

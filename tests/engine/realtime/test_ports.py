import pytest

from agogic.engine.realtime.ports import choose_port, is_one_device
from agogic.score.errors import Refusal

NAMES = ["Digital Piano", "Digital Piano (2)", "Midi Through:Port-0"]


@pytest.mark.parametrize(("wanted", "found"), [("THROUGH", 2), ("digital piano", 0), ("(2)", 1)])
def test_any_part_of_a_name_in_any_case(wanted, found):
    assert choose_port(wanted, NAMES, "output") == NAMES[found]


@pytest.mark.parametrize(("wanted", "trouble"), [("piano", "2 MIDI outputs"), ("organ", "no MIDI")])
def test_an_unknown_or_ambiguous_name_lists_the_ports(wanted, trouble):
    with pytest.raises(Refusal, match=trouble) as refusal:
        choose_port(wanted, NAMES, "output")
    assert all(name in str(refusal.value) for name in NAMES)


def test_the_two_ends_of_one_device_are_known_by_name():
    assert is_one_device("MIDIIN2 (Stage 88)", "MIDIOUT2 (Stage 88)")
    assert is_one_device("system:midi_capture_1", "system:midi_playback_1")
    assert not is_one_device("Stage 88", "FLUID Synth")

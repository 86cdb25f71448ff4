import numpy as np
import pytest

from agogic.engine.sound import fluid, fonts, unpacking
from agogic.engine.sound.choice import SoundChoice
from agogic.engine.sound.instruments import open_synth
from agogic.engine.sound.synth import RATE, peak
from agogic.score.errors import Refusal
from agogic.training.piano_measures import level_db, spectra
from support.audio import control, off, on, sound_of
from support.system import need

ORGAN, FLUTE = b"\xc0\x13", b"\xc0\x49"


@pytest.fixture
def font():
    need(fluid.library() and fonts.best_font(), "FluidSynth with a SoundFont")
    return fonts.best_font()


@pytest.fixture
def synth(font):
    synth = fluid.Fluid(font, effects=False)
    yield synth
    synth.close()


def install(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def test_the_best_known_font_is_found_and_the_users_own_comes_first(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "FOLDERS", [(str(tmp_path), "Muse*/sound"), (str(tmp_path), "gm")])
    install(tmp_path, "gm/Just a kazoo.sf2")
    assert fonts.best_font() is None
    for name in "gm/TimGM6mb.sf2", "gm/FluidR3_GM.SF2", "MuseScore 4/sound/MS Basic.sf3":
        install(tmp_path, name)
        assert fonts.best_font() == tmp_path / name
    install(fonts.own_folder(), "Flügel.sf2")
    assert fonts.best_font().name == "Flügel.sf2"


def test_without_fluidsynth_the_piano_plays_and_says_how_to_get_drums(monkeypatch):
    monkeypatch.setattr(fluid, "library", lambda: None)
    monkeypatch.setattr(fonts, "FOLDERS", [])
    synth, notice = open_synth(SoundChoice())
    assert synth.name == "Built-in piano"
    assert "drums" in notice and "install FluidSynth" in notice and "SoundFont" in notice
    with pytest.raises(Refusal, match="install FluidSynth"):
        open_synth(SoundChoice("fluidsynth"))


@pytest.mark.parametrize("name", ["text.sf2", "text.sf3", "missing.sf2"])
def test_a_bad_font_is_refused_by_name_and_quietly(font, tmp_path, capfd, monkeypatch, name):
    monkeypatch.setattr(unpacking, "user_cache_path", lambda *_, **__: tmp_path)
    if name.startswith("text"):
        (tmp_path / name).write_text("not a font at all")
    with pytest.raises(Refusal, match=name):
        open_synth(SoundChoice(font=tmp_path / name))
    assert capfd.readouterr() == ("", "")


def test_drums_programs_and_the_pedal_sound(synth):
    assert peak(sound_of(synth, 0.1, (0, on(38, channel=9)), (0.09, control(120, 0, 9)))) > 0.01
    held = sound_of(synth, 3, (0, ORGAN), (0, control(64, 127)), (0, on(60)), (0.1, off(60)))
    assert level_db(held, 2.5, 3) > level_db(held, 0.3, 0.8) - 6


def test_a_bend_is_two_semitones_at_the_full(synth):
    audio = sound_of(synth, 0.8, (0, FLUTE), (0, b"\xe0\x7f\x7f"), (0, on(69)))
    hz, power = spectra(audio, np.array([0.5]), 0.5)
    assert hz[power[0, hz < 700].argmax()] == pytest.approx(493.9, rel=0.015)


@pytest.mark.parametrize(
    "switch",
    ["f04110421240121501 18f7", "f043104c00007e00f7, b1007f", "b10078"],
    ids=["GS", "XG", "GM2"],
)
def test_a_kit_on_another_channel_is_a_kit(synth, switch):
    setup = [(0, bytes.fromhex(message)) for message in switch.split(",")]
    snare = sound_of(synth, 2, *setup, (0, b"\xc1\x10"), (0, on(38, channel=1)))  # else an organ
    assert level_db(snare, 1.7, 2) < level_db(snare, 0, 0.3) - 40


def test_notes_start_within_one_block_of_their_frame(synth):
    delays = []
    for frame in range(1000, 1480, 53):
        audio = sound_of(synth, 0.1, (frame / RATE, on(37, channel=9)), (0.05, control(120, 0, 9)))
        delays.append(np.argmax(np.abs(audio[:, 0]) > 1e-3) - frame)
    assert np.ptp(delays) <= 64


def test_the_unpacked_copy_of_a_compressed_font_sounds_the_same(font, monkeypatch):
    need(font.suffix == ".sf3", "a compressed SoundFont")
    assert unpacking.quick_to_load(font).suffix == ".sf2"

    def chord():
        synth = fluid.Fluid(font)
        audio = sound_of(synth, 4, (0, ORGAN), (0, on(60)), (0, on(40, channel=1)))
        synth.close()
        return audio

    unpacked = chord()
    monkeypatch.setattr(fluid, "quick_to_load", lambda font: font)
    assert peak(unpacked - chord()) < 1e-3 < 0.01 < peak(unpacked)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from agogic.app.window.stage.canvas import Canvas
from agogic.app.window.stage.scene import Steps
from agogic.app.window.theme import DARK, LIGHT
from agogic.engine.realtime import commands as to
from agogic.score import Score
from agogic.score.notes import Notes
from support.midi import FORMS
from support.tunes import tune
from support.window import drag, from_menu, open_piece, page, saved, settle, tell

edge = st.floats(-30, 60)


@given(edge, edge, edge, edge, st.sampled_from([1.0, 1.5, 2.0]))
def test_a_box_covers_exactly_its_area_within_the_canvas(left, right, top, bottom, scale):
    (left, right), (top, bottom) = sorted((left, right)), sorted((top, bottom))
    canvas = Canvas(40, 20, scale)
    canvas.boxes(left, right, top, bottom, 0xFFFFFFFF)
    area = np.ptp(np.clip([left, right], 0, 40)) * np.ptp(np.clip([top, bottom], 0, 20))
    assert (canvas.pixels >> 24).sum() / 255 / scale**2 == pytest.approx(area, abs=1.0)


def test_steps_are_averaged_across_their_changes():
    steps = Steps(np.array([0.0, 1.0, 3.0]), np.array([2.0, 4.0, 0.0]))
    assert steps.around(np.array([0.25, 1.0, 2.0, 3.0, 9.0]), 0.25).tolist() == [2, 3, 4, 2, 0]


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_loudness_reads_by_lightness_alone_and_text_has_contrast(theme):
    def luminance(colour):
        linear = [((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]]
        return np.dot(linear, (0.2126, 0.7152, 0.0722)) + 0.05

    def contrast(one, other):
        return np.exp(abs(np.log(luminance(one) / luminance(other))))

    assert np.all(np.diff([contrast(stop, theme.stage) for stop in theme.loudness]) > 1)
    for ink in theme.text, theme.dim, theme.alarm:
        assert min(contrast(ink, theme.panel), contrast(ink, theme.stage)) >= 4.5
    assert contrast(theme.on_accent, theme.accent) >= 4.5


def test_a_note_is_drawn_where_it_is_played_in_its_colour(window):
    roll, view = window.stage.roll, window.stage.view
    view.zoom(3)
    picture = roll.grab().toImage()
    note = int(np.argmax((view.scene.end - view.scene.start)[:10]))
    assert (
        picture.pixel(roll.box_of(view.scene, note).center().toPoint())
        == view.colours(view.scene)[note]
    )


def test_the_roll_and_every_lane_follow_k(window):
    strips = (window.stage.roll, *window.stage.lanes)
    before = [strip.grab().toImage() for strip in strips]
    window.deck.k.setValue(0)
    scene = window.stage.view.scene
    assert all(strip.grab().toImage() != old for strip, old in zip(strips, before, strict=True))
    assert np.array_equal(scene.start, scene.backdrop.start)
    assert not scene.rubato.value.any()


def test_click_seeks_and_drag_loops_whole_beats(window, engine):
    ruler = window.stage.ruler
    drag(ruler, (ruler.x_of(7.0), 10))
    assert engine.last(to.Seek).position_q == pytest.approx(7.0, abs=0.05)
    drag(ruler, (ruler.x_of(17.8), 10), (ruler.x_of(12.2), 10))
    assert engine.last(to.SetLoop).span_q == (12.0, 18.0)
    assert engine.last(to.Seek).position_q == 12.0
    assert window.deck.loop.isChecked()
    drag(ruler, (ruler.x_of(3.0), 10))
    assert engine.last(to.SetLoop).span_q is None


def test_the_page_turns_with_the_playhead_and_a_pause_keeps_it(window, desk, qtbot):
    view = window.stage.view
    view.zoom(4)
    tell(desk, playing=True, position_q=30.0)
    qtbot.waitUntil(lambda: view.left < 30.0 < view.left + 0.081 * view.span)
    scene = view.scene
    assert set(window.stage.roll.lit) == set(scene.backdrop.pitch[scene.sounding(30.0)]) != set()
    tell(desk, playing=False)
    assert (view.scene, view.playhead) == (scene, 30.0)


def test_clicking_a_note_says_why_it_sounds_so(window, desk):
    roll, scene = window.stage.roll, window.stage.view.scene
    note = int(np.argmax(scene.velocity[:40]))
    drag(roll, roll.box_of(scene, note).center().toTuple())
    assert (desk.present.selected, desk.preferences.now.panel) == (note, "Note")
    why = page(window, "Note")
    asked = sum(shares.get("velocity", 0) for shares in why.table.values())
    change = scene.velocity[note] - desk.document.plan.score.notes.velocity[note]
    assert asked == pytest.approx(change, abs=2)
    assert "melody" in why.decisions.text()
    QTest.keyClick(roll, Qt.Key_Right)
    assert desk.present.selected == note + 1


def test_a_large_piece_shows_every_pitch_when_it_is_all_in_sight(window, tmp_path):
    pitch = 40 + np.arange(4000) * 7 % 36
    open_piece(
        window, saved(Score(Notes.of(np.arange(4000) / 4, 2.0, pitch)), tmp_path / "big.mid")
    )
    from_menu(window, "View", "Whole Piece")
    roll = window.stage.roll
    picture, rows = roll.grab().toImage(), roll.top_of(np.array([40, 75, 76])) + roll.row / 2
    inked = [
        any(picture.pixelColor(x, int(y)).hsvSaturation() > 40 for x in range(600, 630))
        for y in rows
    ]
    assert inked == [True, True, False]


@pytest.mark.parametrize(
    "name",
    [
        "empty-song",
        "daw-drums",
        "zero-length-notes",
        "meter-changes",
        "recorded-performance",
        "one",
    ],
)
def test_awkward_pieces_can_be_shown_in_every_way(window, desk, tmp_path, name):
    one = saved(tune("C4"), tmp_path / "one.mid")
    open_piece(window, one if name == "one" else FORMS / f"{name}.mid")
    assert desk.document.setup.file.stem == name
    desk.preferences.change(attention=True, drawing=True, piano=True)
    QTest.keyClick(window.stage.roll, Qt.Key_Right)
    for colouring, panel, zoom in ("voice", "Note", 1e9), ("degree", "Listen", 1e-9):
        desk.preferences.change(colouring=colouring, panel=panel, classroom=zoom < 1)
        window.stage.view.zoom(zoom)
        window.grab()
    for item in ("Play", "Loop This"), ("Play", "On a Bar"), ("Edit", "End a"), ("Edit", "Join"):
        from_menu(window, *item)
    page(window, "Parts")
    settle(desk)
    assert desk.notices.top is None or "no notes" in desk.notices.top.text

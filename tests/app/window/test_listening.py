import numpy as np
from PySide6.QtCore import Qt

from agogic.engine.realtime import commands as to
from agogic.score.analysis import PHRASE
from support import arrangements
from support.tunes import tune
from support.window import choose, drag, from_menu, open_piece, page, saved, settle, tell

TUNE = "G4 G4 D5 D5 E5 E5 D5:2 C5:1 C5 B4 B4 A4 A4 G4:2 D5:1 C#5 D5 B4 A4 F#4 G4:2"


def test_a_class_sees_the_degrees_of_a_tune(window, desk, tmp_path):
    open_piece(window, saved(tune(TUNE), tmp_path / "tune.mid"))
    from_menu(window, "View", "Classroom")
    assert window.classroom.isVisible() and window.stage.view.colouring == "degree"

    def lit(system, at_q):
        from_menu(window, "View", "Degree Names", system)
        tell(desk, position_q=at_q)
        return [(degree, note) for degree, note, is_lit in window.classroom.tiles() if is_lit]

    assert lit("Numbers", 2.0) == [("5", "D")]
    assert lit("Numbers", 17.0) == [("♯4", "C♯")]
    assert lit("Movable", 2.0) == [("sol", "D")]
    assert lit("Fixed", 2.0) == [("re", "D")]
    assert window.readout.heard.text().startswith("G major")


def test_a_click_on_the_circle_locks_the_key_and_another_frees_it(window, desk):
    circle = page(window, "Listen").circle
    for lock, name in (18, "F♯ minor"), (None, "A major"):
        drag(circle, circle.box_of(18).center().toTuple())
        settle(desk)
        assert desk.document.setup.corrections.key_lock == lock
        assert page(window, "Listen").key.text().startswith(name)


def test_the_listener_is_chosen_for_the_piece_and_the_keyboard(window, desk, engine):
    before = desk.document.plan.analysis.harmony.key_probabilities
    from_menu(window, "Live", "Play Through")
    choose(page(window, "Listen").listener, "MUSACT")
    settle(desk)
    assert engine.last(to.SetLive).listener == "musact"
    assert not np.allclose(desk.document.plan.analysis.harmony.key_probabilities, before)


def test_each_map_lights_with_the_music(window, desk):
    panel, pictures = page(window, "Listen"), []
    for index in range(1, panel.picture.count()):
        panel.picture.setCurrentIndex(index)
        for at_q in 4.0, 37.0:
            tell(desk, position_q=at_q)
            pictures.append(bytes(page(window, "Listen").map.grab().toImage().constBits()))
    assert len(set(pictures)) == len(pictures) >= 4


def test_keys_and_phrases_are_corrected_and_the_corrections_undone(window, desk):
    def heard():
        plan = desk.document.plan
        phrases = plan.analysis.phrases
        ends_q = plan.score.onsets.at_q[phrases.last_onset[phrases.level == PHRASE]]
        return set(plan.analysis.harmony.key[plan.score.notes.onset_q >= 17]), set(ends_q)

    before = heard()
    tell(desk, position_q=17.2)
    from_menu(window, "Edit", "Key from Here", "E major")
    from_menu(window, "Edit", "End a Phrase")
    assert heard()[0] == {4} and 17.0 in heard()[1] - before[1]
    from_menu(window, "Edit", "Join")
    assert 17.0 not in heard()[1]
    for _ in range(3):
        from_menu(window, "Edit", "Undo")
    assert heard() == before


def test_attention_marks_appear_when_asked_for(window, desk):
    tell(desk, position_q=30.0)
    notes, before = window.stage.view.scene.backdrop, window.stage.roll.grab().toImage()
    from_menu(window, "View", "Attention")
    assert notes.salient.any() and notes.attended.any() and notes.returning.any()
    assert window.stage.view.expected in range(128)
    assert window.stage.roll.grab().toImage() != before


def test_the_missing_voice_comes_with_its_heat_map(window, desk, tmp_path):
    soprano, _, tenor, bass = arrangements.HYMN
    open_piece(window, arrangements.write(tmp_path / "three.mid", (soprano, tenor, bass)))
    from_menu(window, "Edit", "Add the Missing Voice", "Alto")
    assert [part.name for part in desk.document.plan.score.parts][3:] == ["Alto"]
    roll, view = window.stage.roll, window.stage.view
    with_heat, view.heat = roll.grab().toImage(), None
    roll.redraw()
    assert roll.grab().toImage() != with_heat


def test_names_from_a_file_stay_text(window, desk, tmp_path):
    part = arrangements.POP[0]._replace(name="<h1>Lead</h1> & [*]")
    open_piece(window, arrangements.write(tmp_path / "<b>&[*].mid", [part]))
    name = page(window, "Parts").rows[0].name
    assert (name.text(), name.textFormat()) == (part.name, Qt.PlainText)
    assert window.header.title.textFormat() == window.notice.text.textFormat() == Qt.PlainText

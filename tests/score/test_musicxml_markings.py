"""A MusicXML score plays its markings literally."""

import numpy as np
import pytest

from agogic.engine import perform
from agogic.score.events import SUSTAIN
from agogic.score.marks import Mark
from support import musicxml as x
from support.musicxml import direction, dynamic, note, notes, tempo, words

FOUR = notes("C4 D4 E4 F4")
CRESCENDO, DIMINUENDO, STOP = (
    direction(f'<wedge type="{kind}"/>') for kind in ("crescendo", "diminuendo", "stop")
)
CHORD, SLASHED = "<chord/>", '<grace slash="yes"/>'


@pytest.fixture
def read(tmp_path):
    return x.reader(tmp_path)


def articulated(name):
    return f"<articulations><{name}/></articulations>"


def ornament(inner):
    return f"<ornaments>{inner}</ornaments>"


def pedal(kind):
    return direction(f'<pedal type="{kind}"/>')


def test_dynamics_and_accents(read):
    score = read(
        note("C4") + dynamic("pp") + note("D4") + dynamic("sf") + note("E4") + note("F4"),
        dynamic("f") + note("G4", 12, articulated("accent")) + note("A4"),
        dynamic("fp") + note("B4") + note("C5"),
    )
    assert score.notes.velocity.tolist() == [64, 42, 64, 42, 97, 86, 75, 53]
    assert score.marks.dynamic.tolist() == [0, -2, -2, -2, 2, 2, -1, -1]


@pytest.mark.parametrize(
    ("typed", "velocity"),
    [
        ("p dolce", 53),
        ("(pp)", 42),
        ("sempre  forte", 86),
        ("mezzo forte", 75),
        ("ff con fuoco", 97),
        ("Sonata in F", 64),
        ("Piano", 64),
        ("p. 12", 64),
        ("f-Moll", 64),
        ("m.g.", 64),
        ("fuocoso", 64),
    ],
)
def test_a_dynamic_may_be_typed_as_words(read, typed, velocity):
    assert read(words(typed) + FOUR).notes.velocity.tolist() == [velocity] * 4


@pytest.mark.parametrize(
    ("syllables", "word"),
    [
        (("ri -", "- tar -", "dan", "do"), "ritardando"),
        (("poco a poco ritar - - -", "", "dan -", "do"), "ritardando"),
        (("ac - ce - le - ran - do", "", "", ""), "accelerando"),
        (("de-", "cres-", "cen-", "do"), "decrescendo"),
        (("cre", "", "scen", "do"), "crescendo"),
        (("Le-", "be-", "wohl", ""), "dolce"),
        (("en retenant", "", "", ""), "rit."),
    ],
)
def test_a_word_may_be_drawn_out_over_bars(read, syllables, word):
    drawn_out = read(*(words(syllable) + FOUR for syllable in syllables))
    whole = read(words(word) + FOUR, FOUR, FOUR, FOUR)
    assert drawn_out.notes.velocity.tolist() == whole.notes.velocity.tolist()
    assert drawn_out.onset_s == pytest.approx(whole.onset_s)


def test_a_hairpin_leads_to_the_next_mark(read):
    score = read(dynamic("p") + CRESCENDO + FOUR + STOP, dynamic("ff") + note("G4"))
    assert score.notes.velocity.tolist() == [53, 64, 75, 86, 97]
    assert score.marks.hairpin.tolist() == [0, 0.25, 0.5, 0.75, 0]


def test_hairpins_with_no_goal_swell_and_return(read):
    swell = CRESCENDO + notes("C4 D4") + STOP + DIMINUENDO + notes("E4 F4") + STOP
    assert read(swell, swell, FOUR).notes.velocity.tolist() == [64, 70, 75, 70] * 2 + [64] * 4


def test_a_crescendo_may_end_in_a_sudden_piano(read):
    velocity = read(words("cresc.") + FOUR, dynamic("p") + note("G4")).notes.velocity
    assert (np.diff(velocity[:4]) > 0).all()
    assert velocity[4] == 53


def test_articulation_and_slurs_hold_for_the_whole_chord(read):
    score = read(
        note("C4", 12, articulated("staccato")) + note("E4", before=CHORD),
        note("D4", 12, '<slur type="start"/>') + note("E4") + note("F4", 12, '<slur type="stop"/>'),
        note("G4", 12, articulated("detached-legato")),
    )
    assert score.notes.duration_q.tolist() == [0.5, 0.5, 1, 1, 1, 0.75]
    assert score.marks.written_duration_q.tolist() == [1] * 6
    assert score.marks.has(Mark.SLURRED).nonzero()[0].tolist() == [2, 3]
    assert score.marks.has(Mark.SLUR_END).nonzero()[0].tolist() == [4]


@pytest.mark.parametrize(
    ("heading", "per_minute"),
    [
        ("", 120),
        (words("Adagio ma non troppo"), 60),
        (words("Sehr lebhaft"), 138),
        (words("dolce"), 120),
        (words("Allegro") + tempo(100), 100),
        (tempo(100) + note("r", 6) + words("Allegro"), 100),
        (
            direction(
                "<metronome><beat-unit>quarter</beat-unit><beat-unit-dot/>"
                "<per-minute>c. 60</per-minute></metronome>"
            ),
            90,
        ),
    ],
)
def test_the_opening_tempo(read, heading, per_minute):
    assert read(heading + FOUR).duration_s == pytest.approx(60 / per_minute, abs=1e-5)


def test_tempo_words_change_the_tempo_and_bring_it_back(read):
    score = read(
        tempo(60) + words("poco rit.") + FOUR,
        words("a tempo") + note("C4", 48),
        words("Più mosso") + note("C4", 48),
        words("Tempo I") + note("C4", 48),
    )
    assert (np.diff(score.duration_s[:4]) > 0.05).all()
    assert score.marks.tempo_word.tolist() == [0, -0.25, -0.5, -0.75, 0, 0, 0]
    assert score.duration_s[4:] == pytest.approx([4, 4 / 1.15, 4], abs=1e-4)


def test_a_fermata_holds_every_voice_once_all_have_arrived(read):
    upper = note("C5", 24, "<fermata/>") + note("D5")
    lower = note("C3", voice=2) + note("G3", voice=2)
    score = read(upper + "<backup><duration>36</duration></backup>" + lower)
    assert score.onset_s.tolist() == [0, 0, 0.5, 2]


def test_the_pedal_is_changed_after_the_chord_and_lifted_at_the_end(read):
    score = read(note("B3") + pedal("start") + note("C4") + pedal("change") + notes("D4 E4"))
    moves = score.events.is_control(SUSTAIN)
    assert score.events.data2[moves].tolist() == [127, 0, 127, 0]
    assert score.events.at_q[moves] == pytest.approx([1, 2, 2.12, 4], abs=0.001)
    assert score.marks.has(Mark.PEDAL).tolist() == [False, True, True, True]


def test_slashed_grace_notes_come_before_the_beat(read):
    graces = note("E4", 0, before=SLASHED) + note("F4", 0, before=SLASHED)
    score = read(note("C4") + graces + note("G4"))
    assert score.onset_s == pytest.approx([0, 0.36, 0.43, 0.5], abs=0.001)
    assert score.notes.end_q[:-1] == pytest.approx(score.notes.onset_q[1:])
    assert score.marks.written_onset_q.tolist() == [0, 1, 1, 1]


def test_an_appoggiatura_and_an_opening_grace_note_take_the_beat(read):
    leaning = note("A4", 0, before="<grace/>", after="<type>eighth</type>")
    score = read(note("B3", 0, before=SLASHED) + note("C4") + leaning + note("G4", 24))
    assert score.notes.onset_q == pytest.approx([0, 0.14, 1, 1.5], abs=0.001)


@pytest.mark.parametrize(
    ("inner", "pitches"),
    [
        ("<trill-mark/>", [64, 66] * 3 + [64]),
        ("<trill-mark/><accidental-mark>natural</accidental-mark>", [64, 65] * 3 + [64]),
        ("<mordent/>", [64, 62, 64]),
        ("<inverted-mordent/>", [64, 66, 64]),
        ("<turn/>", [66, 64, 62, 64]),
        ('<turn/><accidental-mark placement="below">sharp</accidental-mark>', [66, 64, 63, 64]),
        ("<delayed-turn/>", [64, 66, 64, 62, 64]),
        ("<tremolo>2</tremolo>", [64] * 4),
    ],
)
def test_ornaments_fill_their_note_in_the_key_and_carry_its_id(read, inner, pitches):
    key = x.attributes("<key><fifths>1</fifths></key>")
    score = read(key + note("E4", 12, ornament(inner), id="e"))
    assert score.notes.pitch.tolist() == pitches
    assert set(score.marks.id) == {"e-1"}
    assert score.notes.duration_q.sum() == pytest.approx(1)
    assert score.marks.has(Mark.STROKE).tolist() == [False] + [True] * (len(pitches) - 1)


def test_a_trill_obeys_an_accidental_earlier_in_its_bar_only(read):
    trill = note("A4", 12, ornament("<trill-mark/>"))
    score = read(note("Bb4") + trill, trill)
    assert score.notes.pitch[[2, -2]].tolist() == [70, 71]


def test_two_notes_alternate_in_a_tremolo(read):
    first, second = (ornament(f'<tremolo type="{kind}">1</tremolo>') for kind in ("start", "stop"))
    half = "<type>half</type>"
    score = read(note("C4", 12, first, after=half) + note("G4", 12, second, after=half))
    assert score.notes.pitch.tolist() == [60, 67, 60, 67]
    assert score.notes.onset_q.tolist() == [0, 0.5, 1, 1.5]


@pytest.mark.parametrize(("way", "pitches"), [("up", [60, 64, 67]), ("down", [67, 64, 60])])
def test_an_arpeggio_rolls_and_ends_together(read, way, pitches):
    roll = f'<arpeggiate direction="{way}"/>'
    score = read(
        note("E4", 24, roll) + "".join(note(n, 24, roll, before=CHORD) for n in ("C4", "G4"))
    )
    assert score.notes.pitch.tolist() == pitches
    assert score.onset_s == pytest.approx([0, 0.035, 0.07], abs=0.001)
    assert score.notes.end_q == pytest.approx(2)


def test_k_zero_plays_exactly_this(read):
    score = read(dynamic("p") + CRESCENDO + FOUR, words("rit.") + pedal("start") + FOUR)
    played = perform(score, k=0)
    assert played.velocity.tolist() == score.notes.velocity.tolist()
    assert played.onset_s == pytest.approx(score.onset_s)
    assert played.duration_s == pytest.approx(score.duration_s)
    assert not len(played.added)

"""Which notes a MusicXML score plays, when and on what."""

import pytest

from agogic.score import load
from agogic.score.events import KEY_SIGNATURE, LYRIC
from agogic.score.marks import Mark
from support import musicxml as x
from support.musicxml import CLOSE, OPEN, ending, note, notes, words

BACK = "<backup><duration>48</duration></backup>"
START, STOP = '<tied type="start"/>', '<tied type="stop"/>'
SEGNO, CODA = x.direction("<segno/>"), x.direction("<coda/>")


@pytest.fixture
def read(tmp_path):
    return x.reader(tmp_path)


def sound(**jumps):
    return "<sound " + " ".join(f'{name}="{label}"' for name, label in jumps.items()) + "/>"


@pytest.mark.parametrize(
    ("signs", "order"),
    [
        (["", CLOSE, ""], "ABABC"),
        (["", OPEN + CLOSE, ""], "ABBC"),
        ([CLOSE, CLOSE], "AABB"),
        ([x.barline('<repeat direction="backward" times="3"/>'), ""], "AAAB"),
        ([OPEN, OPEN + CLOSE, CLOSE], "ABBCABBC"),
        (["", OPEN], "AB"),
        (["", ending(1) + ending(1, "stop") + CLOSE, ending(2), ""], "ABACD"),
        (["", ending(1) + ending(1, "stop"), CLOSE, ending(2)], "ABCAD"),
        (["", ending("1, 2") + CLOSE, ending(3)], "ABABAC"),
        (["", ending(1) + CLOSE, ending(2), OPEN, ending(1) + CLOSE, ending(2)], "ABACDEDF"),
        (["", ending(1), ending(2)], "ABC"),
        ([ending(2) + CLOSE], "AA"),
        ([CLOSE + sound(fine="yes"), CLOSE + sound(dacapo="yes")], "AABBA"),
        ([words("Fine"), words("Menuetto D.C. al Fine")], "ABA"),
        ([words("Fine"), ""], "AB"),
        (["", ending(1) + CLOSE, ending(2) + words("Fine"), words("da capo")], "ABACDAC"),
        (["", ending(1) + words("D.C."), ending(2)], "ABAC"),
        (["", SEGNO, words("To Coda"), words("D.S. al Coda"), CODA + OPEN + CLOSE], "ABCDBCEE"),
        ([CODA, words("D.C. al Coda"), CODA], "ABAC"),
        ([sound(segno="a"), sound(segno="b"), sound(dalsegno="a"), ""], "ABCABCD"),
    ],
)
def test_repeats_are_written_out(read, signs, order):
    bars = [note(f"{name}4", 48, id=name) + own for name, own in zip("ABCDEF", signs, strict=False)]
    score = read(*bars)
    assert score.marks.id.tolist() == [
        f"{n}-{order[: i + 1].count(n)}" for i, n in enumerate(order)
    ]
    assert score.notes.onset_q.tolist() == [4 * i for i in range(len(order))]


def test_going_back_brings_back_the_tempo_and_dynamic(read):
    score = read(
        x.tempo(60) + x.dynamic("p") + note("C4", 48),
        SEGNO + note("D4", 48),
        x.tempo(120) + x.dynamic("f") + note("E4", 48) + words("D.S."),
    )
    assert score.duration_s.tolist() == [4, 4, 2, 4, 2]
    assert score.marks.dynamic.tolist() == [-1, -1, 2, -1, 2]


def test_voices_chords_and_rests(read):
    chord = note("E4", 24) + note("G4", 24, before="<chord/>")
    lower = "<forward><duration>12</duration></forward>" + note("C3", 36, voice=2)
    score = read(chord + note("r") + note("A4") + BACK + lower)
    assert score.notes.pitch.tolist() == [64, 67, 48, 69]
    assert score.notes.onset_q.tolist() == [0, 0, 1, 3]
    assert score.notes.duration_q.tolist() == [2, 2, 3, 1]
    assert score.marks.voice.tolist() == [1, 1, 2, 1]


def test_a_tie_reaches_into_either_ending(read):
    score = read(
        note("C4", 48, START, id="held"),
        ending(1) + note("C4", 12, STOP) + note("r", 36) + CLOSE,
        ending(2) + note("C4", 48, STOP),
    )
    assert score.marks.id.tolist() == ["held-1", "held-2"]
    assert score.notes.duration_q.tolist() == [5, 8]


def test_a_key_is_struck_once_in_a_unison_and_released_before_it_is_struck_again(read):
    score = read(notes("C4 D4 C4 r") + BACK + note("C4", 48, voice=2))
    assert score.notes.pitch.tolist() == [60, 62, 60]
    assert score.notes.duration_q.tolist() == [2, 1, 1]


def test_divisions_may_change(read):
    score = read(notes("C4 D4", 24), x.attributes("<divisions>3</divisions>") + notes("E4 F4", 1))
    assert score.notes.onset_q.tolist() == pytest.approx([0, 2, 4, 4 + 1 / 3])


def test_transposing_instruments_sound_at_concert_pitch(read):
    shift = "<transpose><chromatic>-2</chromatic><octave-change>-1</octave-change></transpose>"
    symbol = "<harmony><root><root-step>E</root-step></root><kind>minor-seventh</kind></harmony>"
    score = read(x.attributes("<key><fifths>2</fifths></key>" + shift) + symbol + note("D5"))
    assert score.notes.pitch.tolist() == [60]
    assert (score.marks.chord_root[0], score.marks.chord_quality[0]) == (2, 1)
    assert score.events.payload[score.events.is_meta(KEY_SIGNATURE)].tolist() == [bytes(2)]


def test_bars_stay_bars_through_an_upbeat_and_a_split_bar(read):
    score = read(x.time(3, 4) + note("G4"), notes("C5 D5 E5"), notes("F5 G5") + CLOSE, note("A5"))
    places = score.meters.locate(score.notes.onset_q)
    assert places.in_bar_q[1:].tolist() == [0, 1, 2] * 4
    assert score.marks.has(Mark.SECTION_END).nonzero()[0].tolist() == [5, 11, 12]


def test_parts_get_their_programs_and_drums(tmp_path):
    hit = '<note><unpitched/><duration>12</duration><instrument id="kick"/></note>'
    heads = [
        "<part-name>Solo</part-name><midi-instrument><midi-program>72</midi-program></midi-instrument>",
        "<part-name>Violoncello</part-name>",
        '<midi-instrument id="kick"><midi-unpitched>37</midi-unpitched></midi-instrument>',
        "<part-name>Triangle</part-name>",
    ]
    text = x.document([note("C5")], [note("C3")], [hit], [hit], heads=heads)
    score = load(x.written(tmp_path, text))
    assert [(p.name, p.program, p.is_drum) for p in score.parts[:2]] == [
        ("Solo", 71, False),
        ("Violoncello", 42, False),
    ]
    assert score.notes.pitch[score.is_drum].tolist() == [36, 81]


def test_more_parts_than_channels_keep_their_instruments(tmp_path):
    programs = [41] * 18 + [74, 57]
    heads = [
        f"<midi-instrument><midi-program>{p}</midi-program></midi-instrument>" for p in programs
    ]
    parts = [[note("r", 12 * i) * bool(i) + note("C4")] for i in range(20)]
    score = load(x.written(tmp_path, x.document(*parts, heads=heads)))
    assert (score.program + 1).tolist() == programs
    assert not score.is_drum.any()


def test_cue_notes_are_silent_unless_there_is_nobody_to_cue(read, tmp_path):
    bar = note("C4") + note("D4", before="<cue/>")
    assert read(bar).notes.pitch.tolist() == [60, 62]
    trio = x.document([bar], [note("E4")], [note("G4")])
    assert load(x.written(tmp_path, trio)).notes.pitch.tolist() == [60, 64, 67]


def test_each_time_through_has_its_verse(read):
    verses = "<lyric><text>one</text></lyric><lyric><text>två</text></lyric>"
    events = read(note("C4", 48, after=verses) + CLOSE).events
    assert events.payload[events.is_meta(LYRIC)].tolist() == [b"one ", "två ".encode()]

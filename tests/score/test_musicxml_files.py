"""MusicXML as files: archives, encodings, damage, and what MuseScore writes."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agogic.score import load, save
from agogic.score.errors import Refusal
from agogic.score.limits import MAX_FILE_BYTES
from agogic.score.performance import Performance
from support import musicxml as x
from support.musicxml import note, notes
from support.system import need

TUNE = x.document([notes("C4 D4 E4 F4")])
CONTAINER = '<container><rootfiles><rootfile full-path="in/tune.xml"/></rootfiles></container>'
MARKED = x.document(
    [
        x.time(4, 4) + x.tempo(90) + x.dynamic("p") + x.OPEN + notes("C4 D4 E4 F4"),
        x.ending(1) + note("G4", 48) + x.ending(1, "stop") + x.CLOSE,
        x.ending(2) + note("G4", 48) + x.ending(2, "discontinue"),
    ],
    heads=["<part-name>Piano</part-name>"],
)
EXPORTS = ("export.mxl", "export.mid")
BUSY = x.document(
    [
        x.time(3, 4)
        + x.attributes(
            "<key><fifths>2</fifths></key><transpose><chromatic>2</chromatic></transpose>"
        )
        + x.tempo(90)
        + x.words("rit.")
        + x.direction('<wedge type="crescendo"/><pedal type="start"/>', "<offset>3</offset>")
        + note("B3", 0, before="<grace/>", after="<type>16th</type>")
        + note("C4", 12, "<ornaments><trill-mark/></ornaments><fermata/>", after="<staff>2</staff>")
        + note("E4", 12, '<arpeggiate/><tied type="start"/>', before="<chord/>")
        + note("E4", 24, '<ornaments><tremolo type="start">3</tremolo></ornaments>'),
        x.ending(1) + note("G4", 6) + x.barline('<repeat direction="backward" times="2"/>'),
        x.ending(2) + "<backup><duration>6</duration></backup>" + note("A4", 36) + x.words("D.C."),
    ]
)


def archive(folder, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(folder / "tune.mxl", "w", method, compresslevel=1) as file:
        for name, text in members.items():
            file.writestr(name, text)
    return folder / "tune.mxl"


def test_an_archive_names_its_score(tmp_path):
    members = {"a.xml": "<other/>", "META-INF/container.xml": CONTAINER, "in/tune.xml": TUNE}
    assert load(archive(tmp_path, members)).notes.pitch.tolist() == [60, 62, 64, 65]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_encodings(tmp_path, encoding):
    titled = TUNE.replace("<part-list>", "<movement-title>Étude</movement-title><part-list>")
    path = tmp_path / "tune.xml"
    path.write_text(f'<?xml version="1.0" encoding="{encoding}"?>{titled}', encoding=encoding)
    assert load(path).title == "Étude"


def test_a_timewise_score(tmp_path):
    bars = [(note("C4", 1), note("E4", 1)), (note("D4", 1), note("F4", 1))]
    music = "".join(
        f'<measure><part id="a">{a}</part><part id="b">{b}</part></measure>' for a, b in bars
    )
    score = load(x.written(tmp_path, f"<score-timewise>{music}</score-timewise>"))
    assert score.notes.pitch.tolist() == [60, 64, 62, 65]
    assert score.notes.onset_q.tolist() == [0, 0, 1, 1]


def test_an_archive_that_unpacks_too_far_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"tune\.mxl: unpacks to more than the limit of 64 MB"):
        load(archive(tmp_path, {"tune.xml": TUNE + " " * MAX_FILE_BYTES}))


def test_only_deflate_is_unpacked(tmp_path):
    with pytest.raises(Refusal, match="deflate"):
        load(archive(tmp_path, {"tune.xml": TUNE}, zipfile.ZIP_BZIP2))


def with_entities(declarations):
    titled = TUNE.replace("<part-list>", "<movement-title>&e9;</movement-title><part-list>")
    return f"<!DOCTYPE score-partwise [{declarations}]>{titled}"


def test_a_file_s_own_entity_is_read(tmp_path):
    assert load(x.written(tmp_path, with_entities('<!ENTITY e9 "Air">'))).title == "Air"


def test_entities_that_multiply_are_refused(tmp_path):
    laughs = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    with pytest.raises(Refusal, match="XML"):
        load(x.written(tmp_path, with_entities('<!ENTITY e0 "ha">' + laughs)))


def test_neither_an_outside_entity_nor_a_dtd_is_fetched(tmp_path):
    outside = x.written(tmp_path, "private", "outside.txt").as_uri()
    with pytest.raises(Refusal, match="e9"):
        load(x.written(tmp_path, with_entities(f'<!ENTITY e9 SYSTEM "{outside}">')))
    # As a DTD, that file would be an error.
    assert len(load(x.written(tmp_path, f'<!DOCTYPE a SYSTEM "{outside}">{TUNE}')).notes) == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TUNE[:-30], "not well-formed XML"),
        ("<html><body/></html>", "not a MusicXML score: it holds <html>"),
        ("<score-partwise/>", "no measures"),
        (TUNE.replace("<duration>12", "<duration>1,5"), "line 1: <duration> has '1,5'"),
        (TUNE.replace("<step>C", "<step>H"), "<step> must be a letter from A to G"),
        (TUNE.replace("<octave>4", "<octave>12"), "outside MIDI's range"),
        (TUNE.replace("<divisions>12", "<divisions>0"), "<divisions> above 0"),
        (TUNE.replace("<duration>12", "<duration>9999999"), "limit of 24 hours"),
        (
            x.document([note("C4") + x.OPEN] * 4 + [x.CLOSE.replace("/>", ' times="99"/>')] * 4),
            "its repeats make more than the limit",
        ),
    ],
    ids=range(9),
)
def test_refusals_name_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(Refusal, match=rf"score\.musicxml: .*{cause}"):
        load(x.written(tmp_path, text))


@settings(max_examples=150)
@given(st.data())
def test_any_values_give_playable_notes_or_a_refusal(tmp_path, data):
    pieces = re.split(r'(?<=[>"])(\d+)(?=[<"])', BUSY)
    for _ in range(3):
        place = 2 * data.draw(st.integers(0, len(pieces) // 2 - 1)) + 1
        pieces[place] = data.draw(st.sampled_from(["", "0", "-3", "1", "7", "0.001", "999", "nan"]))
    with suppress(Refusal):
        score = load(x.written(tmp_path, "".join(pieces)))
        assert (score.notes.duration_q > 0).all()
        assert (np.diff(score.notes.onset_q, prepend=0) >= 0).all()
        save(Performance.as_written(score), tmp_path / "out.mid")
        assert load(tmp_path / "out.mid").onset_s == pytest.approx(score.onset_s, abs=0.001)


def test_musescore_s_export_plays_as_musescore_plays_it(tmp_path):
    need(shutil.which("mscore3"), "MuseScore 3")
    source = x.written(tmp_path, MARKED)
    job = tmp_path / "job.json"
    job.write_text(json.dumps([{"in": str(source), "out": [str(tmp_path / n) for n in EXPORTS]}]))
    own_home = {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(["mscore3", "-j", job], env=own_home, check=True, capture_output=True)
    ours, theirs = (load(tmp_path / name) for name in EXPORTS)
    assert ours.notes.pitch.tolist() == [60, 62, 64, 65, 67] * 2 == theirs.notes.pitch.tolist()
    assert ours.onset_s == pytest.approx(theirs.onset_s, abs=0.002)

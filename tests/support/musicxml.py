"""Small MusicXML scores, written in a line or two. A quarter is 12 divisions."""

import re

from agogic.score import load


def note(name, length=12, *marks, before="", after="", id=None, voice=1):
    """`name` is like C4, F#4 or Bb3, or "r" for a rest; `marks` go inside <notations>."""
    what = "<rest/>"
    if name != "r":
        step, accidental, octave = re.fullmatch(r"([A-G])([#b]?)(\d)", name).groups()
        alter = {"#": 1, "b": -1, "": 0}[accidental]
        what = f"<pitch><step>{step}</step><alter>{alter}</alter><octave>{octave}</octave></pitch>"
    duration = f"<duration>{length}</duration>" if length else ""
    named = f' id="{id}"' if id else ""
    return (
        f"<note{named}>{before}{what}{duration}<voice>{voice}</voice>{after}"
        f"<notations>{''.join(marks)}</notations></note>"
    )


def notes(names, length=12):
    return "".join(note(name, length) for name in names.split())


def direction(mark, sound=""):
    return f"<direction><direction-type>{mark}</direction-type>{sound}</direction>"


def words(text):
    return direction(f"<words>{text}</words>")


def dynamic(name):
    return direction(f"<dynamics><{name}/></dynamics>")


def tempo(per_minute):
    return f'<sound tempo="{per_minute}"/>'


def attributes(inner):
    return f"<attributes>{inner}</attributes>"


def time(beats, unit):
    return attributes(f"<time><beats>{beats}</beats><beat-type>{unit}</beat-type></time>")


def barline(inner):
    return f"<barline>{inner}</barline>"


def ending(number, kind="start"):
    return barline(f'<ending number="{number}" type="{kind}"/>')


OPEN, CLOSE = (barline(f'<repeat direction="{way}"/>') for way in ("forward", "backward"))


def document(*parts, heads=None):
    """Each part is a list of measures; `heads` are what their <score-part> elements hold."""
    heads = heads or [""] * len(parts)
    listed = "".join(f'<score-part id="P{i}">{head}</score-part>' for i, head in enumerate(heads))
    music = ""
    for i, (first, *rest) in enumerate(parts):
        measures = (attributes("<divisions>12</divisions>") + first, *rest)
        music += f'<part id="P{i}">{"".join(f"<measure>{m}</measure>" for m in measures)}</part>'
    return f"<score-partwise><part-list>{listed}</part-list>{music}</score-partwise>"


def written(folder, text, name="score.musicxml"):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path


def reader(folder):
    """A function that loads the measures of one part."""
    return lambda *measures: load(written(folder, document(measures)))

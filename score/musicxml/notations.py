"""What is attached to a note: articulations, slurs, ties and ornaments."""

from ..marks import Mark
from .directions import read_dynamics
from .document import Element, number
from .spelling import NOTE_VALUES_Q, Spelling
from .written import Kind, Note, Ornament, Sign

ARTICULATIONS = {
    "staccato": Mark.STACCATO,
    "staccatissimo": Mark.STACCATISSIMO,
    "spiccato": Mark.STACCATISSIMO,
    "tenuto": Mark.TENUTO,
    "detached-legato": Mark.STACCATO | Mark.TENUTO,
    "accent": Mark.ACCENT,
    "strong-accent": Mark.ACCENT | Mark.SFORZANDO,
    "breath-mark": Mark.BREATH,
    "caesura": Mark.BREATH,
}
FIGURES = {"trill-mark", "shake", "mordent", "inverted-mordent", "turn", "inverted-turn"}
FIGURES |= {"delayed-turn", "delayed-inverted-turn", "vertical-turn"}
UNMEASURED_BEAMS, MOST_BEAMS = 4, 8


def read_notations(
    notations: Element, note: Note, signs: list[Sign], spelling: Spelling, natural: int
) -> None:
    """Marks `note`, whose letter has the pitch `natural`. What acts on others goes into `signs`."""
    for mark in notations:
        match mark.tag:
            case "slur" if mark.get("type") != "continue":
                note.slurs += ((mark.get("number", "1"), mark.get("type") == "start"),)
            case "tied":
                read_tie(mark, note)
            case "articulations":
                for articulation in mark:
                    note.flags |= int(ARTICULATIONS.get(articulation.tag, 0))
            case "fermata":
                note.flags |= int(Mark.FERMATA)
                signs.append(Sign(note.at_q, Kind.FERMATA, note.length_q))
            case "arpeggiate":
                note.flags |= int(Mark.ARPEGGIO)
                note.rolls_down = mark.get("direction") == "down"
            case "dynamics":
                signs += (Sign(note.at_q, kind, value) for kind, value in read_dynamics(mark))
            case "ornaments":
                note.ornament = note.ornament or _ornament(mark, spelling, natural)


def read_tie(tie: Element, note: Note) -> None:
    note.tied |= tie.get("type") in ("start", "continue")
    note.ends_tie |= tie.get("type") in ("stop", "continue")


def _ornament(ornaments: Element, spelling: Spelling, natural: int) -> Ornament | None:
    tremolo = ornaments.find("tremolo")
    if tremolo is not None:
        return _tremolo(tremolo)
    name = next((mark.tag for mark in ornaments if mark.tag in FIGURES), None)
    if name is None and ornaments.find("wavy-line[@type='start']") is None:
        return None
    above = below = None
    for accidental in ornaments.iterfind("accidental-mark"):
        is_turn = "turn" in (name or "")
        if name == "mordent" or (is_turn and (above or accidental.get("placement") == "below")):
            below = accidental.text
        else:
            above = accidental.text
    written = natural + spelling.in_bar.get(natural, 0)
    return Ornament(
        name or "trill-mark",
        spelling.neighbour(natural, 1, above) - written,
        spelling.neighbour(natural, -1, below) - written,
    )


def _tremolo(tremolo: Element) -> Ornament:
    """Each beam halves a quarter, or the note's own value if that has beams already."""
    note, kind = next(tremolo.iterancestors("note")), tremolo.get("type", "single")
    value_q = NOTE_VALUES_Q.get(note.findtext("type", "").strip(), 1.0)
    beams = min(max(number(tremolo.text, tremolo, 3), 0), MOST_BEAMS) or UNMEASURED_BEAMS
    dotted = 2 - 0.5 ** len(note.findall("dot"))
    name = f"tremolo-{kind}" if kind in ("start", "stop") else "tremolo"
    return Ornament(name, strokes=round(max(value_q, 1.0) * dotted * 2**beams))

"""What stands above and below the staff: dynamics, tempo, pedal, chord symbols and bar lines."""

import re
from collections.abc import Iterator

from ..analysis import DIMINISHED, MAJOR, MINOR
from ..events import MARKER, SOFT, SOSTENUTO, SUSTAIN, text_event
from .document import Element, child_number, number, one_line
from .dynamics import steps_of_percent
from .spelling import NOTE_VALUES_Q, natural_pitch
from .words import dynamic_meanings, jumps_named, meanings, typed_dynamic
from .written import Bar, Kind, Sign

JUMPS = ("segno", "coda", "dacapo", "dalsegno", "tocoda", "fine")
SOUND_PEDALS = {"damper-pedal": SUSTAIN, "sostenuto-pedal": SOSTENUTO, "soft-pedal": SOFT}
WEDGES = {"crescendo": 1.0, "diminuendo": -1.0, "stop": 0.0}
SECTION_LINES = ("light-light", "light-heavy", "heavy-light", "heavy-heavy")
MOST_TIMES = 100


def read_direction(direction: Element, at_q: float, bar: Bar) -> list[Sign]:
    found: list[tuple[Kind, float]] = []
    markers = []
    for mark in direction.iterfind("direction-type/*"):
        match mark.tag:
            case "dynamics":
                found += read_dynamics(mark)
            case "wedge" if mark.get("type") in WEDGES:
                found.append((Kind.HAIRPIN, WEDGES[mark.get("type", "")]))
            case "pedal":
                found += ((Kind.PEDAL, value) for value in _pedal(mark))
            case "metronome":
                found += _metronome(mark)
            case "rehearsal":
                markers.append(Sign(at_q, Kind.MARKER, 0, text_event(MARKER, one_line(mark.text))))
            case "segno" | "coda":
                bar.jumps.setdefault(mark.tag, "")
    if words := words_of(direction):
        found = [*typed_dynamic(words), *found, *meanings(words)]
        for name in jumps_named(words):
            bar.jumps.setdefault(name, "")
    sound = direction.find("sound")
    if sound is not None:
        # A printed dynamic or pedal means the same in every file, whichever program wrote it.
        printed = {kind for kind, _ in found} - {Kind.TEMPO}
        printed |= {Kind.DYNAMIC} if Kind.SFORZANDO in printed else set()
        found += (meaning for meaning in read_sound(sound, bar) if meaning[0] not in printed)
    return [Sign(at_q, kind, value) for kind, value in found] + markers


def words_of(direction: Element) -> str:
    return " ".join(words.text or "" for words in direction.iterfind("direction-type/words"))


def read_dynamics(dynamics: Element) -> list[tuple[Kind, float]]:
    text = " ".join(m.text or "" if m.tag == "other-dynamics" else str(m.tag) for m in dynamics)
    return [*dynamic_meanings(text), *meanings(text)]


def read_sound(sound: Element, bar: Bar) -> Iterator[tuple[Kind, float]]:
    """Playback instructions. Those that jump go into `bar`."""
    bar.jumps.update({name: label for name in JUMPS if (label := sound.get(name, "no")) != "no"})
    if (tempo := number(sound.get("tempo"), sound)) > 0:
        yield Kind.TEMPO, tempo
    if (percent := number(sound.get("dynamics"), sound)) > 0:
        yield Kind.DYNAMIC, steps_of_percent(percent)
    for name, controller in SOUND_PEDALS.items():
        if depth := sound.get(name):
            yield Kind.PEDAL, -controller if depth in ("no", "0") else controller


def _pedal(pedal: Element) -> tuple[int, ...]:
    match pedal.get("type"):
        case "start" | "resume":
            return (SUSTAIN,)
        case "sostenuto":
            return (SOSTENUTO,)
        case "change":
            return -SUSTAIN, SUSTAIN
        case "stop":
            return -SUSTAIN, -SOSTENUTO
    return ()


def _metronome(mark: Element) -> Iterator[tuple[Kind, float]]:
    beat_q = NOTE_VALUES_Q.get(mark.findtext("beat-unit", "").strip())
    figure = re.search(r"[1-9]\d{0,3}(\.\d+)?", mark.findtext("per-minute", ""))  # as in "c. 60-66"
    if beat_q and figure:
        yield (
            Kind.TEMPO,
            float(figure[0]) * beat_q * (2 - 0.5 ** len(mark.findall("beat-unit-dot"))),
        )


def read_chord_symbol(harmony: Element, at_q: float, transposition: int) -> Sign:
    step, kind = harmony.find("root/root-step"), harmony.findtext("kind", "").strip()
    if step is None or kind == "none":
        return Sign(at_q, Kind.CHORD, -1)
    root = natural_pitch(step) + round(child_number(harmony, "root/root-alter")) + transposition
    is_minor = kind.startswith("minor") or kind == "major-minor"
    quality = DIMINISHED if "diminished" in kind else MINOR if is_minor else MAJOR
    return Sign(at_q, Kind.CHORD, 12 * quality + root % 12)


def read_bar_line(line: Element, bar: Bar) -> None:
    repeat, ending = line.find("repeat"), line.find("ending")
    if repeat is not None and repeat.get("direction") == "forward":
        bar.starts_repeat = True
    elif repeat is not None:
        bar.times = min(max(round(number(repeat.get("times"), repeat, 2)), 1), MOST_TIMES)
    if ending is not None and ending.get("type") == "start":
        numbers = re.findall(r"[1-9]\d?", ending.get("number", "").strip() or ending.text or "")
        bar.ending = frozenset(map(int, numbers))
    elif ending is not None:
        bar.closes_ending = True
    if line.get("location", "right") == "right":
        bar.closes_section |= line.findtext("bar-style", "").strip() in SECTION_LINES
    for name in ("segno", "coda"):
        if line.get(name) or line.find(name) is not None:
            bar.jumps.setdefault(name, line.get(name, ""))

"""The hybrid of the 1992 paper: the rules describe each note, and the nets that read K play it."""

from ..models.padova import TAUGHT_K, deviation
from ..rules.apply import apply_rule
from ..rules.codify import codify
from ..rules.line import Change, Line
from ..rules.reading import Reading
from ..rules.rule import Scope, line_rule
from ..score.analysis import Analysis
from ..score.deviations import Deviations
from ..score.score import Score


@line_rule(Scope.BOTH, future="3 events", source="Bresin, De Poli & Vidolin 1992")
def padova_nets(line: Line, k: float) -> Change:
    cues = codify(line)
    return Change(
        ioi_ms=deviation("time", cues, k) * line.written_ms * line.is_note,
        level_db=deviation("loudness", cues, k) * line.is_note,
    )


def play_padova(score: Score, analysis: Analysis) -> dict[float, Deviations]:
    """The mix interpolates between these, so that moving K reruns no net."""
    reading = Reading(score, analysis)
    return {k: apply_rule(padova_nets, reading, k) for k in TAUGHT_K}

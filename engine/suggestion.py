"""A style that may suit a piece, from how attention behaves while hearing it."""

from typing import NamedTuple

from ..models.attention.kinds import KINDS, judge_kind
from ..score.analysis import Analysis
from ..score.score import Score

SURE = 0.6  # the share of the votes that one kind must win
FEWEST_NOTES = 24


class Suggestion(NamedTuple):
    style: str
    reason: str


SUGGESTIONS = {
    "song": Suggestion("pianist", "This is most like a song."),
    "chorale": Suggestion("baroque", "This is most like a chorale."),
    "baroque": Suggestion("baroque", "This is most like baroque music."),
    "classical": Suggestion("pianist", "This is most like classical music."),
    "romantic": Suggestion("romantic", "This is most like romantic music."),
}


def suggest_style(score: Score, analysis: Analysis) -> Suggestion | None:
    """None when unsure, and for what is unlike all five kinds: drums, or playing in free time."""
    if len(score.notes) < FEWEST_NOTES or score.is_drum.any() or not analysis.on_grid:
        return None
    votes = judge_kind(score)
    return SUGGESTIONS[KINDS[votes.argmax()]] if votes.max() >= SURE else None

"""The user's corrections of keys and phrases, as edits that can be undone."""

from dataclasses import replace
from typing import Any

import numpy as np

from ....score.analysis import PHRASE
from ....score.arrays import last_at_or_before
from ....score.corrections import Corrections
from .document import Document

HAND_BACK = -1


def lock_key(document: Document, key: int | None) -> None:
    _correct(document, "Lock Key", key_lock=key)


def set_key_from(document: Document, at_q: float, key: int) -> None:
    """Up to the next corrected key. A lock would overrule it, so the lock is lifted."""
    changes = dict(document.setup.corrections.key_changes) | {_onset_q(document, at_q): key}
    _correct(document, "Correct Key", key_changes=tuple(sorted(changes.items())), key_lock=None)


def end_phrase(document: Document, at_q: float) -> None:
    """With the note that is sounding there."""
    corrections, onset_q = document.setup.corrections, _onset_q(document, at_q)
    _correct(
        document,
        "End Phrase",
        phrase_ends_added=tuple(sorted({*corrections.phrase_ends_added, (onset_q, PHRASE)})),
        phrase_ends_removed=tuple(q for q in corrections.phrase_ends_removed if q != onset_q),
    )


def remove_phrase_end(document: Document, at_q: float) -> None:
    """The nearest one, other than the end of the piece."""
    if (plan := document.plan) is None:
        return
    onsets_q, corrections = plan.score.onsets.at_q, document.setup.corrections
    last = np.setdiff1d(plan.analysis.phrases.last_onset, len(onsets_q) - 1)
    if len(last):
        away_q = np.abs((onsets_q[last] + onsets_q[last + 1]) / 2 - at_q)
        onset_q = float(onsets_q[last[away_q.argmin()]])
        _correct(
            document,
            "Join Phrases",
            phrase_ends_added=tuple(e for e in corrections.phrase_ends_added if e[0] != onset_q),
            phrase_ends_removed=tuple(sorted({*corrections.phrase_ends_removed, onset_q})),
        )


def clear_corrections(document: Document) -> None:
    document.edit("Clear Corrections", corrections=Corrections())


def _onset_q(document: Document, at_q: float) -> float:
    onsets_q = document.plan.score.onsets.at_q if document.plan else np.zeros(0)
    return float(onsets_q[last_at_or_before(onsets_q, at_q)]) if len(onsets_q) else 0.0


def _correct(document: Document, name: str, **changes: Any) -> None:
    document.edit(name, corrections=replace(document.setup.corrections, **changes))

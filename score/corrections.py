"""The user's word on keys and phrases, which overrules the listeners."""

import math
from dataclasses import dataclass

from .analysis import MOTIF, SECTION
from .errors import Refusal


@dataclass(frozen=True)
class Corrections:
    """Positions are in quarters. Keys are 0-11 major and 12-23 minor, from C."""

    key_lock: int | None = None  # one key throughout, whatever `key_changes` says
    # (position, key): it holds until the next entry. A key of -1 hands back to the listener.
    key_changes: tuple[tuple[float, int], ...] = ()
    # (position, level): a phrase of this level ends with the onset nearest to the position.
    phrase_ends_added: tuple[tuple[float, int], ...] = ()
    # No phrase of any level ends with the onsets nearest to these, unless one is added there.
    phrase_ends_removed: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if self.key_lock not in (None, *range(24)):
            raise Refusal(f"a locked key must be from 0 to 23, not {self.key_lock}")
        if any(key not in range(-1, 24) for _, key in self.key_changes):
            raise Refusal("a corrected key must be from 0 to 23, or -1 for the listener's own")
        if any(level not in range(SECTION, MOTIF + 1) for _, level in self.phrase_ends_added):
            raise Refusal(f"a phrase's level must be from {SECTION} to {MOTIF}")
        marked_q = [at_q for at_q, _ in (*self.key_changes, *self.phrase_ends_added)]
        if not all(map(math.isfinite, (*marked_q, *self.phrase_ends_removed))):
            raise Refusal("a correction's position must be a finite number of quarters")

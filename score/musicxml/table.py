"""The notes of all parts in one table, as `Notes` and `Marks`."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Ints, last_at_or_before
from ..marks import Mark, Marks
from ..notes import Notes
from .bars import PlayedBar
from .pace import Pace
from .playing import Columns
from .spans import progress
from .written import TICK_Q, TICKS_PER_QUARTER, Kind, Sign


def gather(
    parts: Sequence[Columns], signs: Sequence[Sign], bars: Sequence[PlayedBar], pace: Pace
) -> tuple[Notes, Marks]:
    table = _one_strike_a_key({name: np.concatenate([p[name] for p in parts]) for name in parts[0]})
    columns = (table[name] for name in ("pitch", "velocity", "channel", "track"))
    notes = Notes.of(table["onset_q"], table["end_q"] - table["onset_q"], *columns)
    return notes, _marks(table, signs, bars, pace)


def _one_strike_a_key(table: Columns) -> Columns:
    """On ticks, in the order of `Notes`. Voices in unison share the longest note, and a key is
    released before it is struck again."""
    onset, end = (np.rint(table[name] * TICKS_PER_QUARTER) for name in ("onset_q", "end_q"))
    key = table["channel"] * 128 + table["pitch"]
    order: Ints = np.lexsort((-end, onset, key))
    is_new = (np.diff(key[order], prepend=-1) != 0) | (np.diff(onset[order], prepend=-1) != 0)
    order = order[is_new]
    again = np.flatnonzero(np.diff(key[order]) == 0)
    end[order[again]] = np.minimum(end[order[again]], onset[order[again + 1]])
    end = np.maximum(end, onset + 1)
    table = table | {"onset_q": onset / TICKS_PER_QUARTER, "end_q": end / TICKS_PER_QUARTER}
    order = order[np.lexsort((table["pitch"][order], onset[order]))]
    return {name: column[order] for name, column in table.items()}


def _marks(table: Columns, signs: Sequence[Sign], bars: Sequence[PlayedBar], pace: Pace) -> Marks:
    at_q, flags = table["at_q"], table["flags"]
    is_main = flags & int(Mark.GRACE | Mark.STROKE) == 0
    onsets_q = np.r_[-1.0, np.unique(at_q[is_main])]
    lines_q = np.array([bar.at_q + bar.length_q - TICK_Q for bar in bars if bar.closes_section])
    flags[is_main & np.isin(at_q, onsets_q[last_at_or_before(onsets_q, lines_q)])] |= int(
        Mark.SECTION_END
    )
    symbols = np.array([(-1, -1), *((s.at_q, s.value) for s in signs if s.kind is Kind.CHORD)])
    chord = symbols[last_at_or_before(symbols[:, 0], at_q), 1].astype(np.int64)
    return Marks(
        id=table["id"],
        flags=flags,
        written_onset_q=at_q,
        written_duration_q=table["length_q"],
        dynamic=table["dynamic"],
        hairpin=table["hairpin"],
        tempo_word=progress(pace.ramps, at_q),
        staff=table["staff"],
        voice=table["voice"],
        chord_root=np.where(chord < 0, -1, chord % 12),
        chord_quality=np.maximum(chord, 0) // 12,
    )

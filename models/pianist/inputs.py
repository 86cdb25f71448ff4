"""Everything that the net reads, as two tables and the links between their rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ...score.analysis import Analysis
from ...score.arrays import Floats, Ints
from ...score.deviations import Deviations
from ...score.score import Score
from .columns import Columns
from .hands import describe_hands
from .hearing import describe_analysis, describe_rules
from .lines import Lines, find_lines
from .markings import describe_markings
from .outline import Outline
from .texture import describe_texture

LIMIT = 6.0  # keeps a 24-hour note within what the net has seen


class Description(NamedTuple):
    """Columns named "source: name". A source that has nothing to say leaves its columns out."""

    notes: Columns
    onsets: Columns
    lines: Lines


def describe(
    whole: Score, outline: Outline, analysis: Analysis, rule_outputs: Mapping[str, Deviations]
) -> Description:
    lines = find_lines(outline)
    sources = {
        "texture": _compact(describe_texture(outline, lines)),
        "hands": _compact(describe_hands(outline)),
        "markings": _compact(describe_markings(whole, outline, lines)),
        "analysis": _compact(describe_analysis(whole, outline, analysis)),
        "rules": _compact(describe_rules(whole, outline, rule_outputs)),
    }
    notes, onsets = (
        {f"{source}: {name}": c for source, both in sources.items() for name, c in both[i].items()}
        for i in range(2)
    )
    return Description(notes, onsets, lines)


def _compact(both: tuple[Columns, Columns]) -> tuple[Columns, Columns]:
    """In the precision of training, and in place, as these are most of a large piece's memory."""
    for columns in both:
        for name, column in columns.items():
            if isinstance(column, np.ndarray) and column.dtype.kind == "f":
                columns[name] = column.astype(np.float16)
    return both


def column_names(columns: Columns) -> list[str]:
    """A name for each column of the table; one that stands for several columns is repeated."""
    widths = {name: np.shape(c)[1] if np.ndim(c) == 2 else 1 for name, c in columns.items()}
    return [name for name, width in widths.items() for _ in range(width)]


def tabulate(columns: Columns, names: list[str], rows: int) -> Floats:
    """The named columns side by side, with zeros for those that are missing."""
    table = np.zeros((len(names), rows), np.float32)
    for name in columns.keys() & names:
        first = names.index(name)
        table[first : first + names.count(name)] = np.transpose(columns[name])
    return np.clip(table, -LIMIT, LIMIT, out=table).T


@dataclass(frozen=True, eq=False)
class Inputs:
    notes: Floats  # [note, column]
    onset: Ints
    release: Ints  # the onset at which the note has ended, or the last
    before: Ints
    after: Ints
    onsets: Floats  # [onset, column]
    first_note: Ints
    top: Ints
    bottom: Ints

    @classmethod
    def of(
        cls, outline: Outline, described: Description, note_names: list[str], onset_names: list[str]
    ) -> Self:
        onsets = outline.score.onsets
        return cls(
            tabulate(described.notes, note_names, len(outline.rows)),
            onsets.of_note,
            np.minimum(outline.release, len(onsets) - 1),
            *described.lines,
            tabulate(described.onsets, onset_names, len(onsets)),
            onsets.first_note,
            outline.top,
            outline.bottom,
        )

    def note_rows(self, onsets: slice) -> slice:
        first, last = np.searchsorted(self.onset, (onsets.start, onsets.stop))
        return slice(int(first), int(last))

    def passage(self, onsets: slice) -> "Inputs":
        """Some consecutive onsets, with the links that lead out of them cut."""
        notes = self.note_rows(onsets)
        own = np.arange(notes.stop - notes.start)
        before, after = self.before[notes] - notes.start, self.after[notes] - notes.start
        return Inputs(
            self.notes[notes],
            self.onset[notes] - onsets.start,
            np.minimum(self.release[notes], onsets.stop - 1) - onsets.start,
            np.where(before >= 0, before, own),
            np.where(after < len(own), after, own),
            self.onsets[onsets],
            self.first_note[onsets] - notes.start,
            self.top[onsets] - notes.start,
            self.bottom[onsets] - notes.start,
        )


@dataclass(frozen=True, eq=False)
class InputsByPassage(Inputs):
    """Its own tables have no columns: each passage's are made when it is read, to save memory."""

    described: Description
    note_names: list[str]
    onset_names: list[str]

    @classmethod
    def of(
        cls, outline: Outline, described: Description, note_names: list[str], onset_names: list[str]
    ) -> Self:
        links = vars(Inputs.of(outline, described, [], []))
        return cls(**links, described=described, note_names=note_names, onset_names=onset_names)

    def passage(self, onsets: slice) -> Inputs:
        return replace(
            super().passage(onsets),
            notes=_some_rows(self.described.notes, self.note_names, self.note_rows(onsets)),
            onsets=_some_rows(self.described.onsets, self.onset_names, onsets),
        )


def _some_rows(columns: Columns, names: list[str], rows: slice) -> Floats:
    cut = {name: c[rows] if isinstance(c, np.ndarray) else c for name, c in columns.items()}
    return tabulate(cut, names, rows.stop - rows.start)

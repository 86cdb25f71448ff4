"""Why this note? What each rule and net did to it, and which decisions applied."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel

from ....engine.explain import shares_of_notes
from ....engine.plan import Plan
from ....models.listening.names import degree_name, key_name, note_name
from ....score.performance import Performance
from ..model.desk import Desk
from ..steerable import spoken
from ..widgets.layout import Lines, caption, heading, label
from .panel import Panel

COLUMNS = {
    "velocity": "Velocity\n",
    "onset_ms": "Start\nms",
    "length_ms": "Held\nms",
    "ioi_ms": "To next\nms",
    "cents": "Tune\ncents",
}
ALIKE = {"onset_ms": 3.0, "ioi_ms": 3.0, "length_ms": 20.0}  # to a step of velocity, for sorting
LEAST_SHOWN = 0.5  # anything smaller would be printed as 0
Table = dict[str, dict[str, float]]


class NotePanel(Panel):
    about = "Why this note? Click one to see what each rule and net did to it"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.name, self.where = label("", 1.7, bold=True), caption()
        self.outcome, self.decisions = label(), Lines("None applies to this note.")
        self._headings = heading("Decisions"), heading("What each rule and net asked for")
        self._grid = QGridLayout()
        self._grid.setColumnStretch(0, 1)
        self._cells: dict[tuple[int, int], QLabel] = {}
        self.table: Table = {}
        self.fill(
            heading("Why this note?"),
            self.name,
            self.where,
            self.outcome,
            self._headings[0],
            self.decisions,
            self._headings[1],
            self._grid,
        )
        self.watch(desk.present.picked, desk.document.mixed, desk.preferences.changed)

    def refresh(self) -> None:
        document, note = self.desk.document, self.desk.present.selected
        plan, performance = document.plan, document.performance
        for widget in (self.name, self.outcome, self.decisions, *self._headings):
            widget.setVisible(note is not None)
        if plan is None or performance is None or note is None:
            self.where.setText(
                "Click a note on the stage. The arrow keys then move from note to note."
            )
            self._show_table({})
            return
        self._describe(plan, note)
        self.outcome.setText(_outcome(performance, note))
        nets = {share.name for share in plan.shares if share.is_net}
        shares = shares_of_notes(plan, document.controls, np.array([note]))
        self._show_table(
            {
                spoken(source) + " net" * (source in nets): asked
                for source, units in shares.items()
                if (asked := {u: float(v[0]) for u, v in units.items() if abs(v[0]) > LEAST_SHOWN})
            }
        )
        self.decisions.show_lines([each.effect for each in plan.decisions if each.notes[note]])

    def _describe(self, plan: Plan, note: int) -> None:
        score, voices = plan.score, plan.analysis.voices
        pitch, key = int(score.notes.pitch[note]), int(plan.analysis.harmony.key[note])
        place = score.meters.locate(score.notes.onset_q[[note]])
        beat = round(1 + float(place.in_bar_q[0] / place.beat_q[0]), 2)
        facts = [f"Bar {place.bar[0] + 1}, beat {beat:g}"]
        if score.is_drum[note]:
            self.name.setText(f"Drum {pitch}")
        else:
            self.name.setText(note_name(pitch, key, octave=True))
            degree = degree_name(pitch, key, self.desk.preferences.now.degree_system)
            role = (
                "melody"
                if voices.is_melody[note]
                else "bass"
                if voices.is_bass[note]
                else "inner voice"
            )
            facts += [f"{degree} in {key_name(key)}", role]
        self.where.setText("  ·  ".join(facts))

    def _show_table(self, table: Table) -> None:
        self.table = table = dict(sorted(table.items(), key=lambda entry: -_size(entry[1])))
        units = [unit for unit in COLUMNS if any(unit in asked for asked in table.values())]
        lines = [["", *(COLUMNS[unit] for unit in units)]] * bool(table) + [
            [
                source,
                *(
                    f"{asked[unit]:+.0f}".replace("-", "−") if unit in asked else ""
                    for unit in units
                ),
            ]
            for source, asked in table.items()
        ]
        texts = {(i, j): text for i, line in enumerate(lines) for j, text in enumerate(line)}
        for i, j in texts.keys() - self._cells.keys():
            cell = self._cells[i, j] = label(scale=0.95) if i else label(scale=0.88, role="dim")
            cell.setAlignment(Qt.AlignmentFlag.AlignRight if j else Qt.AlignmentFlag.AlignLeft)
            cell.setWordWrap(j == 0)
            self._grid.addWidget(cell, i, j)
        for place, cell in self._cells.items():
            cell.setText(texts.get(place, ""))
            cell.setVisible(place in texts)


def _size(asked: dict[str, float]) -> float:
    return sum(abs(amount) / ALIKE.get(unit, 1.0) for unit, amount in asked.items())


def _outcome(performance: Performance, note: int) -> str:
    score = performance.score
    late_ms = 1000 * float(
        performance.onset_s[note] - performance.tempo.seconds(score.notes.onset_q[note])
    )
    timing = f"{abs(late_ms):.0f} ms {'after' if late_ms > 0 else 'before'} its beat"
    held_ms, written_ms = 1000 * performance.duration_s[note], 1000 * score.duration_s[note]
    return (
        f"Velocity {performance.velocity[note]}, written {score.notes.velocity[note]}\n"
        f"Held {held_ms:.0f} ms, written {written_ms:.0f}\n"
        f"Struck {timing if abs(late_ms) > LEAST_SHOWN else 'on its beat'}"
    )

"""The paper's way of learning a player: small nets that play the timing line, note by note."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from ..models.personal.measuring import Curve
from ..models.personal.paper_nets import PaperNet, inputs_of
from ..models.personal.quantities import Page
from ..rules.codify import codify
from ..rules.reading import Reading
from ..score.analysis import SUBPHRASE
from ..score.arrays import Bools, Floats, Ints, last_at_or_before
from ..score.deviations import VELOCITY_PER_DB, Deviations
from ..score.errors import Refusal

FEWEST_EVENTS = 8  # for a net of its own


class PaperReading:
    """A page as the paper's nets read it. Arrays have a row for each event of the timing line."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.line = Reading(page.whole, page.analysis).pitched_timing

    @cached_property
    def inputs(self) -> Floats:
        line = self.line
        after_slur = line.previous_is(line.slurred)
        starts = line.starts(SUBPHRASE) | (line.slurred & ~after_slur)
        ends = (line.ends(SUBPHRASE) > 0) | (after_slur & ~line.slurred)
        return inputs_of(codify(line), np.where(ends, 1.0, -1.0 * starts))

    @cached_property
    def is_repeat(self) -> Bools:
        onset = last_at_or_before(self.page.score.onsets.at_q, self.line.onset_q + 1e-6)
        return np.greater(self.page["times_heard"][self.page.outline.top[onset]], 0)

    def event_at(self, position_q: Floats) -> Ints:
        return last_at_or_before(self.line.onset_q, position_q + 1e-6)

    def played(self, curves: Mapping[str, Curve]) -> Floats:
        """[event, 2]: the log of its duration over the written, and the velocity added."""
        page, score = self.page, self.page.score
        dynamics, rubato, timing = (curves[name] for name in ("dynamics", "rubato", "timing"))
        stretch = np.zeros(len(score.onsets))
        stretch[page.onset[timing.notes]] = timing.values
        onsets = np.unique(page.onset[dynamics.notes])[:-1]
        stretch[onsets] += rubato.values[last_at_or_before(page.onset[rubato.notes], onsets)]
        added = dynamics.values - score.notes.velocity[dynamics.notes]
        played: Floats = np.c_[
            self._means(score.onsets.at_q[onsets], stretch[onsets], page.outline.gap_s[onsets]),
            self._means(score.notes.onset_q[dynamics.notes], added - added.mean(), 1 + 0 * added),
        ]
        return played

    def _means(self, position_q: Floats, values: Floats, weights: Floats) -> Floats:
        event = self.event_at(position_q)
        totals, weight = (
            np.bincount(event, w, len(self.line)) for w in (values * weights, weights)
        )
        return totals / np.where(weight > 0, weight, np.nan)


def learn_nets(
    takes: Sequence[tuple[Page, Mapping[str, Curve]]], ecological: bool, per_repeat: bool
) -> list[PaperNet]:
    """One net; or with `per_repeat`, one for new music and one for music that has been heard."""
    readings = {page: PaperReading(page) for page, _ in takes}
    columns = []
    for page, curves in takes:
        reading = readings[page]
        played = reading.played(curves)
        known = np.isfinite(played).any(axis=1)
        columns.append((reading.inputs[known], played[known], reading.is_repeat[known]))
    inputs, played, is_repeat = (np.concatenate(column) for column in zip(*columns, strict=True))
    if not per_repeat:
        return [PaperNet.learn(inputs, played, ecological)]
    if min(is_repeat.sum(), (~is_repeat).sum()) < FEWEST_EVENTS:
        raise Refusal("a net for each time through needs a take that plays a passage twice")
    return [PaperNet.learn(inputs[own], played[own], ecological) for own in (~is_repeat, is_repeat)]


def play_nets(nets: Sequence[PaperNet], page: Page) -> Deviations:
    reading, onsets = PaperReading(page), page.whole.onsets
    outputs = [net.play(reading.inputs) for net in nets]
    played = np.where(reading.is_repeat[:, None], outputs[-1], outputs[0])
    duration, velocity = played[reading.event_at(onsets.at_q)].T
    return Deviations(
        stretch=np.expm1(duration), level_db=velocity[onsets.of_note] / VELOCITY_PER_DB
    )

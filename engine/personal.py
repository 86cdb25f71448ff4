"""Playing in a learned style."""

from dataclasses import replace

import numpy as np

from ..models.personal.corrections import Personal
from ..models.personal.measuring import Playing, measure
from ..models.personal.quantities import Page
from ..score.arrays import Floats, Ints
from ..score.deviations import Deviations
from ..score.performance import Performance
from .controls import Controls
from .imitation import play_nets
from .learned import read_learned
from .mixer import mix
from .plan import Plan
from .weighting import Weighting


def play_learned(plan: Plan) -> Deviations:
    """What the `[learned]` table of a plan's style adds to the shares that the plan has."""
    model = read_learned(plan.style.learned)
    page = Page(plan.score, plan.analysis)
    if not len(page.rows):
        return Deviations()
    return (
        _corrections(model, plan, page) if isinstance(model, Personal) else play_nets(model, page)
    )


def playing_of(page: Page, performance: Performance, notes: Ints) -> Playing:
    rows = page.rows[notes]
    return Playing(
        notes, performance.onset_s[rows], performance.duration_s[rows], performance.velocity[rows]
    )


def _corrections(personal: Personal, plan: Plan, page: Page) -> Deviations:
    plain = replace(plan, style=replace(plan.style, tempo=1.0, level_db=0.0))
    ours = playing_of(page, mix(plain, Controls()), np.arange(len(page.rows)))
    wanted = personal.play(page, measure(page, ours))
    assert wanted.stretch is not None
    own = np.maximum(1 + Weighting(plain, Controls()).total("stretch"), 0.2)
    return replace(wanted, stretch=_in_the_same_time(plan, own, own * (1 + wanted.stretch)) - own)


def _in_the_same_time(plan: Plan, before: Floats, after: Floats) -> Floats:
    score = plan.score
    gap_s = np.diff(score.onsets.at_s, append=score.tempo.seconds(score.end_q)) + 1e-6
    return after * (before @ gap_s) / (after @ gap_s)

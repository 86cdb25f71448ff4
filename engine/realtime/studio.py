"""Keeps the core supplied with mixes and a live performer, made on other threads."""

from __future__ import annotations

import gc
import math
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ..controls import Controls, check_range
from ..live.conductor import as_conducted
from ..live.questions import Echoed
from ..mixer import mix
from ..plan import Plan
from .commands import MAX_DELAY_S, Load, SetLive
from .core import Core
from .lane import Lane
from .schedule import Piece, Schedule

if TYPE_CHECKING:
    from ..live.fourth_voice import Follower
    from ..live.performer import Performer

MIX_S, MOST_WAIT_S = 0.006, 0.04


class Studio:
    def __init__(self, core: Core, new_lane: Callable[[], Lane]) -> None:
        self._core = core
        self._mixing, self._listening, self._weighing = new_lane(), new_lane(), new_lane()
        self._load: Load | None = None
        self._piece: Piece | None = None
        self._live: SetLive | None = None
        self._controls, self._conducted = core.controls, False
        self._behind_s = math.inf  # since when the controls have awaited a mix
        self.mixes = 0  # handed to the core so far

    @property
    def mixing(self) -> bool:
        return self._mixing.busy or self._is_behind()

    @property
    def busy(self) -> bool:
        return self.mixing or self._listening.busy or self._weighing.busy

    def load(self, load: Load) -> None:
        same_notes = self._load and len(self._load.plan.score.notes) == len(load.plan.score.notes)
        if not (load.keep_place and same_notes):
            self._core.unload(time.perf_counter())
        self._load, self._piece, self._core.controls = load, None, load.controls
        self._remix()

    def set_live(self, live: SetLive) -> None:
        check_range("the delay", live.delay_s, (0.0, MAX_DELAY_S))
        job = partial(_make_performer, live, self._controls)
        self._listening.submit(job, partial(self._take_performer, live))

    def echo(self, echoed: Echoed) -> None:
        play = partial(self._core.keyboard.echo.play, echoed.last_note)
        job = partial(Schedule, echoed.performance)
        if not self._listening.busy:
            self._listening.submit(job, lambda schedule: play(schedule, time.perf_counter()))

    def follow_controls(self, now_s: float) -> None:
        """A mix that cannot be ready for a note waits for it, as it would hold that note up."""
        if not self._is_behind():
            self._behind_s = math.inf
            return
        self._behind_s = min(self._behind_s, now_s)
        is_gap = self._core.next_due_s - now_s > MIX_S and not self._mixing.busy
        if is_gap or now_s - self._behind_s > MOST_WAIT_S:
            self._behind_s = math.inf
            self._remix()

    def _is_behind(self) -> bool:
        return self._core.controls is not self._controls or self._conducted != self._is_conducted()

    def _is_conducted(self) -> bool:
        return self._core.keyboard.mode.conducts

    def _remix(self) -> None:
        self._controls, self._conducted = self._core.controls, self._is_conducted()
        if load := self._load:
            controls = as_conducted(self._controls) if self._conducted else self._controls
            job = partial(_make_schedule, load.plan, controls, self._piece)
            self._mixing.submit(job, partial(self._take_mix, load))
        self._reweigh()

    def _reweigh(self) -> None:
        if (performer := self._core.keyboard.performer) and self._live:
            job = partial(type(performer.weights).of, self._live.style, self._controls)
            self._weighing.submit(job, partial(setattr, performer, "weights"))

    def _take_mix(self, load: Load, schedule: Schedule) -> None:
        if load is not self._load:
            return
        if not self._piece:
            gc.freeze()  # a full collection over all that was loaded would hold up the notes
        self._piece = schedule.piece
        self._core.cue(schedule, time.perf_counter())
        self.mixes += 1

    def _take_performer(self, live: SetLive, made: tuple[Performer, Follower | None]) -> None:
        gc.freeze()
        self._live = live
        self._core.keyboard.set_up(made[0], live.delay_s, made[1], time.perf_counter())
        self._reweigh()


def _make_schedule(plan: Plan, controls: Controls, piece: Piece | None) -> Schedule:
    return Schedule(mix(plan, controls), piece or Piece(plan.score, plan.analysis.repeats.source))


def _make_performer(live: SetLive, controls: Controls) -> tuple[Performer, Follower | None]:
    from ..harmonising import Follower
    from ..live.performer import Performer, Weights

    performer = Performer.warmed_up(live)
    performer.weights = Weights.of(live.style, controls)
    return performer, Follower(live.missing_voice) if live.missing_voice else None

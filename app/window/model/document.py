"""The set-up under edit, its history, and the plan and performance that follow from it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from ....engine.controls import Control, Controls
from ....engine.mixer import mix
from ....engine.pipeline import prepare, prepare_setup
from ....engine.plan import Plan
from ....engine.setups import SETUP_SUFFIX, Setup, open_setup, save_setup
from ....score.errors import Refusal
from ....score.performance import Performance
from .history import History
from .notices import Notices
from .worker import Worker

MOST_MIXED_AT_ONCE = 60_000  # notes; a larger piece would hold the window up


class PieceMissing(Refusal):
    """A set-up's piece has moved. `open_with` takes its new place."""

    def __init__(self, piece: Path, open_with: Callable[[Path], None]) -> None:
        super().__init__(f"the piece of this set-up is no longer at {piece}")
        self.open_with = open_with


class Document(QObject):
    opened = Signal()  # another piece; the three below follow
    prepared = Signal()  # a new plan
    edited = Signal()  # a new set-up, or new controls for the moment
    mixed = Signal()  # a new performance
    saved = Signal()

    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self._notices = notices
        self.history = History(Setup(Path()))
        self.path: Path | None = None  # of the set-up's own file
        self.plan: Plan | None = None
        self.performance: Performance | None = None
        self.is_comparing = False
        self.loader, self._mixer = Worker(), Worker()
        self._saved: Setup | None = self.setup
        self._planned = self.setup  # what the plan was made from
        self._wanted: Setup | None = None  # what the last plan asked for is made from
        self._is_mix_stale = False
        self.loader.failed.connect(self._fall_back)
        for worker in (self.loader, self._mixer):
            worker.failed.connect(notices.report)

    @property
    def setup(self) -> Setup:
        return self.history.present

    @property
    def controls(self) -> Controls:
        """As they sound now."""
        return replace(self.setup.controls, k=0.0) if self.is_comparing else self.setup.controls

    @property
    def title(self) -> str:
        return (self.plan.score.title if self.plan else "") or self.setup.file.stem

    @property
    def is_modified(self) -> bool:
        return self.plan is not None and self.setup != self._saved

    @property
    def has_work_to_lose(self) -> bool:
        """Whether opening another piece would lose something. K and the style go along to it."""
        return self.is_modified and self.setup != self.carried_to(self.setup.file)

    def carried_to(self, file: Path) -> Setup:
        setup, k = self.setup, self.setup.controls.k
        controls = Controls(k=k) if isinstance(k, float) else Controls()
        return Setup(file, setup.style, listener=setup.listener, controls=controls)

    def open(
        self,
        path: Path,
        then: Callable[[], object] = lambda: None,
        *,
        left: Setup | None = None,
        piece: Path | None = None,
    ) -> None:
        """A piece or a set-up. The present one stays until the new one is ready, or if it fails.

        `left` is what the user agreed to leave, if that was earlier. `piece` is where a set-up's
        piece has moved to.
        """
        is_setup = path.suffix.lower() == SETUP_SUFFIX
        path, left = path.absolute(), left or self.setup
        carried = self.carried_to(path)

        def work(_: object) -> tuple[Setup, Plan, Performance]:
            setup = open_setup(path) if is_setup else carried
            setup = replace(setup, file=piece or setup.file)
            if is_setup and not setup.file.exists():
                raise PieceMissing(setup.file, lambda found: self.open(path, then, piece=found))
            plan = prepare_setup(setup)  # enough to play; the silent rules are added meanwhile
            return setup, plan, mix(plan, setup.controls)

        def done(result: tuple[Setup, Plan, Performance]) -> None:
            if self.has_work_to_lose and _with_k(self.setup, left.controls.k) != left:
                self._notices.warn(f"{path.name} was not opened: your newest changes would be lost")
                return
            self._mixer.cancel()
            self._planned, self.plan, self.performance = result
            setup = (
                self._planned if is_setup else self.carried_to(path)
            )  # with any later K or style
            self.history = History(setup)
            self.path = path if is_setup else None
            self._saved = None if piece else setup
            self._wanted = None
            self.opened.emit()
            self.prepared.emit()
            self.mixed.emit()
            self._changed()
            then()

        self.loader.run(f"Opening {path.name}", work, done)

    def settled_plan(self) -> Callable[[], Plan]:
        """For a worker to call: the plan of the set-up as it is now, even if none is ready yet."""
        plan = self.plan
        assert plan is not None
        return _planner(self.setup, plan, self._planned) if self.loader.jobs else lambda: plan

    def save(self, path: Path) -> None:
        assert self.plan is not None
        save_setup(self.setup, path)
        self.path, self._saved = path, self.setup
        self.saved.emit()

    def mark_unsaved(self) -> None:
        self.path = self._saved = None
        self.saved.emit()

    def edit(self, name: str, *, gesture: object = None, **changes: Any) -> None:
        """`name` is for the Undo menu. Edits of one `gesture` are undone together."""
        if (setup := replace(self.setup, **changes)) != self.setup:
            self.history.add(name, setup, gesture)
            self._changed()

    def undo(self) -> None:
        self.history.undo()
        self._changed()

    def redo(self) -> None:
        self.history.redo()
        self._changed()

    def compare(self, is_held: bool) -> None:
        """While held, the piece is played and shown as written."""
        if is_held != self.is_comparing:
            self.is_comparing = is_held
            self._changed()

    def close(self) -> None:
        self.loader.close()
        self._mixer.close()

    def _changed(self) -> None:
        self.edited.emit()
        self._mix()
        setup = self.setup
        if self.plan is not None and (not self._wanted or _needs_another_plan(setup, self._wanted)):
            self._wanted, planner = setup, _planner(setup, self.plan, self._planned)
            self.loader.run(
                f"Listening to {self.title}",
                lambda _: planner() if self._wanted is setup else None,
                lambda plan: self._take_plan(plan, setup),
            )

    def _take_plan(self, plan: Plan | None, setup: Setup) -> None:
        if plan is not None and self._wanted is setup:
            self._mixer.cancel()
            self.plan, self._planned = plan, setup
            self.prepared.emit()
            self._mix()

    def _fall_back(self) -> None:
        """Never show a choice that could not be carried out."""
        if not self.loader.jobs and _needs_another_plan(self.setup, self._planned):
            self._wanted = self._planned
            self.history.withdraw(replace(self._planned, controls=self.setup.controls))
            self._changed()

    def _mix(self) -> None:
        plan, controls = self.plan, self.controls
        self._is_mix_stale = bool(self._mixer.jobs)
        if plan is None or self._is_mix_stale:
            return
        if len(plan.score.notes) <= MOST_MIXED_AT_ONCE:
            self._take_mix(mix(plan, controls))
        else:
            self._mixer.run("Mixing", lambda _: mix(plan, controls), self._take_mix)

    def _take_mix(self, performance: Performance) -> None:
        self.performance = performance
        self.mixed.emit()
        if self._is_mix_stale:
            self._mix()


def _with_k(setup: Setup, k: Control) -> Setup:
    return replace(setup, controls=replace(setup.controls, k=k))


def _needs_another_plan(setup: Setup, planned: Setup) -> bool:
    return replace(setup, controls=planned.controls) != planned


def _planner(setup: Setup, plan: Plan, planned: Setup) -> Callable[[], Plan]:
    """Another style or take shares the score and analysis of the plan that there is."""
    score, analysis = plan.score, plan.analysis
    if setup.drum_switches != planned.drum_switches:
        score = replace(score, drum_switches=setup.drum_switches)
    is_whole = planned.listener == "default" and analysis.attention and analysis.expectation
    is_same = score is plan.score and setup.corrections == planned.corrections
    return partial(
        prepare,
        score,
        setup.style,
        seed=setup.seed,
        listener=setup.listener,
        corrections=setup.corrections,
        heard_before=analysis if is_whole and is_same else None,
    )

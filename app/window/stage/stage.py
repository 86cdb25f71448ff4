"""The strips of the stage, kept up with the piece, the playhead and the keyboard."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollBar, QWidget

from ....engine.plan import Plan
from ..model.desk import Desk
from ..model.movements import MOVABLE
from ..model.player import POLL_MS
from ..theme import theme
from ..widgets.layout import column, named
from ..widgets.piano import Piano
from .canvas import rgba
from .lanes import DynamicsLane, PedalLane, TempoLane
from .live_scene import LiveTake
from .movement_lane import MovementLane
from .piece_scene import backdrop_of, scene_of
from .roll import Roll
from .ruler import Ruler
from .scene import Backdrop
from .view import View

SCROLL_STEPS = 10_000


class Stage(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.view = view = View(desk.preferences.now)
        self.ruler, self.roll, self.piano = Ruler(view), Roll(view), Piano()
        self.lanes = TempoLane(view), DynamicsLane(view), PedalLane(view)
        self.movements = {name: MovementLane(view, desk, name) for name in MOVABLE}
        self._scroll = named(QScrollBar(Qt.Orientation.Horizontal), "Place in the piece")
        strips = (self.ruler, self.roll, *self.lanes, *self.movements.values())
        layout = column(*strips, self._scroll, self.piano, spacing=0)
        layout.setStretchFactor(self.roll, 1)
        self.setLayout(layout)

        self._backdrop: tuple[Plan, Backdrop] | None = None
        self._take = LiveTake()
        self._is_unframed = True
        self._live_clock = QTimer(self, interval=POLL_MS * 3 // 2)
        self._live_clock.timeout.connect(self._show_live)

        document, player = desk.document, desk.player
        document.opened.connect(self._open)
        document.mixed.connect(self._show_piece)
        player.moved.connect(self._follow)
        player.heard.connect(self._hear)
        desk.present.switched.connect(self._switch)
        desk.present.changed.connect(self._expect)
        desk.present.picked.connect(self._select)
        desk.present.spotlit.connect(self._spotlight)
        for signal in (desk.preferences.changed, desk.keyboard.changed, document.edited):
            signal.connect(self._arrange)
        view.sought.connect(player.seek)
        view.looped.connect(lambda start_q, end_q: player.set_loop((start_q, end_q)))
        view.picked.connect(desk.present.pick)
        view.redrawn.connect(self._place_scroll_bar)
        self._scroll.valueChanged.connect(self._scrolled)
        self.piano.struck.connect(desk.keyboard.strike)
        desk.keyboard.interrupted.connect(self.piano.let_go)
        self._arrange()

    def _arrange(self) -> None:
        desk, settings, is_live = self._desk, self._desk.preferences.now, self._desk.present.is_live
        self.ruler.fit(is_live=is_live)
        for lane in self.lanes:
            is_empty = is_live and isinstance(lane, TempoLane)
            lane.setVisible(settings.lanes and not settings.classroom and not is_empty)
        for name, movement in self.movements.items():
            movement.setVisible((settings.drawing or name in desk.steering.curves) and not is_live)
        self.piano.setVisible(settings.piano or desk.keyboard.plays_notes)
        self.piano.show_letters(desk.keyboard.letters)
        if settings is not self.view.settings:
            self.view.settings = settings
            self.view.redrawn.emit()

    def _open(self) -> None:
        self._is_unframed = True
        self.view.heat = self._desk.composer.heat.get(self._desk.document.setup.file)

    def _switch(self) -> None:
        self._is_unframed = True
        self._live_clock.stop()
        self._arrange()
        if self._desk.present.is_live:
            self._show_live()
        else:
            self._show_piece()

    def _show_piece(self) -> None:
        plan, performance = self._desk.document.plan, self._desk.document.performance
        if self._desk.present.is_live or plan is None or performance is None:
            return
        if self._backdrop is None or self._backdrop[0] is not plan:
            self._backdrop = plan, backdrop_of(plan.score, plan.analysis)
        backdrop = self._backdrop[1]
        self.view.show(scene_of(backdrop, performance))
        if self._is_unframed:
            self._is_unframed, self.view.playhead = False, self._desk.player.position_q
            self.view.frame(backdrop)
            self._follow()

    def _follow(self) -> None:
        player = self._desk.player
        if not self.view.is_live:
            self.view.loop = player.loop
            self.view.follow(player.position_q, is_sounding=player.is_playing)
            self._light_keys()

    def _hear(self) -> None:
        is_struck = self._take.hear(self._desk.player.snapshot, time.perf_counter())
        if is_struck and self.view.is_live and not self._live_clock.isActive():
            self._show_live()
        self._light_keys()

    def _show_live(self) -> None:
        now_s, view = time.perf_counter(), self.view
        view.playhead = self._take.present_s(now_s)
        view.is_sounding = view.playhead == now_s
        if not view.is_sounding:
            self._live_clock.stop()
        elif not self._live_clock.isActive():
            self._live_clock.start()
        scene = self._take.scene(view.playhead)
        view.show(scene)
        if self._is_unframed:
            self._is_unframed = False
            view.frame(scene.backdrop)
        if any(not view.low <= pitch < view.high for pitch in scene.backdrop.pitch[-8:]):
            view.fit_pitches(scene.backdrop)
        view.scroll_to(view.playhead)
        self._light_keys()

    def _light_keys(self) -> None:
        view, scene = self.view, self.view.scene
        lit = dict.fromkeys(self._desk.player.snapshot.keys_down, rgba(theme().accent))
        if scene is not None and len(notes := view.sounding()):
            pitches, colours = scene.backdrop.pitch[notes], view.colours(scene)[notes]
            lit |= zip(pitches.tolist(), colours.tolist(), strict=True)
        if lit != self.roll.lit:
            self.roll.lit = lit
            self.roll.update()
            self.piano.light(lit)

    def _expect(self) -> None:
        moment = self._desk.present.moment
        self.view.expected = moment.next_pitch if moment else None
        self.roll.update()

    def _select(self) -> None:
        view, note = self.view, self._desk.present.selected
        view.selected = note
        if note is not None and view.scene is not None:
            notes = view.scene.backdrop
            view.reveal(float(notes.start[note]), int(notes.pitch[note]))
        view.moved.emit()

    def _spotlight(self, part: int | None) -> None:
        self.view.spotlit = part
        self.view.redrawn.emit()

    def _place_scroll_bar(self) -> None:
        start, end = self.view.extent
        steps = SCROLL_STEPS / (end - start)
        page = round(self.view.span * steps)
        self._scroll.blockSignals(True)
        self._scroll.setRange(0, SCROLL_STEPS - page)
        self._scroll.setPageStep(page)
        self._scroll.setValue(round(min(max((self.view.left - start) * steps, 0), SCROLL_STEPS)))
        self._scroll.blockSignals(False)

    def _scrolled(self, step: int) -> None:
        start, end = self.view.extent
        self.view.scroll_to(start + (end - start) * step / SCROLL_STEPS)

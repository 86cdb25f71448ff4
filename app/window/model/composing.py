"""New music from the improviser and the harmoniser. It is saved, and then opened like any piece."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from secrets import randbelow
from typing import NamedTuple

from ....engine.home import home
from ....engine.improvising import improvise
from ....engine.live.phrase import last_phrase
from ....score.arrays import Floats
from ....score.errors import Refusal
from ....score.files import save
from ....score.performance import Performance
from ....score.score import Score
from .document import Document
from .player import Player
from .worker import Progress, Worker


class Heat(NamedTuple):
    """How likely each pitch was for the missing voice."""

    at_q: Floats
    probabilities: Floats  # [step, pitch]
    lowest_pitch: int


class Composer:
    def __init__(self, document: Document, player: Player, tasks: Worker) -> None:
        self._document, self._player, self._tasks = document, player, tasks
        self.heat: dict[Path, Heat] = {}  # of the latest voice, by its file
        self._improvised: dict[Path, Score] = {}  # the latest's theme, by its file

    def improvise(self, bars: int, entropy: float, *, on_played: bool) -> None:
        """Asked again, it goes back to the theme and not to its own improvisation."""
        notes = self._player.snapshot.live_notes
        theme = last_phrase(notes) if on_played else self._theme()
        left = self._document.setup

        def work(progress: Progress) -> Path:
            made = improvise(theme, bars, entropy, randbelow(2**31), progress=progress)
            return _keep(made, "Improvisation")

        def done(path: Path) -> None:
            self._improvised = {path: theme}
            self._document.open(path, then=self._player.play, left=left)

        self._tasks.run("Improvising", work, done)

    def harmonise(self, voice: str, then: Callable[[], object]) -> None:
        score, left = self._score(), self._document.setup

        def work(progress: Progress) -> dict[Path, Heat]:
            from ....engine.harmonising import harmonise  # not needed for the window to show

            made = harmonise(score, voice, progress)
            heat = Heat(made.step_q, made.probabilities, made.lowest_pitch)
            return {_keep(made.score, f"{left.file.stem} with {voice}"): heat}

        def done(made: dict[Path, Heat]) -> None:
            self.heat = made
            self._document.open(next(iter(made)), then, left=left)

        self._tasks.run(f"Writing the {voice}", work, done)

    def _theme(self) -> Score:
        return self._improvised.get(self._document.setup.file) or self._score()

    def _score(self) -> Score:
        if self._document.plan is None:
            raise Refusal("Open a piece first.")
        return self._document.plan.score


def _keep(score: Score, name: str) -> Path:
    path = home() / "compositions" / f"{datetime.now():%Y-%m-%d %H.%M.%S.%f}" / f"{name}.mid"
    save(Performance.as_written(score), path)
    return path

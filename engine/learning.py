"""Make a style from scores and someone's recordings of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ..models.listening.grid import is_on_grid
from ..models.personal.alignment import Passage, align, is_same_piece
from ..models.personal.corrections import Personal
from ..models.personal.habits import Lesson
from ..models.personal.measuring import Playing, measure
from ..models.personal.quantities import Page
from ..score.errors import Refusal, naming
from ..score.events import PEDAL_DOWN, SUSTAIN
from ..score.files import load
from ..score.score import Score
from .controls import RANGES, Controls
from .documents import check_names
from .imitation import learn_nets
from .learned import nets_table, personal_table
from .mixer import mix
from .personal import playing_of
from .pipeline import prepare
from .plan import Plan
from .styles import DEFAULT_STYLE, Style, built_in_style

MODELS = {
    "corrections": "the player's own habits, on top of the pianist style",
    "phrase": "the 1992 paper's net with phrase edges, alone",
    "ecological": "the same net, fed its own last output",
}
HALF_TRUSTED_NOTES = 100  # for the pedal
PEDAL_AMOUNTS = np.linspace(*RANGES["pedal"], 41)


@dataclass(frozen=True, eq=False)
class Take:
    """A recording, aligned with the plan of its score in the default style."""

    plan: Plan
    page: Page
    recording: Score
    passages: list[Passage]

    @classmethod
    def of(cls, plan: Plan, recording: Score) -> "Take":
        if not plan.analysis.on_grid and len(recording.notes) and is_on_grid(recording):
            raise Refusal("looks like the score; the score goes first, then the recording")
        page = Page(plan.score, plan.analysis)
        take = cls(plan, page, recording, align(page.score, recording))
        if not is_same_piece(take.passages, take.heard):
            raise Refusal(
                f"not a recording of {plan.score.title}, or too short to tell: "
                f"{take.matched} of its {take.heard} notes match the score"
            )
        curves = [measure(page, playing) for playing in take.playings]
        if not any(each[a].varies for each in curves for a in ("dynamics", "rubato", "timing")):
            raise Refusal("has no expression to learn: its timing and velocities are even")
        return take

    @cached_property
    def heard(self) -> int:
        return int(np.sum(~self.recording.is_drum))

    @cached_property
    def matched(self) -> int:
        return sum(len(passage.played) for passage in self.passages)

    @cached_property
    def playings(self) -> list[Playing]:
        take, velocity = self.recording, self.recording.notes.velocity
        return [
            Playing(
                p.written, take.onset_s[p.played], take.duration_s[p.played], velocity[p.played]
            )
            for p in self.passages
        ]

    def summary(self) -> str:
        covered = np.unique(np.concatenate([passage.written for passage in self.passages]))
        leaps = f", in {len(self.passages)} passages" if len(self.passages) > 1 else ""
        return (
            f"matched {self.matched} of {self.heard} played notes ({self.matched / self.heard:.0%})"
            f", covering {len(covered) / len(self.page.rows):.0%} of the score{leaps}"
        )


def learn(
    pairs: Sequence[tuple[str | Path, str | Path]],
    progress: Callable[[float], None] | None = None,
    *,
    name: str = "learned",
    model: str = "corrections",
    per_repeat: bool = False,
) -> tuple[Style, str]:
    """From (score, recording) files: a style, and a few lines on what was found.

    `progress` is told the fraction done, and may raise to cancel.
    """
    check_names("model", [model], MODELS)
    if not pairs:
        raise Refusal("learning needs a score and a recording of it")
    if per_repeat and model == "corrections":
        raise Refusal("a net for each time through needs the model phrase or ecological")
    takes, lines = [], []
    for i, (score_path, take_path) in enumerate(pairs):
        if progress:
            progress(i / (len(pairs) + 1))
        plan = prepare(load(score_path), DEFAULT_STYLE, only_for=Controls())
        recording = load(take_path)
        with naming(take_path):
            takes.append(Take.of(plan, recording))
        lines.append(f"{take_path}: {takes[-1].summary()}")
    if progress:
        progress(len(pairs) / (len(pairs) + 1))
    about = f"Learned from {', '.join(dict.fromkeys(Path(take).stem for _, take in pairs))}"
    style = replace(style_from(takes, model, per_repeat), name=name, about=about)
    if sizes := style.learned.get("sizes"):
        listed = ", ".join(f"{aspect} {size:.2f}" for aspect, size in sizes.items())
        lines.append(f"size beside the {DEFAULT_STYLE} style: {listed}")
    if progress:
        progress(1.0)
    return style, "\n".join(lines)


def style_from(
    takes: Sequence[Take], model: str = "corrections", per_repeat: bool = False
) -> Style:
    if model != "corrections":
        curves = [(t.page, measure(t.page, p)) for t in takes for p in t.playings]
        nets = learn_nets(curves, model == "ecological", per_repeat)
        return Style("learned", learned=nets_table(nets))
    pedal = {"pedal": _pedal_amount(takes)}
    style = replace(built_in_style(DEFAULT_STYLE), name="learned", learned=pedal)
    lessons = []
    for take in takes:
        ours = mix(replace(take.plan, style=style), Controls())
        lessons += [
            Lesson.of(take.page, p, playing_of(take.page, ours, p.notes)) for p in take.playings
        ]
    return replace(style, learned=pedal | personal_table(Personal.learn(lessons)))


def _pedal_amount(takes: Sequence[Take]) -> float:
    """The amount at which the style has the pedal down for as many notes as the player does."""
    wishes, downs = [], []
    for take in takes:
        asked = [s.deviations.pedal for s in take.plan.shares if s.deviations.pedal is not None]
        events, recording = take.recording.events, take.recording
        moves = events.is_control(SUSTAIN)
        is_down = np.r_[False, events.data2[moves] >= PEDAL_DOWN]
        for passage in take.passages if asked else ():
            wishes.append(asked[0][take.plan.score.onsets.of_note[take.page.rows[passage.written]]])
            releases_q = recording.notes.end_q[passage.played]
            downs.append(is_down[np.searchsorted(events.at_q[moves], releases_q)])
    if not wishes:
        return 1.0
    wish, share = np.concatenate(wishes), np.concatenate(downs).mean()
    misses = np.abs([np.mean(wish > 0.5**amount) - share for amount in PEDAL_AMOUNTS])
    # Of amounts that do as well, the nearest to the style's own.
    amount = PEDAL_AMOUNTS[np.argmin(misses + 0.05 * np.abs(PEDAL_AMOUNTS - 1))]
    return round(1 + float(amount - 1) * len(wish) / (len(wish) + HALF_TRUSTED_NOTES), 2)

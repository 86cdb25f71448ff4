"""Variations on a theme: a new melody each time round, over the theme's own accompaniment."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..models.improviser.notating import notate
from ..models.improviser.pitches import PitchSource
from ..models.improviser.rhythm import SAME_Q, vary_rhythm
from ..models.listening.grid import is_on_grid
from ..rules.recorded import has_played_timing
from ..score.arrays import Floats, join_rows, last_at_or_before, take_rows
from ..score.errors import Refusal
from ..score.events import (
    CONTROL,
    KEY_SIGNATURE,
    SOSTENUTO,
    SUSTAIN,
    SYSEX,
    TIME_SIGNATURE,
    TRACK_NAME,
    Events,
    time_signature,
)
from ..score.limits import check_size
from ..score.notes import Notes
from ..score.score import Score
from ..score.tempo import TempoMap
from .analyser import analyse
from .controls import check_range

USUAL_ENTROPY = 0.5
GRIDS = (4, 3, 6, 8, 12)  # steps in a quarter
USUAL_BARS, MOST_BARS = 16, 10_000
SLACK_Q = 0.1  # a last note that rings this far over a bar line starts no new bar


def improvise(
    theme: Score,
    bars: int | None = None,
    entropy: float = USUAL_ENTROPY,
    seed: int = 0,
    *,
    solo: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Score:
    """Entropy 0 gives the theme back and 1 is the freest. Raise in `progress` to cancel.

    Without `bars`, the theme goes round whole until there are at least 16. `solo` leaves out the
    accompaniment. A theme that was played freely is first given a beat and bars.
    """
    check_range("entropy", entropy, (0.0, 1.0))
    check_range("bars", USUAL_BARS if bars is None else bars, (1, MOST_BARS))
    check_range("the seed", seed, (0, math.inf))
    if theme.is_drum.all():
        raise Refusal("there is no melody to improvise on")
    theme = _from_first_bar(_as_written(theme))
    lines_q = _bar_lines_q(theme)
    theme_bars, period_q = len(lines_q) - 1, lines_q[-1]
    rounds = math.ceil((bars or USUAL_BARS) / theme_bars)
    end_q = period_q * rounds if bars is None else _line_q(lines_q, bars)
    check_size(rounds * len(theme.notes), rounds * float(theme.tempo.seconds(period_q)))

    analysis = analyse(theme)
    is_melody = analysis.voices.is_melody
    melody = take_rows(theme.notes, is_melody)
    backing = take_rows(theme.notes, ~is_melody & (not solo))
    classes_used = np.isin(np.arange(12), theme.notes.pitch[~theme.is_drum] % 12)
    source = PitchSource(melody.pitch, take_rows(analysis.harmony, is_melody), classes_used)
    dice = np.random.default_rng(seed)

    starts_q, passes = period_q * np.arange(rounds), []
    for start_q in starts_q:
        if progress:
            progress(start_q / end_q)
        tune = take_rows(melody, melody.onset_q < end_q - start_q - SAME_Q)
        if len(tune):
            tune = _variation(theme, tune, source, lines_q, entropy, dice)
        passes += [replace(part, onset_q=part.onset_q + start_q) for part in (tune, backing)]
    tempo = take_rows(theme.tempo, theme.tempo.at_q < period_q)
    score = replace(
        theme,
        notes=_up_to(end_q, join_rows(*passes)),
        tempo=TempoMap((starts_q[:, None] + tempo.at_q).ravel(), np.tile(tempo.quarter_s, rounds)),
        events=_looped_events(theme, starts_q, period_q, end_q),
        marks=None,
        title=f"Improvisation on {theme.title or 'a theme'}",
    )
    return replace(score, drum_switches=_drum_switches(theme, score))


def _as_written(theme: Score) -> Score:
    """Without a player's timing, which belongs to the theme's notes and would leave K idle."""
    if not is_on_grid(theme):
        return notate(theme)
    if not has_played_timing(theme):
        return theme
    notes, tempo = theme.notes, theme.tempo
    steps = min(GRIDS, key=lambda steps: _misfit(notes.onset_q, steps))
    onset_q, end_q = (np.rint(at_q * steps) / steps for at_q in (notes.onset_q, notes.end_q))
    duration_q = np.maximum(end_q - onset_q, 1 / steps)
    notes = replace(notes, onset_q=onset_q, duration_q=duration_q)
    quarter_s = float(np.median(tempo.quarter_s_at(onset_q)))
    return replace(
        theme,
        notes=take_rows(notes, np.lexsort((notes.pitch, onset_q))),
        tempo=TempoMap.steady(quarter_s),
    )


def _misfit(at_q: Floats, steps: int) -> float:
    """A grid finer than sixteenths has to fit that much more closely."""
    return float(np.linalg.norm(at_q - np.rint(at_q * steps) / steps)) * max(steps, GRIDS[0])


def _from_first_bar(theme: Score) -> Score:
    """Without the empty bars before the music, which would come round with it."""
    start_q = float(theme.meters.bar_lines_q(theme.notes.onset_q[0] + SAME_Q)[-1])
    if start_q == 0:
        return theme

    def earlier(at_q: Floats) -> Floats:
        moved_q: Floats = np.maximum(at_q - start_q, 0.0)
        return moved_q

    notes = replace(theme.notes, onset_q=earlier(theme.notes.onset_q))
    marks = theme.marks
    return replace(
        theme,
        notes=notes,
        tempo=TempoMap.from_changes(earlier(theme.tempo.at_q), theme.tempo.quarter_s),
        events=replace(theme.events, at_q=earlier(theme.events.at_q)),
        marks=marks and replace(marks, written_onset_q=earlier(marks.written_onset_q)),
    )


def _drum_switches(theme: Score, score: Score) -> dict[int, bool]:
    """Parts are numbered anew where some were left out."""
    was = {(part.track, part.channel): i for i, part in enumerate(theme.parts)}
    old = [was[part.track, part.channel] for part in score.parts]
    return {new: theme.drum_switches[i] for new, i in enumerate(old) if i in theme.drum_switches}


def _bar_lines_q(theme: Score) -> Floats:
    """From 0 to the line after the last note."""
    last_q = max(theme.end_q - SLACK_Q, theme.notes.onset_q[-1] + 2 * SAME_Q)
    lines_q = theme.meters.bar_lines_q(last_q + theme.meters.bar_q.max() + 1)
    return lines_q[: np.searchsorted(lines_q, last_q) + 1]


def _line_q(lines_q: Floats, bar: int) -> float:
    rounds, within = divmod(bar, len(lines_q) - 1)
    return float(rounds * lines_q[-1] + lines_q[within])


def _variation(
    theme: Score,
    tune: Notes,
    source: PitchSource,
    lines_q: Floats,
    entropy: float,
    dice: np.random.Generator,
) -> Notes:
    onset_q, duration_q = vary_rhythm(tune.onset_q, tune.duration_q, lines_q, entropy, dice)
    place = last_at_or_before(tune.onset_q, onset_q + 1e-6)
    where = theme.meters.locate(onset_q)
    on_beat = (where.in_bar_q + SAME_Q) % where.beat_q < 2 * SAME_Q
    pitch = source.sing(place, on_beat, entropy, dice)
    return replace(take_rows(tune, place), onset_q=onset_q, duration_q=duration_q, pitch=pitch)


def _up_to(end_q: float, notes: Notes) -> Notes:
    n = take_rows(notes, notes.onset_q < end_q - SAME_Q)
    duration_q = np.minimum(n.duration_q, end_q - n.onset_q)
    return Notes.of(n.onset_q, duration_q, n.pitch, n.velocity, n.channel, n.track)


def _looped_events(theme: Score, starts_q: Floats, period_q: float, end_q: float) -> Events:
    """Controllers and signatures come round again, names and resets once, and words not at all."""
    events = replace(theme.events, order=np.full(len(theme.events), -1))
    once = take_rows(events, (events.status == SYSEX) | events.is_meta(TRACK_NAME))
    again = (events.channel >= 0) | events.is_meta(TIME_SIGNATURE, KEY_SIGNATURE)
    each = take_rows(events, again & (events.at_q < period_q))
    if theme.meters.stated and not each.is_meta(TIME_SIGNATURE)[each.at_q == 0].any():
        each = Events.of([(0.0, 0, time_signature(4, 4))]).merged(each)
    check_size(len(starts_q) * len(each))

    pedals = take_rows(each, each.is_control(SUSTAIN, SOSTENUTO))
    used = set(
        zip(pedals.track.tolist(), pedals.channel.tolist(), pedals.data1.tolist(), strict=True)
    )
    lifts = Events.of(
        (0.0, track, (CONTROL | channel, pedal, 0)) for track, channel, pedal in sorted(used)
    )
    passes = []
    for start_q in starts_q:
        within = take_rows(each, each.at_q + start_q < end_q)
        passes.append(replace(within, at_q=within.at_q + start_q))
        passes.append(replace(lifts, at_q=lifts.at_q + min(start_q + period_q, end_q)))
    return take_rows(once, once.at_q < end_q).merged(*passes)

"""One live note at a time: the listeners hear it, and the causal rules and the net shade it."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from ...models.attention.mood import Mood, Noticed
from ...models.listening.listener import Heard, make_listener
from ...models.listening.live_voices import VoiceTracker
from ...models.listening.repeats import RepeatFinder
from ...models.musact.expectation import ChordExpecter, Expected
from ...models.touch.net import Touch
from ...rules import live as rules
from ...rules.catalogue import RULES
from ...score.deviations import VELOCITY_PER_DB
from ...score.events import PEDAL_DOWN
from ..controls import Controls
from ..mixer import shift_velocity
from ..realtime.commands import SetLive
from ..realtime.snapshot import Hearing, LiveNote
from ..styles import Style
from ..weighting import Blend

WITH_OWN_TOUCH = 0.55  # of our dynamics are added to those of a player who has some
SAME_STRIKES = 8  # this many of one velocity mean a keyboard with no touch
LOUDEST_FLAT = 88  # such a keyboard is brought down to this, to leave room for accents
LEGATO_S, DETACHED_S = 0.02, 0.2  # a melody note lingers, unless it was played shorter than this
MOST_SHIFT = 160  # in velocity, before the soft limit


@dataclass(frozen=True)
class Weights:
    """The controls as numbers for each note. Working them out is too slow to do there."""

    rules: dict[str, float]
    needs: frozenset[str] = frozenset()  # what those rules must know of a note
    net: float = 0.0
    level_db: float = 0.0
    headroom: float = 0.0
    linger_s: float = 0.0

    @classmethod
    def of(cls, style: Style, controls: Controls) -> Self:
        blend = Blend(style, controls, 0.0)
        size = float(blend.intensity * blend.values["dynamics"])
        weights = {name: blend.weight(name) for name, rule in RULES.items() if rule.live}
        heard = {name: size * float(weight) for name, weight in weights.items() if size * weight}
        return cls(
            heard,
            frozenset(need for name in heard for need in RULES[name].needs),
            size * float(blend.weight(style.net, is_net=True)) if style.net else 0.0,
            float(blend.level_db),
            min(size, 1.0),
            LEGATO_S * float(blend.intensity * blend.values["articulation"]),
        )


@cache
def _velocities() -> list[bytes]:
    """[played][shift]: the mix's soft limit, as a table."""
    played, shift = np.mgrid[:128, -MOST_SHIFT : MOST_SHIFT + 1]
    shifted = shift_velocity(played.ravel(), shift.ravel() / VELOCITY_PER_DB)
    return [row.tobytes() for row in shifted.astype(np.uint8).reshape(played.shape)]


class Performer:
    """Give it no drums. Its memory does not grow."""

    def __init__(self, live: SetLive) -> None:
        self.weights = Weights({})
        self._listener, self._voices = make_listener(live.listener), VoiceTracker()
        self._listener.lock(live.key_lock)
        self._repeats, self._mood, self._expecter = RepeatFinder(), Mood(), ChordExpecter()
        self._rules, self._touch = rules.LiveRules(live.seed), Touch()
        self._velocities = _velocities()
        self._same_strikes, self._last_velocity = 0, 0
        self._times_heard = 0
        self._melody: set[int] = set()

    @classmethod
    def warmed_up(cls, live: SetLive) -> Self:
        """A spare one plays first, so that nothing is left to load at the player's first note."""
        spare = cls(live)
        spare.weights = Weights.of(live.style, Controls())
        for i in range(32):
            note = LiveNote(i, i / 4, None, 0, 60 + 7 * i % 12, 64, 64)
            spare.strike(note)
            spare.reflect()
            spare.pedal(i / 4, i % 2 * 127)
            spare.release(note._replace(release_s=i / 4 + 0.2))
        return cls(live)

    def strike(self, note: LiveNote) -> int:
        """The velocity to be heard. Only the listeners that it depends on hear the note now."""
        time_s, pitch, weights = note.onset_s, note.pitch, self.weights
        voiced = self._voices.note_on(time_s, pitch, note.channel)
        if voiced.is_melody:
            self._melody.add(pitch)
            self._times_heard = self._repeats.note_on(time_s, pitch).times_heard
        self._latest = note, voiced
        self._heard = heard = self._listen() if "chords" in weights.needs else None
        self._cues = self._attend() if weights.needs & {"attention", "expectation"} else None
        harmony = (heard.key, heard.chord_root, heard.chord_quality) if heard else (0, 0, 0)
        cued = rules.LiveNote(time_s, pitch, *voiced, *harmony, self._times_heard)
        if self._cues:
            noticed, expected = self._cues
            cued = cued._replace(
                saliency=noticed.saliency,
                surprise_bits=noticed.surprise_bits,
                harmonic_surprise=expected.surprise,
            )
        level_db = weights.net * self._touch.note_on(time_s, pitch)
        level_db += self._rules.level_db(cued, weights.rules)
        return self._on_top_of(note.played_velocity, level_db)

    def reflect(self) -> tuple[Hearing, int, float]:
        """Once after each strike: what was made of the note, with its voice and its saliency."""
        noticed, expected = self._cues or self._attend()
        heard, returned = self._heard or self._listen(), self._times_heard > 0
        hearing = Hearing(heard, expected.chords, noticed.next_pitch, noticed.focus, returned)
        return hearing, self._latest[1].voice, noticed.saliency

    def release(self, note: LiveNote) -> float:
        """How long the note is to linger."""
        time_s = note.release_s or note.onset_s
        self._listener.note_off(time_s, note.pitch)
        self._voices.note_off(time_s, note.pitch, note.channel)
        self._touch.note_off(time_s, note.pitch)
        sings = note.pitch in self._melody and time_s - note.onset_s > DETACHED_S
        self._melody.discard(note.pitch)
        return self.weights.linger_s * sings

    def pedal(self, time_s: float, value: int) -> None:
        self._listener.pedal(time_s, value >= PEDAL_DOWN)

    def _listen(self) -> Heard:
        note = self._latest[0]
        return self._listener.note_on(note.onset_s, note.pitch, note.played_velocity)

    def _attend(self) -> tuple[Noticed, Expected]:
        note, voiced = self._latest
        returning = voiced.is_melody and self._times_heard > 0
        return (
            self._mood.note_on(
                note.onset_s, note.pitch, note.played_velocity, voiced.voice, returning
            ),
            self._expecter.note_on(note.onset_s, note.pitch),
        )

    def _on_top_of(self, velocity: int, level_db: float) -> int:
        same = velocity == self._last_velocity
        self._same_strikes = min(self._same_strikes + 1, SAME_STRIKES) if same else 0
        self._last_velocity, flat = velocity, self._same_strikes / SAME_STRIKES
        level_db *= WITH_OWN_TOUCH + flat * (1 - WITH_OWN_TOUCH)
        velocity -= round(flat * self.weights.headroom * max(velocity - LOUDEST_FLAT, 0))
        shift = round(VELOCITY_PER_DB * (level_db + self.weights.level_db))
        return self._velocities[velocity][min(max(shift, -MOST_SHIFT), MOST_SHIFT) + MOST_SHIFT]

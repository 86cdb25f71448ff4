"""Decision rules: from the musical situation, which net plays and how much of each rule.

After Bresin, De Poli and Vidolin (1992), section 2.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..score.analysis import Analysis
from ..score.arrays import Bools, Floats
from ..score.deviations import Decision, Deviations, Restraints
from ..score.score import Score
from .apply import scaled
from .catalogue import RULES
from .instruments import SUSTAINING
from .reading import Reading
from .recorded import has_played_dynamics, has_played_timing
from .restraints import find_restraints
from .rule import LineRule, Scope

EFFECTS = {
    "repeat": "A passage that comes back is played more freely and more evenly",
    "melody": "The melody gets each voice's rules in full",
    "bass": "The bass gets less of the rules made for melodies",
    "accompaniment": "The accompaniment gets the least of the rules made for melodies",
    "ensemble": "Each part keeps its own level, and pianos do not lean on the pedal",
    "hymn": "The voices are joined as if sung, and breathe at the ends of lines",
    "drums": "The beat stays steady; timing becomes groove",
    "short piece": "A few bars get a smaller closing ritardando",
    "not a piano": "No sustain pedal and no piano articulation; no overlaps are added",
    "keyswitches": "Keyswitches are left alone, ahead of their notes",
    "played timing": "The timing is someone's playing already, and is kept",
    "played dynamics": "The velocities are someone's playing already, and are kept",
}
# These are matters of taste, which a style may overrule. The others keep instruments playable.
OPTIONAL = (
    "repeat",
    "bass",
    "accompaniment",
    "hymn",
    "drums",
    "short piece",
    "played timing",
    "played dynamics",
)

NET_TAUGHT_BY_RULES = "padova"  # so it suits every instrument, as they do
REPEAT_TIMING, REPEAT_DYNAMICS = 1.15, 0.9
BASS_SHARE, ACCOMPANIMENT_SHARE = 0.75, 0.5
# A pianist's accents and spread chords are larger than other players'.
OTHERS_DYNAMICS, OTHERS_SPREAD = 0.6, 0.3
OTHERS_LEGATO = 0.12  # a guitar or a bass only closes small gaps, and is never cut short
SHORT_PIECE_S, MOST_ADDED = 15.0, 0.12  # of such a piece's length, by one rule at weight 1
GROOVE_S = 0.012  # the most that one source of rubato moves a note; the drummer takes half


@dataclass(frozen=True, eq=False)
class Decisions:
    reading: Reading
    where: Mapping[str, Bools]  # for each decision rule, the notes that it applies to

    @cached_property
    def fired(self) -> tuple[Decision, ...]:
        return tuple(
            Decision(n, EFFECTS[n], notes) for n, notes in self.where.items() if notes.any()
        )

    @cached_property
    def restraints(self) -> Restraints:
        return find_restraints(self.reading, self._holds("drums"), self._holds("played timing"))

    def net(self, wanted: str | None) -> str | None:
        """The net that plays: the style's, unless there is nothing left for it to do."""
        is_played = self.where["played timing"] & self.where["played dynamics"]
        return wanted if (self.reading.pitched & ~is_played).any() else None

    def weigh(self, name: str, is_net: bool, deviations: Deviations) -> Deviations:
        """What is heard of one rule or net, at its nominal weight."""
        rule = None if is_net else RULES.get(name)
        if rule is None:
            if name != NET_TAUGHT_BY_RULES:
                deviations = self._suited_to_instruments(deviations)
        elif rule.keeps_beat:  # swing is asked for by name, and is no second helping of rubato
            return deviations
        elif rule.piano and self._holds("not a piano"):
            deviations = scaled(deviations, 1.0 * self.reading.is_piano)
        if isinstance(rule, LineRule) and rule.scope is not Scope.TUTTI:
            deviations = _times(deviations, level_db=self._role_gain)
        deviations = _times(deviations, **self._gains)
        if rule is not None and deviations.stretch is not None and self._holds("short piece"):
            added = np.average(deviations.stretch, weights=self.reading.span_s)
            deviations = _times(deviations, stretch=MOST_ADDED / np.maximum(added, MOST_ADDED))
        return self._as_groove(deviations) if self._holds("drums") else deviations

    def _holds(self, name: str) -> bool:
        return any(decision.name == name for decision in self.fired)

    @cached_property
    def _role_gain(self) -> Floats:
        inner = np.where(self.where["accompaniment"], ACCOMPANIMENT_SHARE, 1)
        return np.where(self.where["bass"], BASS_SHARE, inner)

    @cached_property
    def _gains(self) -> dict[str, Floats]:
        """By quantity: what the K of each note or onset is multiplied by."""
        gains: dict[str, Floats] = {}
        if self._holds("repeat"):
            again = self.where["repeat"]
            gains["stretch"] = 1 + (REPEAT_TIMING - 1) * self.reading.by_onset(again)
            gains["level_db"] = np.where(again, REPEAT_DYNAMICS, 1)
        if self._holds("hymn"):  # or the pedal would ring through each breath
            gains["pedal"] = 1 - self.reading.breaths
        if self._holds("played dynamics"):
            gains["level_db"] = gains.get("level_db", 1.0) * ~self.where["played dynamics"]
        if self._holds("played timing"):
            gains["stretch"] = np.zeros(len(self.reading.score.onsets))
            nothing = np.zeros(len(self.reading.score.notes))
            gains |= dict.fromkeys(("offset_s", "length", "dry_length"), nothing)
        return gains

    def _suited_to_instruments(self, net: Deviations) -> Deviations:
        """Of a net that learned from pianists, other parts take only what suits them."""
        reading, score = self.reading, self.reading.score
        if not any(map(self._holds, ("ensemble", "hymn", "not a piano", "keyswitches"))):
            return net
        if (length := net.length if net.dry_length is None else net.dry_length) is not None:
            length = np.where(reading.is_joined, np.maximum(length, 0), length)
            others = np.clip(length, 0, OTHERS_LEGATO) * ~reading.instruments.among(*SUSTAINING)
            length = np.where(reading.is_piano, length, others)
            net = replace(net, length=length, dry_length=None)
        if net.level_db is not None and self._holds("ensemble"):
            roles = reading.analysis.voices
            group = 3 * score.part + np.where(roles.is_melody, 2, roles.is_bass)
            mean_db = np.bincount(group, net.level_db)[group] / np.bincount(group)[group]
            net = replace(net, level_db=net.level_db - mean_db)
        net = _times(
            net,
            level_db=np.where(reading.is_piano, 1, OTHERS_DYNAMICS),
            offset_s=np.where(reading.is_piano & ~self.where["hymn"], 1, OTHERS_SPREAD),
        )
        return scaled(net, 1.0 * reading.pitched)

    def _as_groove(self, deviations: Deviations) -> Deviations:
        """Every beat comes on time, and the notes within it keep some of their give and take."""
        if deviations.stretch is None:
            return deviations
        score, at_q = self.reading.score, self.reading.score.onsets.at_q
        gained_s = deviations.stretch * self.reading.span_s
        late_s = np.cumsum(gained_s) - gained_s
        places = score.meters.locate(at_q)
        into_beat = (places.in_bar_q / places.beat_q + 1e-6) % 1
        beat_q = at_q - into_beat * places.beat_q
        start_s, end_s = (np.interp(q, at_q, late_s) for q in (beat_q, beat_q + places.beat_q))
        groove_s = late_s - start_s - into_beat * (end_s - start_s)
        share = np.where(score.is_drum, 0.5, self.reading.pitched)
        offset_s = GROOVE_S * np.tanh(groove_s / GROOVE_S / 2)[score.onsets.of_note] * share
        if deviations.offset_s is not None:
            offset_s = offset_s + deviations.offset_s
        return replace(deviations, stretch=None, offset_s=offset_s)


def decide(score: Score, analysis: Analysis, overruled: Collection[str] = ()) -> Decisions:
    """`overruled` names decision rules, among `OPTIONAL`, that are not to fire."""
    reading, roles = Reading(score, analysis), analysis.voices
    pitched, everywhere = reading.pitched, np.ones(len(score.notes), np.bool_)
    several = len(score.parts) > 1 or score.onsets.size.max(initial=0) > 1
    timing_is_played = has_played_timing(score)
    where = {
        "repeat": reading.is_echo,
        "melody": roles.is_melody & pitched,
        "bass": roles.is_bass & ~roles.is_melody & pitched,
        "accompaniment": ~roles.is_bass & ~roles.is_melody & pitched,
        "ensemble": pitched & (several and not reading.is_piano.all()),
        "hymn": everywhere & reading.is_hymn,
        "drums": everywhere & score.is_drum.any(),
        "short piece": everywhere & (reading.span_s.sum() < SHORT_PIECE_S),
        "not a piano": ~reading.is_piano,
        "keyswitches": reading.instruments.is_keyswitch,
        "played timing": everywhere & timing_is_played,
        "played dynamics": has_played_dynamics(score, timing_is_played),
    }
    return Decisions(reading, where | dict.fromkeys(overruled, ~everywhere))


def _times(deviations: Deviations, **gains: Floats) -> Deviations:
    own = vars(deviations)
    return replace(deviations, **{q: own[q] * g for q, g in gains.items() if own[q] is not None})

"""How much of each rule and net is heard: from the style, K, the mood and the balance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..score.arrays import Floats
from .controls import RANGES, TYPICAL_K, Controls, value_at
from .plan import Plan, Share
from .styles import MOODS, RULES_STYLE, Style, built_in_style

Weight = Floats | float  # one value, or one for each onset

# Each quantity that is summed, and the amount that scales it.
AMOUNTS = {
    "stretch": "timing",
    "offset_s": "timing",
    "level_db": "dynamics",
    "swell_db": "dynamics",
    "length": "articulation",
    "dry_length": "articulation",
    "cents": None,
    "glide_cents": None,
}


class Blend:
    """A style under some controls, at some positions."""

    def __init__(self, style: Style, controls: Controls, at_q: Floats | float) -> None:
        self.style, self.controls = style, controls
        self.values = {name: value_at(getattr(controls, name), at_q) for name in RANGES}
        self.balance = self.values["balance"] if style.net else 1.0
        self.intensity = self.values["k"] / TYPICAL_K
        self.values["dynamics"] = self.values["dynamics"] * style.dynamics

        # Bilinear between the corners, and fading towards the centre, where the style is itself.
        activity, valence = self.values["activity"], self.values["valence"]
        reach = np.maximum(np.abs(activity), np.abs(valence))
        self.own_share = 1.0 - reach
        self.moods = [
            (built_in_style(name), reach * (1 + a * activity) * (1 + v * valence) / 4)
            for name, (a, v) in MOODS.items()
            if np.any(reach)
        ]

    def weight(self, name: str, is_net: bool = False) -> Weight:
        """Of a rule or net, at K = 5."""
        own = 1.0 if is_net else self.style.rules.get(name, 0.0)
        faded = self.controls.weights.get(name, own) - own
        if is_net:
            return self.balance * (own + faded)
        weight = self.balance * own
        if np.any(self.balance != 1.0):
            weight = weight + (1 - self.balance) * built_in_style(RULES_STYLE).rules.get(name, 0.0)
        return self._in_mood(weight, [mood.rules.get(name, 0.0) for mood, _ in self.moods]) + faded

    @property
    def speed(self) -> Weight:
        """The tempo control, with the style's and the mood's own tempo."""
        own = self._in_mood(self.style.tempo, [mood.tempo for mood, _ in self.moods])
        speed: Weight = self.values["tempo"] * own ** np.minimum(self.intensity, 1.0)
        return speed

    @property
    def level_db(self) -> Weight:
        own = self._in_mood(self.style.level_db, [mood.level_db for mood, _ in self.moods])
        return own * np.minimum(self.intensity, 1.0)

    def _in_mood(self, own: Weight, corners: Sequence[float]) -> Weight:
        shares = (share * value for (_, share), value in zip(self.moods, corners, strict=True))
        return self.own_share * own + sum(shares) if self.moods else own


def style_as_heard(style: Style, controls: Controls, at_q: float = 0.0) -> Style:
    """The style with the mood and the rules' faders written into it, for saving."""
    blend = Blend(style, replace(controls, k=TYPICAL_K, tempo=1.0, balance=1.0), at_q)
    names = [*style.rules, *(rule for mood, _ in blend.moods for rule in mood.rules)]
    names += [name for name in controls.weights if name != style.net]
    weights = {name: round(float(blend.weight(name)), 3) for name in names}
    return replace(
        style,
        tempo=round(float(blend.speed), 3),
        level_db=round(float(blend.level_db), 2),
        rules={name: weight for name, weight in weights.items() if weight},
    )


class Weighting(Blend):
    """A plan's shares under some controls, at each of its onsets."""

    def __init__(self, plan: Plan, controls: Controls) -> None:
        super().__init__(plan.style, controls, plan.score.onsets.at_q)
        self.plan = plan
        weighed = [(share, self._weigh(share)) for share in plan.shares]
        self.shares = [(share, weight) for share, weight in weighed if np.any(weight)]

    def _weigh(self, share: Share) -> Weight:
        weight = self.weight(share.name, share.is_net)
        if share.k_span is None:
            return weight * self.intensity
        return weight * np.interp(self.values["k"], share.k_span, (0.0, 1.0, 0.0))

    def per_note(self, weight: Weight) -> Weight:
        return weight[self.plan.score.onsets.of_note] if isinstance(weight, np.ndarray) else weight

    @cached_property
    def part_amount(self) -> Floats:
        """For each note."""
        return self._by_part({part: each.amount for part, each in self.controls.parts.items()})

    @cached_property
    def audible(self) -> np.ndarray:
        return (
            self._by_part({part: not each.muted for part, each in self.controls.parts.items()}) > 0
        )

    def _by_part(self, values: Mapping[int, float]) -> Floats:
        score = self.plan.score
        return np.array([values.get(part, 1.0) for part in range(len(score.parts))])[score.part]

    def terms(self, quantity: str) -> Iterator[tuple[Share, Floats, Weight]]:
        """Each share that has this quantity, with its values and their weight."""
        for share, weight in self.shares:
            if (values := quantity_of(share, quantity)) is not None:
                yield share, values, weight if quantity == "stretch" else self.per_note(weight)

    def gain(self, quantity: str) -> Weight:
        """What scales the sum of the terms."""
        amount = AMOUNTS[quantity]
        gain = (self.values[amount] if amount else 1.0) * self._size_keeper(quantity)
        return gain if quantity == "stretch" else self.per_note(gain) * self.part_amount

    def total(self, quantity: str) -> Floats:
        score = self.plan.score
        total = np.zeros(len(score.onsets if quantity == "stretch" else score.notes), np.float32)
        for _, values, weight in self.terms(quantity):
            total += values * np.float32(weight)
        return total.astype(np.float64) * self.gain(quantity)

    def _size_keeper(self, quantity: str) -> Weight:
        """Rules and net partly cancel, so a plain blend would be smaller than either."""
        if (ends := self.plan.balance_ends.get(quantity)) is None:
            return 1.0
        rules, net = 1 - self.balance, self.balance
        wanted = rules * np.sqrt(ends[0, 0]) + net * np.sqrt(ends[1, 1])
        variance = rules**2 * ends[0, 0] + 2 * rules * net * ends[0, 1] + net**2 * ends[1, 1]
        keeper: Weight = np.clip(wanted / np.sqrt(np.maximum(variance, 1e-12)), 1.0, 2.0)
        return keeper


def quantity_of(share: Share, quantity: str) -> Floats | None:
    values: Floats | None = getattr(share.deviations, quantity)
    return share.deviations.length if values is None and quantity == "dry_length" else values


def measure_balance_ends(plan: Plan) -> dict[str, Floats]:
    """For `Plan.balance_ends`, which must still be empty."""
    ends = [Weighting(plan, Controls(balance=balance)) for balance in (0.0, 1.0)]
    totals = {quantity: [end.total(quantity) for end in ends] for quantity in AMOUNTS}
    return {quantity: np.cov(pair) for quantity, pair in totals.items() if len(pair[0]) > 1}

"""From a score to a plan: listen, then let the rules and the net speak, then decide."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..models.pianist import net as pianist
from ..rules.apply import apply_rule, apply_rules
from ..rules.catalogue import RULES
from ..rules.decisions import decide
from ..rules.reading import Reading
from ..score.analysis import Analysis
from ..score.corrections import Corrections
from ..score.deviations import Deviations
from ..score.errors import Refusal
from ..score.files import load
from ..score.performance import Performance
from ..score.score import Score
from .analyser import analyse, hear_harmony
from .controls import RANGES, TYPICAL_K, Controls
from .documents import check_names
from .hybrid import play_padova
from .leeway import find_leeway
from .mixer import mix
from .plan import Plan, Share
from .setups import Setup
from .styles import (
    DEFAULT_STYLE,
    LEARNED,
    MOODS,
    NETS,
    RULES_STYLE,
    Style,
    built_in_style,
    load_style,
)
from .weighting import measure_balance_ends

NO_CORRECTIONS = Corrections()
UNTOUCHED = Controls()


def perform(
    score: Score,
    style: str | Path | Style = DEFAULT_STYLE,
    k: float = TYPICAL_K,
    seed: int | None = None,
) -> Performance:
    """Play a score in a style. `prepare` and `mix` are its two halves, with every control."""
    controls = Controls(k=k)
    return mix(prepare(score, style, seed=seed, only_for=controls), controls)


def prepare_setup(setup: Setup, *, steerable: bool = False) -> Plan:
    """Load a set-up's piece and prepare it, for the set-up's own controls or for any."""
    return prepare(
        replace(load(setup.file), drum_switches=setup.drum_switches),
        setup.style,
        seed=setup.seed,
        listener=setup.listener,
        corrections=setup.corrections,
        only_for=None if steerable else setup.controls,
    )


def prepare(
    score: Score,
    style: str | Path | Style = DEFAULT_STYLE,
    *,
    seed: int | None = None,
    listener: str = "default",
    corrections: Corrections = NO_CORRECTIONS,
    only_for: Controls | None = None,
    heard_before: Analysis | None = None,
) -> Plan:
    """Work out all that does not depend on the controls. It blocks, so the engine never runs it.

    With `only_for`, rules that those controls leave silent are not run. K, tempo and the amounts
    can still be moved, but not the mood, the balance or a silent rule's weight.
    `heard_before` saves listening again: the default listener's whole analysis of this score, with
    these corrections.
    """
    if seed is not None and seed < 0:
        raise Refusal(f"the seed must be 0 or more, not {seed}")
    style = load_style(style)
    heard = _rules_heard(style, only_for)
    read = pianist.READS_RULES if style.net == "pianist" else ()
    needs = {need for name in (*heard, *read) for need in RULES[name].needs}
    for_nets = heard_before or analyse(
        score,
        corrections=corrections,
        expectation=only_for is None or "expectation" in needs,
        attention=only_for is None or "attention" in needs,
    )
    # The nets learned from the default listener, so they read it whichever the rules are given.
    analysis = for_nets
    if listener != "default":
        analysis = replace(for_nets, harmony=hear_harmony(score, listener, corrections))
    decisions = decide(score, analysis, style.overrule)

    def kept(share: Share) -> Share:
        weighed = decisions.weigh(share.name, share.is_net, share.deviations)
        return replace(share, deviations=_compact(weighed))

    # The net comes first, and then one rule at a time, so that a large piece needs less memory.
    shares = [*map(kept, _net_shares(decisions.net(style.net), score, for_nets, seed))]
    shares += map(kept, _rule_shares(heard, Reading(score, analysis, seed, style.sync), style))
    plan = Plan(
        score,
        analysis,
        style,
        tuple(shares),
        decisions.fired,
        decisions.restraints,
        find_leeway(score, analysis.voices),
        balance_ends={},
    )
    if style.learned:
        from .personal import play_learned  # few styles need it, and every start would wait

        learned = kept(Share(LEARNED, True, play_learned(plan)))
        plan = replace(plan, shares=(*plan.shares, learned))
    if _is_balanced(style, only_for):
        plan = replace(plan, balance_ends=measure_balance_ends(plan))
    return plan


def _compact(deviations: Deviations) -> Deviations:
    """In the precision that the mix sums in."""
    columns = vars(deviations).items()
    return Deviations(**{name: c.astype(np.float32) for name, c in columns if c is not None})


def _is_balanced(style: Style, controls: Controls | None) -> bool:
    return style.net is not None and (controls is None or controls.balance != UNTOUCHED.balance)


def _rules_heard(style: Style, controls: Controls | None) -> list[str]:
    """In the catalogue's order, so that sums are the same however the plan was prepared."""
    if controls is None:
        return list(RULES)
    check_names("rule", controls.weights, [*RULES, *NETS, LEARNED])
    palettes = [style.rules, controls.weights]
    if _is_balanced(style, controls):
        palettes.append(built_in_style(RULES_STYLE).rules)
    if controls.activity or controls.valence:
        palettes += [built_in_style(mood).rules for mood in MOODS]
    return [name for name in RULES if any(palette.get(name) for palette in palettes)]


def _rule_shares(names: list[str], reading: Reading, style: Style) -> Iterator[Share]:
    for name in names:
        yield Share(name, False, apply_rule(RULES[name], reading, keep_bars=style.keep_bars))


def _net_shares(
    net: str | None, score: Score, analysis: Analysis, seed: int | None
) -> Iterator[Share]:
    if net == "pianist":
        rule_outputs = apply_rules(score, analysis, pianist.READS_RULES, seed)
        yield Share(net, True, pianist.play(score, analysis, rule_outputs, seed))
    elif net == "padova":
        by_k = play_padova(score, analysis)
        knots = [0.0, *sorted(by_k), RANGES["k"][1] + 1]
        for below, k, above in zip(knots, knots[1:], knots[2:], strict=False):
            yield Share(net, True, by_k[k], (below, k, above))

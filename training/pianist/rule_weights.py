"""Fit the weights of the rules that the `pianist` style adds to its net."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...engine.controls import Controls
from ...engine.mixer import mix
from ...engine.pipeline import prepare
from ...engine.plan import Plan, Share
from ...models.pianist.answers import Ensemble
from ...models.pianist.net import READS_RULES, play
from ...rules.apply import apply_rules
from ...rules.decisions import decide
from ..pianists_corpus import Piece, as_take
from ..pianists_measures import judge, summarise

# What a player decides with the whole form in mind: phrasing, the ending and repeats.
CONSCIOUS = (
    "final_ritard",
    "phrase_arch_4",
    "phrase_arch_5",
    "phrase_arch_6",
    "phrase_ritardando_4",
    "phrase_articulation",
    "repeat_echo",
)
STEP = 0.1
MOST = 0.4  # more raises r a little, but ends pieces twice as broadly as pianists do
WORTH_A_STEP = 0.00005  # of mean r


def fit_conscious_rules(nets: Ensemble, held: Sequence[Piece]) -> None:
    """Raise each weight in turn for as long as the mean correlation rises, and print the result."""
    weights = dict.fromkeys(CONSCIOUS, 0.0)
    plans = [_plan(nets, piece) for piece in held]

    def figures(weights: Mapping[str, float]) -> dict[str, float]:
        takes = (as_take(mix(plan, Controls(weights=weights))) for plan in plans)
        judged = [judge(p.sheet, p.curves, take) for p, take in zip(held, takes, strict=True)]
        return summarise(judged, digits=5)

    best = figures(weights)
    print("the net alone:", best)
    for name in CONSCIOUS:
        while weights[name] < MOST:
            raised = weights | {name: round(weights[name] + STEP, 2)}
            if (tried := figures(raised))["mean_r"] < best["mean_r"] + WORTH_A_STEP:
                break
            weights, best = raised, tried
    print("with rules:", best, weights, sep="\n")


def _plan(nets: Ensemble, piece: Piece) -> Plan:
    score = piece.plain
    plan = prepare(score, only_for=Controls(weights=dict.fromkeys(CONSCIOUS, 1.0)))
    rule_outputs = apply_rules(score, plan.analysis, READS_RULES, None)
    played = play(score, plan.analysis, rule_outputs, None, nets)
    share = Share("pianist", True, decide(score, plan.analysis).weigh("pianist", True, played))
    return replace(plan, shares=(share, *(s for s in plan.shares if not s.is_net)))

"""Fit the weights of the `rules` style to pianists.

    python -m agogic.training.fit_rules DATA/pianists

Rules add up, so each one's effect on the measured curves is found once. The weights then maximise
the mean correlation with the pianists of `train`, at about their size. `dev` is only measured.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from ..assets import STYLES
from ..engine.controls import Controls
from ..engine.mixer import mix
from ..engine.pipeline import perform, prepare
from ..engine.styles import RULES_STYLE, Style, save_style
from ..rules.catalogue import RULES
from ..score.arrays import Floats
from .pianists_corpus import Piece, as_take, pieces
from .pianists_measures import HEADLINE, curves, judge, summarise

ABOUT = "Rules alone, with weights fitted to pianists ((n)ASAP, CC BY-NC-SA 4.0)"
# Solo piano scores say nothing about these, or too little.
SET_BY_HAND = {
    "harmonic_pedal": 1.0,
    "melody_lead": 1.0,
    "score_legato": 0.5,
    "ensemble_balance": 1.0,
    "swell": 1.0,
    "sustained_legato": 1.0,
    "breath": 1.0,
    "groove": 1.0,
}
# Tuning cannot be fitted, swing belongs to other styles, and a pianist's detached touch would reach
# other instruments. Rules of attention are left out below, as they take longer than all the rest.
LEFT_OUT = ("intonation", "sharp", "swing", "inegales", "overall_articulation")
FITTED = [
    rule.name
    for rule in RULES.values()
    if rule.name not in SET_BY_HAND
    and not {"seed", "marks", "attention", "expectation"} & set(rule.needs)
    and not any(word in rule.name for word in LEFT_OUT)
]
MAY_INVERT = ("duration_contrast",)
PROBE = 0.5  # a weight at which the mix's limits do not bend a rule
SIZE = {"dynamics": 0.9, "rubato": 0.75, "timing": 0.6, "articulation": 0.7}  # of a pianist's
SIZE_COST, WEIGHT_COST, LEAST_WEIGHT = 0.05, 0.0005, 0.1


def covariances(piece: Piece) -> Floats:
    """[aspect, curve, curve]: of each fitted rule's effect and, last, the pianists' consensus."""
    style = Style(RULES_STYLE, rules={"harmonic_pedal": 1.0})
    plan = prepare(piece.plain, style, only_for=Controls(weights=dict.fromkeys(FITTED, 1.0)))
    flat, *each = (
        curves(piece.sheet, as_take(mix(plan, Controls(weights=weights))))
        for weights in ({}, *({name: PROBE} for name in FITTED))
    )
    found = []
    for aspect in HEADLINE:
        effects = [(played[aspect] - flat[aspect]) / PROBE for played in each]
        table = np.array([*effects, piece.consensus(aspect)]) / piece.usual_size(aspect)
        found.append(np.cov(table[:, np.isfinite(table).all(axis=0)]))
    return np.array(found)


def fit(covariance: Floats) -> dict[str, float]:
    """From [piece, aspect, curve, curve]."""
    among, with_pianists = covariance[..., :-1, :-1], covariance[..., :-1, -1]
    wanted = np.log([SIZE[aspect] for aspect in HEADLINE])

    def cost(weights: Floats) -> tuple[float, Floats]:
        along = among @ weights
        variance = (along @ weights + 1e-9)[..., None]
        r = (with_pianists @ weights)[..., None] / np.sqrt(variance)
        r_slope = with_pianists / np.sqrt(variance) - r * along / variance
        too_large = np.log(variance[..., 0]).mean(axis=0) / 2 - wanted
        value = SIZE_COST * np.sum(too_large**2) + WEIGHT_COST * np.abs(weights).sum() - r.mean()
        size_slope = 2 * SIZE_COST * too_large @ (along / variance).mean(axis=0)
        return value, size_slope + WEIGHT_COST * np.sign(weights) - r_slope.mean(axis=(0, 1))

    bounds = [(-2 * (name in MAY_INVERT), 2) for name in FITTED]
    best = minimize(cost, np.full(len(FITTED), 0.3), jac=True, bounds=bounds).x
    return {
        n: round(float(w), 2) for n, w in zip(FITTED, best, strict=True) if abs(w) >= LEAST_WEIGHT
    }


def measure(style: Style, tested: list[Piece]) -> dict[str, float]:
    return summarise([judge(p.sheet, p.curves, as_take(perform(p.plain, style))) for p in tested])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pianists", type=Path, help="the folder that holds train and dev")
    folder = parser.parse_args().pianists
    weights = fit(np.array([covariances(piece) for piece in pieces(folder / "train")]))
    style = Style(RULES_STYLE, ABOUT, rules=weights | SET_BY_HAND)
    save_style(style, STYLES / f"{RULES_STYLE}.toml")
    print(measure(style, pieces(folder / "dev")))


if __name__ == "__main__":
    main()

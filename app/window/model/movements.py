"""Curves of K and mood along the piece, as they are drawn, recorded and shifted."""

from collections.abc import Sequence

from ....engine.controls import RANGES, Control, Curve, value_at

MOVABLE = {"k": "K", "activity": "Activity", "valence": "Valence"}
JOIN_Q = 0.25  # the time in which a new stroke leaves the old curve, and rejoins it
Point = tuple[float, float]


def overdrawn(control: Control, stroke: Sequence[Point]) -> Curve:
    """The control with the stroke in place of what lay under it."""
    points = sorted((round(at_q, 3), round(value, 3)) for at_q, value in dict(stroke).items())
    start_q, end_q = points[0][0] - JOIN_Q, points[-1][0] + JOIN_Q
    old = control.points if isinstance(control, Curve) else ()
    before = [*(point for point in old if point[0] < start_q), _point(control, start_q)]
    after = [_point(control, end_q), *(point for point in old if point[0] > end_q)]
    return Curve(_without_level_runs(before * (start_q > 0) + points + after))


def shifted(name: str, curve: Curve, by: float) -> Curve:
    low, high = RANGES[name]
    return Curve(tuple((at_q, round(min(max(v + by, low), high), 3)) for at_q, v in curve.points))


def _point(control: Control, at_q: float) -> Point:
    return round(at_q, 3), round(float(value_at(control, at_q)), 3)


def _without_level_runs(points: list[Point]) -> tuple[Point, ...]:
    """A hand that rests needs only the two ends of its rest."""
    values = [None, *(value for _, value in points), None]
    return tuple(p for i, p in enumerate(points) if not values[i] == p[1] == values[i + 2])

"""The `[learned]` table of a style file, to and from the models that it describes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..models.backprop import Net
from ..models.personal.corrections import HELD_RANGE, Personal
from ..models.personal.habits import SIZE_RANGE, SLOPES, Habit, Table
from ..models.personal.measuring import ASPECTS
from ..models.personal.paper_nets import SCORE_INPUTS, UNITS, PaperNet
from ..models.personal.quantities import FINGERPRINTS, QUANTITIES
from ..score.errors import Refusal
from .controls import RANGES, check_range
from .documents import check_names, expect

NET_NAMES = ("first_time", "repeat")
NET_WEIGHTS = ("to_hidden", "hidden_bias", "to_output", "output_bias")
VALUE_RANGE = (-1000.0, 1000.0)
DECIMALS = {"dynamics": 2, "rubato": 4, "timing": 4, "articulation": 3, "asynchrony": 2}


def personal_table(personal: Personal) -> dict[str, Any]:
    table: dict[str, Any] = {"held": round(personal.held, 3), "pieces": personal.pieces}
    table["sizes"] = {name: round(size, 3) for name, size in personal.sizes.items()}
    for aspect, habit in personal.habits.items():
        slopes = zip(SLOPES, habit.slopes.round(3).tolist(), strict=True)
        table[aspect] = {name: slope for name, slope in slopes if slope}
        for quantities, keys, values in habit.tables:
            rows = sorted(zip(keys.tolist(), values.round(DECIMALS[aspect]).tolist(), strict=True))
            table[aspect][", ".join(quantities)] = {" ".join(map(str, k)): v for k, v in rows}
    return table


def nets_table(nets: Sequence[PaperNet]) -> dict[str, Any]:
    return {
        name: {key: getattr(each.net, key).round(5).tolist() for key in NET_WEIGHTS}
        for name, each in zip(NET_NAMES, nets, strict=False)
    }


def read_learned(table: Mapping[str, Any]) -> Personal | list[PaperNet]:
    """Refuses a table with a mistake in it, naming the setting."""
    if any(name in table for name in NET_NAMES):
        check_names("learned net", table, NET_NAMES)
        return [_net(f"learned.{name}", table[name]) for name in NET_NAMES if name in table]
    check_names("learned setting", table, ("pedal", "held", "pieces", "sizes", *ASPECTS))
    _number("learned.pedal", table.get("pedal", 1.0), RANGES["pedal"])
    sizes = expect("learned.sizes", table.get("sizes", {}), dict)
    check_names("learned size", sizes, ASPECTS)
    return Personal(
        {name: _habit(f"learned.{name}", table[name]) for name in ASPECTS if name in table},
        {name: _number(f"learned.sizes.{name}", size, SIZE_RANGE) for name, size in sizes.items()},
        _number("learned.held", table.get("held", 1.0), HELD_RANGE),
        [_landmarks(own) for own in expect("learned.pieces", table.get("pieces", []), list)],
    )


def _number(setting: str, value: Any, allowed: tuple[float, float] = VALUE_RANGE) -> float:
    number = expect(setting, value, float)
    check_range(setting, number, allowed)
    return number


def _landmarks(given: Any) -> list[int]:
    setting = "each entry of learned.pieces"
    return [expect(setting, mark, int) % FINGERPRINTS for mark in expect(setting, given, list)]


def _habit(setting: str, given: Any) -> Habit:
    terms = {SLOPES[0]: 1.0} | expect(setting, given, dict)
    return Habit(
        np.array([_number(f"{setting}.{name}", terms.get(name, 0.0)) for name in SLOPES]),
        [
            _table(setting, name, rows)
            for name, rows in terms.items()
            if name not in SLOPES and rows
        ],
    )


def _table(habit: str, name: str, rows: Any) -> Table:
    quantities, setting = tuple(part.strip() for part in name.split(",")), f"{habit}.{name!r:.60}"
    check_names(f"quantity in {habit}:", quantities, QUANTITIES)
    values = [_number(setting, value) for value in expect(setting, rows, dict).values()]
    try:
        keys = np.array([key.split() for key in rows], np.int64).reshape(len(rows), len(quantities))
    except (ValueError, OverflowError):
        raise Refusal(f"each key of {setting} must be a whole number for each quantity") from None
    return Table(quantities, keys.clip(-FINGERPRINTS, FINGERPRINTS), np.array(values))


def _net(setting: str, given: Any) -> PaperNet:
    check_names(f"weights in {setting}:", expect(setting, given, dict), NET_WEIGHTS)
    damaged = Refusal(f"{setting} is not a whole net; learn the style again")
    try:
        net = Net.from_arrays(given | {"squashed": False})
    except (KeyError, ValueError, TypeError, OverflowError):
        raise damaged from None
    weights = [getattr(net, name) for name in NET_WEIGHTS]
    hidden, outputs = net.hidden_bias.size, len(UNITS)
    shapes = [
        [(inputs, hidden), (hidden,), (hidden, outputs), (outputs,)]
        for inputs in (SCORE_INPUTS, SCORE_INPUTS + outputs)
    ]
    is_sound = all((np.abs(each) < VALUE_RANGE[1]).all() for each in weights)
    if [each.shape for each in weights] not in shapes or not is_sound:
        raise damaged
    return PaperNet(net)

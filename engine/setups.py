"""A set-up: a piece with everything that the user chose for it, in a file of its own."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from ..assets import DEMOS, STYLES
from ..score.corrections import Corrections
from ..score.errors import Refusal, naming
from .controls import RANGES, Control, Controls, Curve, PartControls
from .documents import check_names, expect, expect_pairs, read_document, write_document
from .styles import DEFAULT_STYLE, Style, built_in_style, load_style, style_from_table, style_table

SETUP_SUFFIX = ".agogic"
DEMO_PREFIX = "demo:"  # a demo's path differs from one install to the next


@dataclass(frozen=True)
class Setup:
    file: Path
    style: str | Style = DEFAULT_STYLE
    seed: int | None = None
    listener: str = "default"
    corrections: Corrections = field(default_factory=Corrections)
    drum_switches: Mapping[int, bool] = field(default_factory=dict)
    controls: Controls = field(default_factory=Controls)


def open_setup(path: str | Path) -> Setup:
    """The set-up that a file holds or, for a piece of music, the default one."""
    path = Path(path)
    if path.suffix.lower() != SETUP_SUFFIX:
        return Setup(path)
    with naming(path):
        table = read_document(path)
        check_names("setting", table, [setting.name for setting in fields(Setup)])
        if "file" not in table:
            raise Refusal("names no file to play")
        file = expect("file", table["file"], str)
        folder = DEMOS if file.startswith(DEMO_PREFIX) else path.resolve().parent
        return Setup(
            Path(os.path.normpath(folder / file.removeprefix(DEMO_PREFIX))),
            _read_style(table.get("style", DEFAULT_STYLE)),
            expect("seed", table["seed"], int) if "seed" in table else None,
            expect("listener", table.get("listener", "default"), str),
            _read_corrections(expect("corrections", table.get("corrections", {}), dict)),
            {
                part: expect("a drum switch", on, bool)
                for part, on in _by_part(table, "drum_switches")
            },
            _read_controls(expect("controls", table.get("controls", {}), dict)),
        )


def save_setup(setup: Setup, path: str | Path) -> None:
    """The piece is named by its path from here; a style that is not built in is kept whole."""
    style, controls = load_style(setup.style), setup.controls
    is_built_in = (STYLES / f"{style.name}.toml").is_file() and built_in_style(style.name) == style
    moved = {name: getattr(controls, name) for name in RANGES}
    table = {
        "file": _name_from(Path(path).resolve().parent, setup.file.resolve()),
        "style": style.name if is_built_in else {"name": style.name, **style_table(style)},
        "seed": setup.seed,
        "listener": setup.listener,
        "corrections": {
            k: value for k, value in vars(setup.corrections).items() if value is not None
        },
        "drum_switches": {str(part): on for part, on in setup.drum_switches.items()},
        "controls": {name: c.points if isinstance(c, Curve) else c for name, c in moved.items()}
        | {
            "weights": dict(controls.weights),
            "parts": {str(part): asdict(each) for part, each in controls.parts.items()},
        },
    }
    write_document(path, {name: value for name, value in table.items() if value is not None})


def _name_from(folder: Path, file: Path) -> str:
    if file.parent == DEMOS.resolve():
        return DEMO_PREFIX + file.name
    with suppress(ValueError):  # Windows has no relative path between two drives
        file = Path(os.path.relpath(file, folder))
    return file.as_posix()


def _read_style(value: Any) -> str | Style:
    if isinstance(value, str):
        return value
    table = expect("style", value, dict)
    with naming("style"):
        return style_from_table(expect("name", table.pop("name", "custom"), str), table)


def _by_part(table: Mapping[str, Any], setting: str) -> list[tuple[int, Any]]:
    entries = expect(setting, table.get(setting, {}), dict)
    if not all(part.isdecimal() and len(part) < 9 for part in entries):
        raise Refusal(f"{setting} must go by part numbers, from 0")
    return [(int(part), value) for part, value in entries.items()]


def _read_corrections(table: Mapping[str, Any]) -> Corrections:
    check_names("correction", table, [setting.name for setting in fields(Corrections)])
    removed = expect("phrase_ends_removed", table.get("phrase_ends_removed", []), list)
    return Corrections(
        expect("key_lock", table["key_lock"], int) if "key_lock" in table else None,
        expect_pairs("key_changes", table.get("key_changes", []), int),
        expect_pairs("phrase_ends_added", table.get("phrase_ends_added", []), int),
        tuple(expect("phrase_ends_removed", at_q, float) for at_q in removed),
    )


def _read_controls(table: Mapping[str, Any]) -> Controls:
    check_names("control", table, [setting.name for setting in fields(Controls)])
    weights = expect("weights", table.get("weights", {}), dict)
    return Controls(
        **{name: _read_control(name, table[name]) for name in RANGES if name in table},
        weights={rule: expect(rule, weight, float) for rule, weight in weights.items()},
        parts={
            part: _read_part(expect("a part", each, dict))
            for part, each in _by_part(table, "parts")
        },
    )


def _read_control(name: str, value: Any) -> Control:
    if isinstance(value, list):
        return Curve(expect_pairs(name, value, float))
    return expect(name, value, float)


def _read_part(table: Mapping[str, Any]) -> PartControls:
    check_names("setting of a part", table, [setting.name for setting in fields(PartControls)])
    return PartControls(
        expect("amount", table.get("amount", 1.0), float),
        expect("muted", table.get("muted", False), bool),
    )

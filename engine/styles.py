"""Styles: which net plays, and how much of each rule."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, get_args

from ..assets import STYLES
from ..rules import Sync
from ..score.errors import Refusal, naming
from .controls import RANGES, WEIGHT_RANGE, check_range
from .documents import check_names, expect, read_document, write_document
from .home import home

DEFAULT_STYLE = "pianist"
RULES_STYLE = "rules"  # the far end of the balance control
NETS = ("pianist", "padova")
LEARNED = "learned"  # the share that a learned style adds
# The corners of the mood pad, as (activity, valence).
MOODS = {"happy": (1, 1), "tender": (-1, 1), "sad": (-1, -1), "angry": (1, -1)}
LEVEL_RANGE_DB = (-20.0, 20.0)


@dataclass(frozen=True)
class Style:
    name: str
    about: str = ""
    net: str | None = None
    tempo: float = 1.0  # speed, as a factor
    level_db: float = 0.0
    dynamics: float = 1.0  # scales every change of level; 0 for instruments without touch
    sync: Sync = "top"  # which of the notes that start together the timing rules follow
    keep_bars: bool = False  # time that a rule takes is given back within the bar
    overrule: tuple[str, ...] = ()  # decision rules that are not to fire
    rules: Mapping[str, float] = field(default_factory=dict)
    learned: Mapping[str, Any] = field(default_factory=dict)  # what `agogic learn` found


def style_files() -> dict[str, Path]:
    """The built-in styles and then the user's own, by name."""
    built_in = {path.stem: path for path in sorted(STYLES.glob("*.toml"))}
    own = {path.stem: path for path in sorted((home() / "styles").glob("*.toml"))}
    return built_in | {name: path for name, path in own.items() if name not in built_in}


def load_style(style: str | Path | Style) -> Style:
    """A style by its name or from its file."""
    if isinstance(style, Style):
        return style
    files = style_files()
    if isinstance(style, str) and (path := files.get(style) or files.get(style.lower())):
        return built_in_style(path.stem) if path.parent == STYLES else _read_style(path)
    path = Path(style)
    if path.name == str(style) and not path.suffix and not path.is_file():
        check_names("style", [path.name], files)
    return _read_style(path)


@cache
def built_in_style(name: str) -> Style:
    return _read_style(STYLES / f"{name}.toml")


def save_style(style: Style, path: str | Path) -> None:
    write_document(path, style_table(style))


def _read_style(path: Path) -> Style:
    with naming(path):
        return style_from_table(path.stem, read_document(path))


def style_table(style: Style) -> dict[str, Any]:
    plain = Style(style.name)
    return {k: value for k, value in vars(style).items() if value != getattr(plain, k)} | {
        "rules": dict(style.rules)
    }


def style_from_table(name: str, table: Mapping[str, Any]) -> Style:
    from ..rules.catalogue import RULES  # slow to import, and not needed for listing styles
    from ..rules.decisions import OPTIONAL

    settings = [setting.name for setting in fields(Style)[1:]]
    if misplaced := [key for key in table if key in RULES]:
        raise Refusal(f"{misplaced[0]} is a rule, and belongs under a line that says [rules]")
    check_names("setting", table, settings)
    weights = expect("rules", table.get("rules", {}), dict)
    if misplaced := [key for key in weights if key in settings]:
        raise Refusal(f"{misplaced[0]} is no rule, and belongs above the line that says [rules]")
    check_names("rule", weights, RULES)
    overruled = expect("overrule", table.get("overrule", []), list)
    style = Style(
        name,
        about=expect("about", table.get("about", ""), str),
        net=expect("net", table["net"], str) if "net" in table else None,
        tempo=expect("tempo", table.get("tempo", 1.0), float),
        level_db=expect("level_db", table.get("level_db", 0.0), float),
        dynamics=expect("dynamics", table.get("dynamics", 1.0), float),
        sync=table.get("sync", "top"),
        keep_bars=expect("keep_bars", table.get("keep_bars", False), bool),
        overrule=tuple(expect("overrule", name, str) for name in overruled),
        rules={rule: expect(rule, weight, float) for rule, weight in weights.items()},
        learned=expect("learned", table.get("learned", {}), dict),
    )
    check_names("net", [] if style.net is None else [style.net], NETS)
    check_names("sync", [expect("sync", style.sync, str)], get_args(Sync))
    check_names("decision to overrule", style.overrule, OPTIONAL)
    check_range("dynamics", style.dynamics, RANGES["dynamics"])
    check_range("tempo", style.tempo, RANGES["tempo"])
    check_range("level_db", style.level_db, LEVEL_RANGE_DB)
    for rule, weight in style.rules.items():
        check_range(rule, weight, WEIGHT_RANGE)
    if style.learned:
        from .learned import read_learned

        read_learned(style.learned)
    return style

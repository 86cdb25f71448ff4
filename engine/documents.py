"""The TOML files that users keep and edit, read with errors that name the setting."""

import math
import re
import tomllib
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import tomli_w

from ..score.errors import Refusal
from ..score.limits import read_limited
from ..score.output import replacing

FORMAT = 1
MAX_BYTES = 4 * 2**20
KIND_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}

Value = TypeVar("Value")


def read_document(path: Path) -> dict[str, Any]:
    data = read_limited(path, MAX_BYTES)
    try:
        text = data.decode("utf-8-sig")
        document = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise Refusal("not UTF-8 text; save it again with that encoding") from error
    except RecursionError as error:
        raise Refusal("lists or tables are nested too deeply") from error
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
        raise Refusal(f"not valid TOML: {error}" + f": {line[:80]!r}" * bool(line)) from error
    if not document:
        raise Refusal("holds no settings")
    if (version := expect("format", document.pop("format", FORMAT), int)) != FORMAT:
        raise Refusal(f"has format {version}, but this version of Agogic reads format {FORMAT}")
    return document


def write_document(path: str | Path, document: Mapping[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(tomli_w.dumps({"format": FORMAT, **document}), encoding="utf-8")


def expect(setting: str, value: Any, kind: type[Value]) -> Value:
    """The value, if it is of this kind. A whole number will do for a number."""
    if kind is float and type(value) is int and abs(value) < 2**63:
        value = float(value)
    if type(value) is not kind or (isinstance(value, float) and not math.isfinite(value)):
        raise Refusal(f"{setting} must be {KIND_NAMES[kind]}, not {value!r:.60}")
    return value


def expect_pairs(setting: str, value: Any, second: type[Value]) -> tuple[tuple[float, Value], ...]:
    """A list of [position in quarters, value]."""
    pairs = [
        expect(f"each entry of {setting}", pair, list) for pair in expect(setting, value, list)
    ]
    if any(len(pair) != 2 for pair in pairs):
        raise Refusal(f"each entry of {setting} must be [position, value]")
    return tuple((expect(setting, at, float), expect(setting, v, second)) for at, v in pairs)


def check_names(what: str, given: Collection[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            close = get_close_matches(name.lower()[:80], known, n=1)
            advice = f"did you mean {close[0]}?" if close else f"there are {', '.join(known)}"
            raise Refusal(f"unknown {what} {name!r:.60}; {advice}")

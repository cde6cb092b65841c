"""Changes a rubric's settings in its TOML text, and leaves the comments and all else as they were typed."""

import itertools
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from grader.resources import RUBRICS
from grader.rubric.loading import read_rubric_file, read_with_bases
from grader.rubric.schema import Amount, RubricFile
from grader.toml_values import as_toml

Key = tuple[str, ...]
Settings = Mapping[Key, Any]
"""The new value of each key. None removes one."""

_ADDED = "manual"
_EXTENDING = """\
# This assignment is the built-in rubric {base}, with the changes below. You can edit this file by hand.
format = 1
extends = {base}
name = {name}
"""


def extending(base: str, name: str) -> str:
    return _EXTENDING.format(base=tomlkit.string(base).as_string(), name=tomlkit.string(name).as_string())


def is_built_in(path: Path) -> bool:
    return path.parents[1] == RUBRICS


def editable_text(path: Path, text: str) -> str:
    """Return the rubric's text or, since a built-in one is never edited, that of a file which extends it."""
    return extending(path.parent.name, path.parent.name) if is_built_in(path) else text


def with_settings(path: Path, text: str, settings: Settings) -> str:
    """Return the text with these settings. Raise UsageError if the rubric would then be invalid."""
    line_end, edited = "\r\n" if "\r\n" in text else "\n", text.replace("\r\n", "\n").removesuffix("\n") + "\n"
    for key, value in settings.items():
        edited = _with_value(edited, key, value)
    read_rubric_file(path, edited)
    return edited.replace("\n", line_end)


def points_settings(rubric: RubricFile, points: Mapping[str, float]) -> dict[Key, Any]:
    """Return the settings that give criteria these points. Deductions, levels and the pass mark keep their shares."""
    settings: dict[Key, Any] = {}
    for name, new in points.items():
        old = rubric.criteria[name]
        settings["criteria", name, "points"] = new
        if new and old.points:
            for code, amount in old.deduct.items():
                if not amount.is_percent:
                    settings["criteria", name, "deduct", code] = _scaled(amount, old.points, new)
            if any(level.points.number and not level.points.is_percent for level in old.levels):
                settings["criteria", name, "levels"] = [
                    {"points": _scaled(level.points, old.points, new), "title": level.title} for level in old.levels
                ]
    if settings and not rubric.pass_mark.is_percent:
        settings["pass_mark",] = f"{100 * rubric.pass_mark.number / rubric.max_score:.4g}%"
    return settings


def unused_criterion_id(rubric: RubricFile) -> str:
    return next(name for number in itertools.count(1) if (name := f"{_ADDED}{number}") not in rubric.criteria)


def was_added_in_a_page(criterion_id: str) -> bool:
    return criterion_id.removeprefix(_ADDED).isdecimal()


def inherits(path: Path, text: str, key: Key) -> bool:
    """Whether the key would still have a value from the rubric that this one extends, once removed here."""
    if "extends" not in (content := tomllib.loads(text)):
        return False
    value: Any = read_with_bases(path, tomlkit.dumps({"extends": content["extends"]}))
    for part in key:
        value = value.get(part) if isinstance(value, dict) else None
    return value is not None


def _scaled(amount: Amount, old: float, new: float) -> float | str:
    """Return the same share of the new points, in tenths where that is close enough."""
    if amount.is_percent:
        return f"{amount.number:g}%"
    exact = min(new, amount.number * new / old)
    return exact if exact == new else min(new, round(exact, 1 if exact >= 1 else 2))


def _with_value(text: str, key: Key, value: Any) -> str:
    """The text is parsed again for each value: after one edit, tomlkit loses track of a table whose keys lie apart."""
    document = tomlkit.parse(text)
    table: Any = document
    for depth, part in enumerate(key[:-1], 1):
        if not isinstance(table.get(part), Mapping):
            if value is None:
                return text
            is_inline = isinstance(table, InlineTable)
            table[part] = tomlkit.inline_table() if is_inline else tomlkit.table(is_super_table=depth < len(key) - 1)
        table = table[part]
    if value is None:
        table.pop(key[-1], None)
    else:
        table[key[-1]] = as_toml(value)
    return document.as_string()

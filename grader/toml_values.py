"""Turns a value into TOML as a person would type it."""

from typing import Any

import tomlkit


def as_toml(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: as_toml(inner) for name, inner in value.items()})
        return table
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(map(as_toml, value))
        return items.multiline(any(isinstance(item, dict) for item in value))
    return int(value) if isinstance(value, float) and value.is_integer() else value

"""The text files that are written for an instructor."""

import json
import re
from pathlib import Path
from typing import Any

import jinja2

from grader.errors import Message, UsageError


def render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"quoted": _quoted, "inline": _inline}
    return environment.get_template(template).render(**values)


def _quoted(value: object) -> str:
    """JSON's strings, numbers and lists are valid in both TOML and YAML."""
    return json.dumps(value, ensure_ascii=False)


def _inline(value: object) -> str:
    """A dictionary as a TOML table on one line."""
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return f"'{value}'"  # Code is easier to read without backslashes.
    if not isinstance(value, dict):
        return _quoted(value)
    keys = (key if re.fullmatch("[a-z0-9_]+", key) else _quoted(key) for key in value)
    pairs = ", ".join(f"{key} = {_inline(entry)}" for key, entry in zip(keys, value.values(), strict=True))
    return f"{{ {pairs} }}" if pairs else "{}"


def require_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise UsageError(
            Message(
                f"{folder} is not empty. Choose another folder, or remove it first.", "folder-not-empty", folder=folder
            )
        )

"""Reads the TOML files that instructors edit, with errors that name the key."""

import difflib
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from grader.errors import UsageError
from grader.text import decoded, may_be_garbled

UNKNOWN_KEY = "unknown key"
_KANA = re.compile("[ぁ-ヶ]")


class TomlTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


TableType = TypeVar("TableType", bound=TomlTable)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from error


def parse_toml(content: bytes, path: Path) -> dict[str, Any]:
    text, encoding = decoded(content)
    if may_be_garbled(text, encoding) and not _KANA.search(text):
        raise UsageError(f"{path} could be in more than one encoding. Save it as UTF-8.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(
            f"{path} is not valid TOML: {error}.\n"
            'Look for full-width characters and curly quotes, and put Japanese keys in straight quotes ("性別").'
        ) from error


def validated(
    table: type[TableType], content: dict[str, Any], path: Path, explain: Callable[[list[str], str], str] | None = None
) -> TableType:
    """`explain` is given a faulty key's parts and the problem, and returns a more helpful account of it."""
    try:
        return table.model_validate(content)
    except ValidationError as error:
        problems = {}
        for problem in error.errors():
            parts = [str(part) for part in problem["loc"] if part != "[key]"]
            is_unknown = problem["type"] in ("extra_forbidden", "unexpected_keyword_argument")
            why = UNKNOWN_KEY if is_unknown else problem["msg"].removeprefix("Value error, ")
            problems[".".join(parts)] = explain(parts, why) if explain else why
        raise UsageError(
            "\n".join(f"{path}: {key}: {why}".replace(": : ", ": ") for key, why in problems.items())
        ) from None


def one_of(word: str, known: Any, what: str) -> str:
    if word not in known:
        close = difflib.get_close_matches(word, list(known), n=1)
        advice = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(sorted(known))}"
        raise ValueError(f"{word!r} is not {what}; {advice}")
    return word

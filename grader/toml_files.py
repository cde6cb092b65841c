"""Reads the TOML files that instructors edit, with errors that name the key."""

import difflib
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from grader.errors import Message, UsageError, with_text
from grader.text import decoded, may_be_garbled

UNKNOWN_KEY = Message("unknown key", "reason-unknown-key")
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
        raise UsageError(
            Message(
                f"{path} cannot be read: {error.strerror}.", "file-unreadable", file=path, reason=error.strerror or ""
            )
        ) from error


def parse_toml(content: bytes, path: Path) -> dict[str, Any]:
    text, encoding = decoded(content)
    if may_be_garbled(text, encoding) and not _KANA.search(text):
        raise UsageError(
            Message(f"{path} could be in more than one encoding. Save it as UTF-8.", "toml-encoding", file=path)
        )
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"\(at line (\d+)", str(error))  # Otherwise it is at the end.
        raise UsageError(
            Message(
                f"{path} is not valid TOML: {error}.\n"
                'Look for full-width characters and curly quotes, and put Japanese keys in straight quotes ("性別").',
                "toml-syntax",
                file=path,
                line=place[1] if place else str(len(text.splitlines())),
                reason=str(error).partition(" (at ")[0],
            )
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
            if isinstance(cause := problem.get("ctx", {}).get("error"), ValueError):
                why = with_text(cause, why)
            problems[".".join(parts)] = explain(parts, why) if explain else why
        raise UsageError(_about_keys(path, problems)) from None


def _about_keys(path: Path, problems: dict[str, str]) -> Message:
    """The terminal lists every fault, and a page names the first."""
    text = "\n".join(f"{path}: {key}: {why}".replace(": : ", ": ") for key, why in problems.items())
    key, why = next(iter(problems.items()))
    if not key:
        return Message(text, "toml-invalid", file=path, reason=why)
    return Message(text, "toml-key", file=path, key=key, reason=why, more=len(problems) - 1)


def one_of(word: str, known: Any, what: str) -> str:
    if word not in known:
        close = difflib.get_close_matches(word, list(known), n=1)
        advice = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(sorted(known))}"
        raise ValueError(f"{word!r} is not {what}; {advice}")
    return word

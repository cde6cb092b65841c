"""Changes decisions.toml, and leaves everything else in it as it was typed."""

import contextlib
import re
import tomllib
from collections.abc import Callable, Mapping, MutableMapping
from functools import partial
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable, Item, Table

from grader.errors import UsageError
from grader.scoring.decisions import Decision, Decisions

_HEADER = re.compile(r"^[ \t]*\[[^\n]*", re.M)
_ENDING_COMMENTS = re.compile(r"(?:^[ \t]*(?:#.*)?\n)*\Z", re.M)

Key = tuple[str, ...]
Tables = Mapping[Key, Mapping[str, Any]]
"""What each of some tables is to hold."""


def with_decisions(text: str, before: Decisions, changed: Mapping[str, Decision]) -> tuple[str, Decisions]:
    """`before` is what the text says now, and `changed` is by the name of each student's table."""
    wanted = before.model_copy(update={"students": {**before.students, **changed}})
    tables: Tables = {("students", name): new.model_dump(exclude_defaults=True) for name, new in changed.items()}
    return _rewritten(text, tables, wanted)


def with_saved_comments(text: str, before: Decisions, comments: dict[str, list[str]]) -> tuple[str, Decisions]:
    wanted = before.model_copy(update={"saved_comments": comments})
    return _rewritten(text, {("saved_comments",): comments}, wanted)


def _rewritten(text: str, tables: Tables, wanted: Decisions) -> tuple[str, Decisions]:
    """tomlkit needs a second for a large class's file, so it first gets only the lines under each table's header.

    That is not enough for a table that was typed in another form, so the outcome is read back before it is trusted.
    """
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n").removesuffix("\n") + "\n"
    ways: list[Callable[[], str]] = [partial(_edited_by_section, text, tables), partial(_edited, text, tables)]
    for edit in ways:
        with contextlib.suppress(TOMLKitError, ValueError, TypeError):
            edited = edit()
            read = Decisions.model_validate(tomllib.loads(edited))
            if _without_empty_tables(read) == _without_empty_tables(wanted):
                return edited.replace("\n", line_end), read
    headers = ", ".join(f"[{'.'.join(key)}]" for key in tables)
    raise UsageError(f"The decisions file cannot be changed safely. Put these under a header of their own: {headers}")


def _without_empty_tables(decisions: Decisions) -> Decisions:
    nothing = Decision()
    students = {name: decision for name, decision in decisions.students.items() if decision != nothing}
    return decisions.model_copy(update={"students": students})


def _edited_by_section(text: str, tables: Tables) -> str:
    for key, values in tables.items():
        if section := _section(text, key):
            start, end = section
            text = text[:start] + _edited(text[start:end], {key: values}) + text[end:]
        elif values:
            text += ("" if text.endswith("\n\n") else "\n") + _edited("", {key: values})
    return text


def _section(text: str, key: Key) -> tuple[int, int] | None:
    """From the table's header to its last value. Comments after that are about the next table."""
    for mention in re.finditer(re.escape(key[-1]), text):
        header = _HEADER.match(text, text.rfind("\n", 0, mention.start()) + 1)
        if header and _is_the_header(header[0], key):
            following = _HEADER.search(text, header.end())
            section = text[header.start() : following.start() if following else len(text)]
            return header.start(), header.start() + len(_ENDING_COMMENTS.sub("", section))
    return None


def _is_the_header(line: str, key: Key) -> bool:
    empty_table: dict[str, Any] = {}
    for part in reversed(key):
        empty_table = {part: empty_table}
    with contextlib.suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(line) == empty_table
    return False


def _edited(text: str, tables: Tables) -> str:
    document = tomlkit.parse(text)
    for key, values in tables.items():
        table: Any = document
        for part in key:
            if part not in table:
                is_inline = isinstance(table, InlineTable)
                table[part] = tomlkit.inline_table() if is_inline else tomlkit.table(is_super_table=part != key[-1])
            table = table[part]
        _update(table, values)
    return document.as_string()


def _update(table: MutableMapping[str, Any], values: Mapping[str, Any]) -> None:
    """A value that stays is not touched, so it keeps its spelling."""
    for name, value in values.items():
        if isinstance(value, dict) and isinstance(table.get(name), MutableMapping):
            _update(table[name], value)
        elif name not in table or table[name] != value:
            table[name] = _as_toml(value)
    for name in [name for name in table if name not in values]:
        _remove(table, name)


def _remove(table: MutableMapping[str, Any], name: str) -> None:
    """A comment beside the value stays, on a line of its own."""
    if isinstance(table[name], MutableMapping) and not isinstance(table[name], InlineTable):
        _update(table[name], {})
        return
    item = table.item(name) if isinstance(table, Table) else None
    comment = item.trivia.comment if isinstance(item, Item) else ""
    del table[name]
    if comment and isinstance(table, Table):
        table.add(tomlkit.comment(comment.removeprefix("#").strip()))


def _as_toml(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _as_toml(inner) for name, inner in value.items()})
        return table
    return int(value) if isinstance(value, float) and value.is_integer() else value

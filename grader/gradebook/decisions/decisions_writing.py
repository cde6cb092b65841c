"""Changes decisions.toml, and leaves everything else in it as it was typed."""

import contextlib
import itertools
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from grader.errors import UsageError
from grader.scoring.decisions import Decision, Decisions, Everyone
from grader.toml_values import as_toml

_HEADER = re.compile(r"^[ \t]*\[[^\n]*", re.M)
_COMMENT = re.compile(r"""^(?:[^#"'\n]|"(?:\\.|[^"\\\n])*"|'[^'\n]*')*+(#.*)""", re.M)
_ENDING_COMMENTS = re.compile(r"(?:^[ \t]*(?:#.*)?\n)*\Z", re.M)

Key = tuple[str, ...]
Tables = Mapping[Key, Mapping[str, Any]]
"""The wanted contents of some tables, by each table's key."""


def with_decisions(text: str, before: Decisions, changed: Mapping[str, Decision]) -> tuple[str, Decisions]:
    """Return the text with the changed decisions written into it, and the decisions that it then holds.

    `before` is what the text says now, and `changed` is keyed by the name of each student's table.
    """
    wanted = before.model_copy(update={"students": {**before.students, **changed}})
    tables: Tables = {("students", name): new.model_dump(exclude_defaults=True) for name, new in changed.items()}
    return _rewritten(text, tables, wanted)


def with_saved_comments(text: str, before: Decisions, comments: dict[str, list[str]]) -> tuple[str, Decisions]:
    wanted = before.model_copy(update={"saved_comments": comments})
    return _rewritten(text, {("saved_comments",): comments}, wanted)


def with_everyone(text: str, before: Decisions, everyone: Everyone) -> tuple[str, Decisions]:
    old, new = before.everyone.as_json(), everyone.as_json()
    tables: Tables = {("everyone", key): new.get(key, {}) for key in old | new if old.get(key) != new.get(key)}
    return _rewritten(text, tables, before.model_copy(update={"everyone": everyone}))


def as_new_file(decisions: Decisions) -> str:
    tables: dict[Key, Mapping[str, Any]] = {("everyone", key): one for key, one in decisions.everyone.as_json().items()}
    tables["saved_comments",] = decisions.saved_comments
    tables |= {("students", name): one.model_dump(exclude_defaults=True) for name, one in decisions.students.items()}
    return _rewritten(f"format = {decisions.format}", tables, decisions)[0]


def _rewritten(text: str, tables: Tables, wanted: Decisions) -> tuple[str, Decisions]:
    """Return the text with these tables rewritten, and the decisions that it then holds.

    For a large class's file tomlkit needs a second, so it first gets only the lines under each table's header. That is
    not enough for a table that was typed in another form, so the outcome is read back before it is trusted.
    """
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n").removesuffix("\n") + "\n"
    ways: list[Callable[[], str]] = [partial(_edited_by_section, text, tables), partial(_edited, text, tables)]
    for edit in ways:
        with contextlib.suppress(TOMLKitError, ValueError, TypeError, LookupError):
            edited = edit()
            read = Decisions.model_validate(_parsed(edited))
            if _without_empty_tables(read) == _without_empty_tables(wanted):
                return edited.replace("\n", line_end), read
    headers = ", ".join(f"[{'.'.join(key)}]" for key in tables)
    raise UsageError(f"The decisions file cannot be changed safely. Put these under a header of their own: {headers}")


def _parsed(text: str) -> dict[str, Any]:
    """Parse the text as tomllib does. If each student has one section, only changed sections are parsed again."""
    starts = [0, *(header.start() for header in _HEADER.finditer(text)), len(text)]
    sections = [text[start:end] for start, end in itertools.pairwise(starts)]
    with contextlib.suppress(tomllib.TOMLDecodeError):  # What looked like a header may have been inside a text.
        parts = [_parsed_section(section) for section in sections]
        students = [item for part in parts[1:] for item in part.get("students", {}).items()]
        others = "".join(section for section, part in zip(sections, parts, strict=True) if "students" not in part)
        if "students" not in parts[0] and len(dict(students)) == len(students):
            return {**_parsed_section(others), "students": dict(students)}
    return tomllib.loads(text)


_parsed_section = lru_cache(maxsize=2**13)(tomllib.loads)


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
    """Return a table's span, from its header to its last value. Comments after that belong to the next table."""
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
    """Return the text with these tables edited by tomlkit.

    The text is parsed again for each value: after one edit, tomlkit loses track of a table whose keys lie apart.
    """
    edited = text
    for key, values in tables.items():
        old = tomllib.loads(edited)
        for part in key:
            old = old.get(part, {})
        for path, value in _steps(key, old, values):
            edited = _with_one_value(edited, path, value, header_length=len(key))
    # A comment beside a value that was removed stays, on a line of its own.
    lost = Counter(_COMMENT.findall(text)) - Counter(_COMMENT.findall(edited))
    return edited + "".join(f"{comment}\n" for comment in lost.elements())


def _steps(key: Key, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[tuple[Key, Any]]:
    """Yield the key and new value of each change, with None for a removal.

    An unchanged value is skipped, so that it keeps its spelling.
    """
    for name in {**new, **old}:
        if isinstance(old.get(name), dict):
            yield from _steps((*key, name), old[name], new.get(name, {}))
        if name not in new or (old.get(name) != new[name] and not isinstance(old.get(name), dict)):
            yield (*key, name), new.get(name)


def _with_one_value(text: str, path: Key, value: Any, header_length: int) -> str:
    document = tomlkit.parse(text)
    table: Any = document
    outer: Any = None
    for length, part in enumerate(path[:-1], 1):
        if part not in table and value is None:
            return text
        if part not in table:
            is_inline = isinstance(table, InlineTable) or length > header_length
            table[part] = tomlkit.inline_table() if is_inline else tomlkit.table(is_super_table=length < header_length)
        outer, table = table, table[part]
    if value is None:
        table.pop(path[-1], None)
    else:
        table[path[-1]] = as_toml(value)
    if isinstance(table, InlineTable) and len(path) > header_length + 1:
        outer[path[-2]] = as_toml(table.unwrap())  # tomlkit spaces an inline table unevenly after a change.
    return document.as_string().removesuffix("\n") + "\n"

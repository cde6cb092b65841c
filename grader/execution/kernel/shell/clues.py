"""Facts about a failure that are gone once the run has ended: what a misspelt name is close to, and which columns
a model could not take.
"""

import builtins
import difflib
import inspect
import re
import sys
import traceback
from collections.abc import Iterable
from typing import Any

import pandas

_CLOSE, _MOST_ALTERNATIVES, _MOST_COLUMNS = 0.6, 2, 8


def clues(error: BaseException) -> dict[str, Any]:
    """Fields of an `evidence.Failure`."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    variables = {
        name: value
        for frame in frames
        if frame.f_globals.get("__name__") == "__main__"
        for name, value in (frame.f_globals | dict(frame.f_locals)).items()
    }
    unknown, known = _unknown_name(error, variables)
    by_case = {name.casefold(): name for name in known if isinstance(name, str) and name != unknown and name[:1] != "_"}
    close = difflib.get_close_matches(unknown.casefold(), by_case, _MOST_ALTERNATIVES, _CLOSE) if unknown else []
    given = (frame.f_locals.get("X") for frame in frames if frame.f_globals.get("__name__", "").startswith("sklearn"))
    table = next((one for one in given if isinstance(one, pandas.DataFrame)), None)
    return {
        "unknown": unknown if close else "",
        "alternatives": [by_case[name] for name in close],
        "columns": [] if table is None else _unusable_columns(table, str(error))[:_MOST_COLUMNS],
    }


def _unknown_name(error: BaseException, variables: dict[str, Any]) -> tuple[str, Iterable[Any]]:
    """The name that was not found, and those among which it was looked for."""
    quoted = "".join(re.findall(r"'([^']{1,80})'", str(error))[:1])
    if isinstance(error, NameError):
        return error.name or "", [*variables, *dir(builtins)]
    if isinstance(error, AttributeError) and error.name:
        return error.name, dir(error.obj)
    if isinstance(error, ModuleNotFoundError):
        package, _, name = (error.name or "").rpartition(".")
        return name, [own.rpartition(".")[2] for own in list(sys.modules) if own.rpartition(".")[0] == package]
    if isinstance(error, ImportError):
        return quoted, dir(sys.modules.get(error.name or ""))
    if isinstance(error, KeyError):
        tables = (value for value in variables.values() if isinstance(value, pandas.DataFrame))
        return quoted, [column for table in tables for column in table.columns]
    if isinstance(error, TypeError) and "unexpected keyword" in str(error):
        return quoted, _keywords_named_in(error, variables)
    return "", ()


def _keywords_named_in(error: BaseException, variables: dict[str, Any]) -> list[str]:
    """The error names the function, unless a library checks the arguments for it."""
    wrapped = [frame.f_locals.get("func") for frame, _ in traceback.walk_tb(error.__traceback__)]
    name = re.split(r"[.(]", str(error))[0]
    modules = [value for value in variables.values() if inspect.ismodule(value)]
    named = [variables.get(name), *(vars(module).get(name) for module in modules)]
    return [keyword for one in (*named, *wrapped) if callable(one) for keyword in inspect.signature(one).parameters]


def _unusable_columns(table: pandas.DataFrame, message: str) -> list[str]:
    if "NaN" in message:
        return [str(name) for name in table.columns[table.isna().any()]]
    return (
        list(map(str, table.select_dtypes(exclude=["number", "bool"]).columns)) if "string to float" in message else []
    )

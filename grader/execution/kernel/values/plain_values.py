"""Takes a variable's value apart into single numbers and small tables, whatever holds them."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

NUMBERS = (int, float, np.integer, np.floating, np.bool_)
_SCALARS = (*NUMBERS, str)
_SEQUENCES = (list, tuple)
_DEEPEST, _MOST_MEMBERS = 3, 16
_MOST_VALUES, _LONGEST_SERIES, _THINNED = 30_000, 3000, 200
_MOST_COLUMNS, _MOST_WORDS = 200, 40


class Plain(NamedTuple):
    name: str
    owner: Any
    """The object that the numbers were taken from."""
    numbers: Any
    """Rows by columns, or a single float. None for a table that is too large."""
    size: int = 0
    names: list[str] | None = None
    words: list[list[str]] | None = None


def taken_apart(name: str, value: Any, depth: int = 0) -> Iterator[Plain]:
    if isinstance(value, NUMBERS):
        yield Plain(name, value, _as_a_float(value))
    elif (table := _table(name, value)) is not None:
        yield table
        if isinstance(value, Mapping) or (isinstance(value, _SEQUENCES) and not isinstance(value[0], _SCALARS)):
            yield from _members(name, value, depth) if len(value) < 5 else ()
    else:
        yield from _members(name, value, depth)


def _as_a_float(number: Any) -> float:
    return float(number) if not isinstance(number, int) or abs(number) < 1e300 else np.inf


def _members(name: str, value: Any, depth: int) -> Iterator[Plain]:
    module = type(value).__module__
    members: Any = ()
    if isinstance(value, Mapping):
        members = ((f"[{key!r}]"[:40], member) for key, member in value.items())
    elif isinstance(value, _SEQUENCES):
        members = ((f"[{at}]", member) for at, member in enumerate(value))
    elif module.startswith("statsmodels") and hasattr(value, "params"):
        members = [(".params", value.params)]
    elif hasattr(type(value), "named_parameters"):  # A PyTorch module.
        members = ((f".{key}", member) for key, member in value.named_parameters())
    elif _is_the_notebooks(value) and hasattr(value, "__dict__"):
        members = ((f".{key}", member) for key, member in vars(value).items())
    for suffix, member in itertools.islice(members, _MOST_MEMBERS if depth < _DEEPEST else 0):
        yield from taken_apart(name + suffix, member, depth + 1)


def _is_the_notebooks(value: Any) -> bool:
    return type(value).__module__ == "__main__"


def as_an_array(value: Any) -> Any:
    """For arrays of NumPy, pandas and PyTorch. Anything else is returned as it is."""
    if type(value).__module__.startswith("torch") and hasattr(value, "detach"):
        return value.detach().cpu().numpy()
    if isinstance(value, np.poly1d):
        return value.coeffs
    return value.to_numpy() if isinstance(value, pd.Series | pd.Index) else value


def _table(name: str, owner: Any) -> Plain | None:
    value, names = as_an_array(owner), None
    if isinstance(value, np.ndarray) and value.size == 1 and value.dtype.kind in "biuf":
        return Plain(name, owner, float(value.ravel()[0]))
    if isinstance(value, Mapping):
        if not _holds_columns(value):
            return None
        value, names = list(zip(*map(as_an_array, value.values()), strict=True)), list(map(str, value))
    if not isinstance(value, (*_SEQUENCES, range, np.ndarray, pd.DataFrame)) or not len(value):
        return None
    size = len(value)
    if isinstance(value, pd.DataFrame):
        is_too_large, names = value.size > _MOST_VALUES, list(map(str, value.columns))
        value = value if is_too_large else value.to_numpy()
    else:
        first = value[0]
        if size > _LONGEST_SERIES and (isinstance(first, float) or not isinstance(value, np.ndarray | range)):
            value = [value[at] for at in np.linspace(0, size - 1, _THINNED, dtype=int)]  # The history of a long loop.
        names = list(map(str, first)) if isinstance(first, Mapping) else names
        is_too_large = len(value) * max(1, len(_flat(first))) > _MOST_VALUES
    if is_too_large:
        return Plain(name, owner, None, size)
    if (cells := _cells(value)) is None or not 0 < cells.shape[1] <= _MOST_COLUMNS:
        return None
    names = names if names and len(names) == cells.shape[1] else None
    if cells.dtype.kind in "biuf":
        return Plain(name, owner, cells.astype(float), size, names)
    columns, words = zip(*map(coded, cells.T), strict=True)
    return Plain(name, owner, np.column_stack(columns), size, names, list(words))


def _holds_columns(value: Mapping[Any, Any]) -> bool:
    if not 1 < len(value) <= _MOST_MEMBERS:
        return False
    if not all(isinstance(column, (*_SEQUENCES, np.ndarray, pd.Series)) for column in value.values()):
        return False
    sizes = {len(column) for column in value.values()}
    return len(sizes) == 1 and 4 < min(sizes) <= _LONGEST_SERIES


def _cells(rows: Any) -> Any:
    """None unless every row has equally many numbers or words. A row may be nested, as in `([5.1, 3.5], "setosa")`."""
    if isinstance(rows, np.ndarray) and (rows.dtype != object or rows.ndim == 2):
        return rows.reshape(len(rows), -1) if rows.ndim <= 2 and rows.dtype.kind in "biufUO" else None
    flat = [[row] if isinstance(row, _SCALARS) else _flat(row) for row in rows]
    if len(set(map(len, flat))) != 1:
        return None
    return np.array(flat, object if any(isinstance(cell, str) for cell in flat[0]) else None)


def _flat(row: Any, depth: int = 0) -> list[Any]:
    """Empty if it holds anything but numbers and words."""
    if isinstance(row, _SCALARS):
        return [row]
    row = (
        vars(row)
        if _is_the_notebooks(row) and hasattr(row, "__dict__") and not isinstance(row, tuple)
        else as_an_array(row)
    )
    if isinstance(row, np.ndarray):
        return row.ravel()[: _MOST_COLUMNS + 1].tolist() if row.dtype.kind in "biufU" else []
    members = list(row.values()) if isinstance(row, Mapping) else row if isinstance(row, _SEQUENCES) else ()
    parts = [_flat(member, depth + 1) for member in members[: _MOST_COLUMNS + 1]] if depth < 2 else []
    return [cell for part in parts for cell in part] if all(parts) else []


def coded(column: Any) -> tuple[Any, list[str]]:
    """A column as numbers. Words are numbered in their alphabetical order, and listed if they are few."""
    try:
        return np.asarray(column, float), []
    except (ValueError, TypeError):
        words, numbers = np.unique(np.asarray(column, str), return_inverse=True)
        return numbers.astype(float), [word[:80] for word in words.tolist()] if len(words) <= _MOST_WORDS else []

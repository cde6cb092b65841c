"""Reads a variable's value as a table, and a table as plain numbers."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

_SCALARS = (str, int, float, np.generic, type(None))
_CONTAINERS = (list, tuple, dict)
_MOST_WORDS = 50
_LIST_VALUES = 2000
_TABLE_VALUES = 50_000


def as_table(value: Any) -> pd.DataFrame | None:
    """None for anything that is no table, or too large a one."""
    if isinstance(value, pd.Index):
        value = value.to_numpy()
    if type(value) in _CONTAINERS:
        if not _is_a_small_plain_table(value):
            return None
    elif type(value) not in (pd.DataFrame, pd.Series, np.ndarray) or not 0 < value.size <= _TABLE_VALUES:
        return None
    try:
        table = value if isinstance(value, pd.DataFrame) else pd.DataFrame(value)
    except (ValueError, TypeError):  # Ragged, or of more than two dimensions.
        return None
    return None if table.empty else table


def _is_a_small_plain_table(container: Any) -> bool:
    """Values, or rows or columns of values. The size is known before any value is looked at."""
    if len(container) > _LIST_VALUES:
        return False
    parts = [_inside(part) if type(part) in _CONTAINERS else (part,) for part in _inside(container)]
    is_small = 0 < sum(map(len, parts)) <= _LIST_VALUES
    return is_small and all(isinstance(value, _SCALARS) for part in parts for value in part)


def _inside(container: Any) -> Collection[Any]:
    values: Collection[Any] = container.values() if isinstance(container, dict) else container
    return values


def content_of(table: pd.DataFrame) -> dict[str, Any]:
    columns: Any
    vocabularies: Any
    if all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in table.dtypes):  # Quicker all at once.
        columns, vocabularies = table.to_numpy(dtype=float).T.tolist(), [[]] * table.shape[1]
    else:
        columns, vocabularies = zip(*(_as_numbers(column) for _, column in table.items()), strict=True)
    return {
        "names": [name[:80] if isinstance(name, str) else "" for name in table.columns],
        "columns": columns,
        "vocabularies": vocabularies,
        "index": table.index.tolist() if table.index.dtype.kind in "iu" and not table.index.hasnans else None,
    }


def _as_numbers(column: "pd.Series[Any]") -> tuple[list[float], list[str]]:
    """Words are numbered in their alphabetical order, and listed if they are few."""
    try:
        return column.to_numpy(dtype=float, na_value=np.nan).tolist(), []
    except (ValueError, TypeError):
        texts = column.astype(str).to_numpy(object, copy=True)
        texts[pd.isna(column.array)] = None
        numbered, words = pd.factorize(texts, sort=True)
        listed = [word[:80] for word in words] if len(words) <= _MOST_WORDS else []
        return np.where(numbered < 0, np.nan, numbered).tolist(), listed

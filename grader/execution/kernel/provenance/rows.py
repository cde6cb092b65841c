"""Row ids. A table's rows get them where it enters the notebook, and pass them on to the tables made from it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from grader.execution.kernel.provenance.sources import Provenance

MADE_UP = -1
"""The id of a row that no input has, such as one that SMOTE adds."""
PANDAS = (pd.DataFrame, pd.Series)
_ROW_BITS = 32
_FEWEST_ROWS = 4
# Any other call that returns as many rows as it was given is taken to keep their order.
_REORDERS = frozenset(
    {"shuffle", "permutation", "permuted", "resample", "sample", "sort", "sorted", "sort_values", "merge", "flip"}
)
_JOINS = frozenset({"concat", "concatenate", "vstack", "append"})

Input = tuple[Any, Provenance]


def length(value: Any) -> int:
    """The number of rows of a table, an array or a list of some length, and 0 for anything else."""
    if isinstance(value, PANDAS) or (isinstance(value, np.ndarray) and value.ndim):
        return len(value)
    if type(value) is list:
        return len(value) if len(value) >= _FEWEST_ROWS else 0
    return int(value.shape[0]) if sparse.issparse(value) else 0


def new_ids(table: int, size: int) -> Any:
    return np.arange(size, dtype=np.int64) + (table << _ROW_BITS)


def row_numbers(ids: Any) -> tuple[int, Any] | None:
    """The table that the rows entered with, and their numbers in it. None for rows of several tables."""
    real = ids[ids != MADE_UP] >> _ROW_BITS
    if not len(real) or (real != real[0]).any():
        return None
    return int(real[0]), np.where(ids == MADE_UP, MADE_UP, ids & (2**_ROW_BITS - 1))


def selected(value: Any, subject: Input, key: Any, accessor: str) -> Any:
    """The ids of `subject[key]`."""
    table, provenance = subject
    if provenance.rows is None:
        return None
    if isinstance(table, PANDAS) and accessor != "iloc":
        return by_labels(value.index, provenance) if isinstance(value, PANDAS) else None
    rows = key[0] if isinstance(key, tuple) and key else key
    ids = provenance.rows[rows if isinstance(rows, slice) or rows is Ellipsis else np.asarray(rows)]
    return ids if np.shape(ids) == (length(value),) else None


def returned(value: Any, inputs: Sequence[Input], function: str, keywords: Sequence[str]) -> Any:
    """The ids of what an operator or a call made from these inputs."""
    size, known = length(value), [one for one in inputs if one[1].rows is not None]
    if function in _JOINS and known and sum(len(one.rows) for _, one in known) == size:
        return np.concatenate([one.rows for _, one in known])
    is_renumbered = function == "reset_index" or "ignore_index" in keywords or function == "merge"
    for table, provenance in known:
        is_labelled = isinstance(value, PANDAS) and isinstance(table, PANDAS) and not is_renumbered
        if is_labelled and (ids := by_labels(value.index, provenance)) is not None:
            return ids
        if size == len(provenance.rows) and function not in _REORDERS:
            return provenance.rows
    if known and function == "permutation" and np.ndim(value) <= 2 and pd.DataFrame(value).duplicated().any():
        return None  # Equal rows may have other labels, and nothing tells which went where.
    ids = by_content(value, *known[0]) if known and size >= _FEWEST_ROWS else None
    return None if ids is None or (ids == MADE_UP).any() else ids


def by_labels(index: Any, before: Provenance) -> Any:
    if before.index is None or index is before.index or index.equals(before.index):
        return None if before.index is None else before.rows
    if index.name != before.index.name or index.dtype != before.index.dtype or not before.index.is_unique:
        return None
    positions = before.index.get_indexer(index)
    return None if (positions < 0).any() else before.rows[positions]


def by_content(value: Any, table: Any, before: Provenance) -> Any:
    """Finds each row among those of one input, by its hash. Equal rows take the input's equal rows in turn."""
    if sparse.issparse(value) or sparse.issparse(table) or type(value) is not type(table) or type(value) is list:
        return None
    if np.shape(value)[1:] != np.shape(table)[1:] or np.ndim(value) > 2:
        return None
    hashes, known = (pd.util.hash_pandas_object(pd.DataFrame(one), index=False).to_numpy() for one in (value, table))
    order = np.argsort(known, kind="stable")
    first, last = (np.searchsorted(known[order], hashes, side) for side in ("left", "right"))
    turn = pd.Series(hashes).groupby(hashes).cumcount().to_numpy()
    positions = order[np.minimum(first + turn % np.maximum(last - first, 1), len(order) - 1)]
    return np.where(last > first, before.rows[positions], MADE_UP)

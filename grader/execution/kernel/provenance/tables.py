"""Follows tables: notes where one enters the notebook, and which rows and columns each later one was made from."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from grader.execution.job import TargetSwap
from grader.execution.kernel.provenance import rows
from grader.execution.kernel.provenance.rewriting import Site
from grader.execution.kernel.provenance.rows import PANDAS, Input, length
from grader.execution.kernel.provenance.sources import (
    NOTHING,
    PARTIAL,
    RESULTS,
    Provenance,
    Source,
    Sources,
    as_filters,
    has,
    only,
    union,
    without,
)

OF_ALL_COLUMNS = ("filter", "step", "partial", "unknown", "ranking", "chance", "file")
"""Sources that concern a table's rows or its preparation, and so stay with each column that is taken from it."""
_MOST_COLUMNS = 2000
_FEWEST_ROWS = 4
_BLANKS = ("zeros", "ones", "empty", "full", "zeros_like", "ones_like", "empty_like")
_TAKES_SOME_ROWS = ("head", "tail", "sample")


class Entries:
    """Numbers the tables that enter: from 1 up for those that are loaded, and from -2 down for the notebook's own."""

    def __init__(self) -> None:
        self._loaded, self._own = itertools.count(1), itertools.count(-2, -1)
        self.swap: TargetSwap | None = None

    def loaded(self, members: dict[str, Any]) -> list[Input]:
        """One table, or the arrays with the same rows that a library's loader returns together."""
        number = next(self._loaded)
        if self.swap and self.swap.table == number:
            _swap(members, self.swap)
        return [(value, _entered(value, number, name)) for name, value in members.items()]

    def own(self, value: Any, sources: Sources) -> Provenance:
        """Typed in, generated, or put together from the lines of a file."""
        provenance = _entered(value, next(self._own), "")
        provenance.sources |= only(sources, "file")
        return provenance

    def are_new(self, value: Any, site: Site, sources: Sources) -> bool:
        """Whether it was typed in or generated, and not made from other data."""
        is_made_from_data = has(sources, "column", "filter", "unknown", "ranking", "step", *RESULTS)
        return length(value) >= _FEWEST_ROWS and not is_made_from_data and site.name not in _BLANKS


def _entered(value: Any, number: int, member: str) -> Provenance:
    if isinstance(value, pd.DataFrame):
        names = [str(name) for name in value.columns]
    elif isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] <= _MOST_COLUMNS:
        names = [f"{member}{position}" for position in range(value.shape[1])]
    else:
        names = [member]
    columns = [frozenset([Source("column", (number, name))]) for name in names]
    return _with_layout(value, NOTHING.union(*columns), rows.new_ids(number, length(value)), columns)


def _swap(members: dict[str, Any], swap: TargetSwap) -> None:
    here, there = np.ravel(swap.pairs), np.ravel([pair[::-1] for pair in swap.pairs])
    for member, value in members.items():
        if isinstance(value, pd.DataFrame):
            for position in (at for at, name in enumerate(value.columns) if str(name) in swap.columns):
                value.iloc[here, position] = value.iloc[there, position].to_numpy()
        elif member in swap.columns:
            (value.iloc if isinstance(value, pd.Series) else value)[here] = np.asarray(value)[there]
        elif isinstance(value, np.ndarray) and value.ndim == 2:
            for position in (at for at in range(value.shape[1]) if f"{member}{at}" in swap.columns):
                value[here, position] = value[there, position]


def _with_layout(value: Any, sources: Sources, ids: Any, columns: list[Sources] | None) -> Provenance:
    index = value.index if isinstance(value, PANDAS) else None
    names = value.columns if isinstance(value, pd.DataFrame) else None
    return Provenance(sources, rows=ids, index=index, columns=columns if _width(value) else None, names=names)


def _width(value: Any) -> int:
    return value.shape[1] if isinstance(value, pd.DataFrame | np.ndarray) and value.ndim == 2 else 0


def with_rows(value: Any, whole: Provenance, ids: Any) -> Provenance:
    """For some rows of a table, as a splitter or a sampler returns them."""
    return _with_layout(value, whole.sources, ids, whole.columns)


def derived(value: Any, site: Site, inputs: Sequence[Input], keys: Sequence[Any], sources: Sources) -> Provenance:
    """The provenance of a table that an expression gave. `sources` are those of all its inputs."""
    if site.role == "selection" and keys and length(inputs[0][0]):
        ids = rows.selected(value, inputs[0], keys[-1], site.name)
    else:
        ids = rows.returned(value, [*inputs, *_elements(inputs)], site.name, site.keywords)
    if site.role == "selection" and length(inputs[0][0]):
        sources, columns = selection(value, site, inputs, keys)
    else:
        columns = _columns(value, site, [*inputs, *_elements(inputs)], sources)
        if isinstance(value, pd.Series) and site.name == "pop" and inputs[0][1].names is not None:
            sources, columns = _popped(value.name, inputs[0][1]), None
        elif columns is not None:
            sources = only(sources, *OF_ALL_COLUMNS).union(*set(columns))
        if site.name == "query" or (site.name in _TAKES_SOME_ROWS and has(sources, "prediction")):
            sources |= as_filters(named_columns(site, inputs[0][1])) if site.name == "query" else PARTIAL
    return _with_layout(value, sources if has(sources, *RESULTS) else without(sources, "typed", "size"), ids, columns)


def _popped(name: Any, table: Provenance) -> Sources:
    """The column has left the table by now, so only the table's provenance still knows its name."""
    own = [column for known, column in zip(table.names, table.columns or (), strict=False) if known == name]
    return only(table.sources, *OF_ALL_COLUMNS).union(*own) if own else table.sources


def _elements(inputs: Sequence[Input]) -> list[Input]:
    """The tables inside a short list or tuple, such as the argument of `concat`."""
    return [
        (element, provenance.parts[id(element)])
        for value, provenance in inputs
        if provenance.parts and isinstance(value, list | tuple)
        for element in value
        if id(element) in provenance.parts
    ]


def named_columns(site: Site, table: Provenance) -> Sources:
    """The columns that a call's strings mention, as in `query("age > 20")`."""
    if table.names is None or table.columns is None:
        return NOTHING
    pairs = zip(table.names, table.columns, strict=True)
    return NOTHING.union(*(own for name, own in pairs if any(str(name) in word for word in site.words)))


def selection(
    value: Any, site: Site, inputs: Sequence[Input], keys: Sequence[Any]
) -> tuple[Sources, list[Sources] | None]:
    """The sources of `table[key]` or `table.name`, and those of each of its columns."""
    (table, whole), key = inputs[0], keys[-1] if keys else site.name
    chosen_by = as_filters(union(provenance for _, provenance in inputs[1:]))
    first = key[0] if isinstance(key, tuple) and key else key
    if isinstance(first, slice) and first != slice(None) and has(whole.sources, "prediction"):
        chosen_by |= PARTIAL
    if whole.columns is None:
        return whole.sources | chosen_by, None
    if not _width(table):  # One row of a table.
        positions = [at for at, name in enumerate(whole.names) if isinstance(key, str) and name == key] or None
    else:
        positions = _positions(table, site.name if keys else "", key)
    columns = whole.columns if positions is None else [whole.columns[position] for position in positions]
    sources = only(whole.sources, *OF_ALL_COLUMNS).union(chosen_by, *set(columns))
    return sources, columns if len(columns) == _width(value) else None


def _positions(table: Any, accessor: str, key: Any) -> list[int] | None:
    """The columns that a key picks, or None if it picks them all."""
    is_a_pair = isinstance(key, tuple) and len(key) == 2
    if isinstance(table, np.ndarray) or accessor in ("iloc", "iat"):
        return np.atleast_1d(np.arange(_width(table))[key[1]]).ravel().tolist() if is_a_pair else None
    wanted = key[1] if accessor and is_a_pair else None if accessor else key
    if isinstance(wanted, slice):
        return list(range(_width(table))[table.columns.slice_indexer(wanted.start, wanted.stop)]) if accessor else None
    names = list(wanted) if isinstance(wanted, list | pd.Index | np.ndarray) else [wanted]
    if wanted is None or isinstance(wanted, PANDAS) or not names or not all(name in table.columns for name in names):
        return None
    if isinstance(names[0], bool | np.bool_):
        return None
    positions: list[int] = table.columns.get_indexer_for(names).tolist()
    return positions


def _columns(value: Any, site: Site, inputs: Sequence[Input], sources: Sources) -> list[Sources] | None:
    """A column keeps the sources of the input column with its name or, in a table of the same shape, its position."""
    width, own = _width(value), without(sources, "typed", "size", *OF_ALL_COLUMNS)
    tables = [(table, one) for table, one in inputs if one.columns is not None]
    others = [one for table, one in inputs if one.columns is None and not one.parts]
    if not width or width > _MOST_COLUMNS:
        return None
    if not isinstance(value, pd.DataFrame) or not any(one.names is not None for _, one in tables):
        is_column_by_column = len(tables) == 1 and _width(tables[0][0]) == width
        if is_column_by_column and not has(union(others), "column", *RESULTS):
            return tables[0][1].columns
        series = [one.sources for table, one in _elements(inputs) if length(table) == len(value) and not _width(table)]
        return series if len(series) == width and not tables else [own] * width
    by_name: dict[Any, Sources] = {}
    for table, one in inputs:
        if one.names is not None and one.columns is not None:
            for name, column in zip(one.names, one.columns, strict=True):
                by_name[name] = by_name[name] | column if name in by_name else column
        elif isinstance(table, pd.Series) and site.name in ("concat", "join"):
            by_name[table.name] = by_name.get(table.name, NOTHING) | without(one.sources, *OF_ALL_COLUMNS)
    added = only(union(one for table, one in inputs if length(table) and one.columns is None), "column", *RESULTS)
    if site.role == "value" or site.name == "assign":  # An operator, or `assign`, works these into the columns.
        changed = by_name if site.role == "value" else site.keywords
        by_name |= {
            name: by_name.get(name, NOTHING) | (added or (NOTHING if name in by_name else own)) for name in changed
        }
    gone = NOTHING.union(*(column for name, column in by_name.items() if name not in value.columns))
    return [by_name.get(name) or added | gone or own for name in value.columns]


def refresh(value: Any, provenance: Provenance) -> None:
    """Follows a change that pandas made in place to a table's rows or column labels."""
    if provenance.rows is not None and value.index is not provenance.index:
        is_renumbered = isinstance(value.index, pd.RangeIndex) and len(value) == len(provenance.rows)
        ids = None if is_renumbered else rows.by_labels(value.index, provenance)
        provenance.rows = provenance.rows if ids is None and len(value) == len(provenance.rows) else ids
        provenance.index = value.index
    if provenance.columns is not None and _width(value) and value.columns is not provenance.names:
        before = dict(zip(provenance.names, provenance.columns, strict=True))
        is_renamed = len(value.columns) == len(provenance.columns)
        unnamed = provenance.columns if is_renamed else [without(provenance.sources, *OF_ALL_COLUMNS)] * _width(value)
        _set_columns(value, provenance, [before.get(*pair) for pair in zip(value.columns, unnamed, strict=True)])


def _set_columns(value: Any, provenance: Provenance, columns: list[Any]) -> None:
    provenance.columns, provenance.names = columns, getattr(value, "columns", None)
    provenance.sources = only(provenance.sources, *OF_ALL_COLUMNS).union(*set(columns))


def store(
    table: Any, provenance: Provenance, site: Site, keys: Sequence[Any], given: Provenance, more: Sources
) -> None:
    """After `table[key] = given`. `more` are the sources of the key, and of the conditions around the statement."""
    assert provenance.columns is not None
    known = provenance.names
    if isinstance(table, pd.DataFrame):
        refresh(table, provenance)
    accessor = next((name for name in site.keywords if name in ("loc", "iloc", "at", "iat")), "")
    key = keys[0] if keys and (accessor or not site.keywords) else site.keywords[-1]
    positions, columns = _positions(table, accessor, key), list(provenance.columns)
    if not keys and positions is None:  # Such as `df.columns = names`.
        return
    is_replaced = len(keys) <= 1 and not accessor and known is not None and site.name != "AugAssign"
    sources = without(given.sources | more, "typed", "size", "step", "filter")
    for turn, position in enumerate(positions or range(len(columns))):
        is_new = known is not None and table.columns[position] not in known
        own = given.columns[turn] if positions and given.columns and len(given.columns) == len(positions) else sources
        kept = NOTHING if positions and (is_replaced or is_new) else columns[position]
        columns[position] = kept | (own if positions else only(own, *RESULTS))
    provenance.sources |= only(given.sources, "step")
    _set_columns(table, provenance, columns)

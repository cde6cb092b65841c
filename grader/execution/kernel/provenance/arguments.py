"""Tells the probes which rows and columns a library was given, and passes ids on through splitters and samplers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from grader.execution.kernel.provenance import rows, tables
from grader.execution.kernel.provenance.rows import PANDAS, length
from grader.execution.kernel.provenance.sources import UNKNOWN, Provenance, Sources, has
from grader.execution.kernel.provenance.tracer import Tracer

_MOST_COLUMNS = 2000


class Arguments:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._latest_split: list[Any] = []

    def provenance(self, value: Any, position: int = 0) -> Provenance:
        """A pipeline or a search hands on tables of its own. They stem from the call's table at that position."""
        if known := self._tracer.known(value):
            return known
        unit = self._tracer.running
        given = [pair for pair in (unit.inputs if unit and not unit.site.deferred else ()) if length(pair[0])]
        if position >= len(given) or unit is None or unit.site.role != "call":
            return Provenance(UNKNOWN)
        table, whole = given[position]
        return Provenance(whole.sources, rows=whole.rows if length(table) == length(value) else None)

    def row_fields(self, X: Any, *others: Any) -> dict[str, Any]:
        """The fields of an `evidence.RowSet`. The analysis checks each hint against the values."""
        hints: list[list[int]] = []
        table = None
        for position, array in enumerate((X, *others)):
            ids = self.provenance(array, position).rows
            if ids is not None and len(ids) == _size(X) and (numbered := rows.row_numbers(ids)):
                table = numbered[0] if not position else table
                hints.append(numbered[1].tolist())
        for array in (X, *others):
            if isinstance(array, PANDAS) and pd.api.types.is_integer_dtype(array.index):
                hints.append(array.index.tolist())
        if not hints:  # The tracer lost them, as inside a comprehension. The latest split is then the best guess.
            guesses = (rows.row_numbers(ids) for ids in self._latest_split if len(ids) == _size(X))
            hints = [guess[1].tolist() for guess in guesses if guess]
        return {"row_hints": [hint for at, hint in enumerate(hints) if hint not in hints[:at]], "entered_with": table}

    def divided(self, whole: Sequence[Any], parts: Sequence[Any], positions: Sequence[Any]) -> None:
        """`parts` holds the rows at each of `positions` for the first of `whole`, then for the second, and so on."""
        provenances = [self.provenance(array, at) for at, array in enumerate(whole)]
        known = (one.rows for one in provenances if one.rows is not None and len(one.rows) == _size(whole[0]))
        shared = next(known, rows.new_ids(0, _size(whole[0])))
        by_identity = {}
        for number, part in enumerate(parts):
            before, taken = provenances[number // len(positions)], positions[number % len(positions)]
            ids = before.rows if before.rows is not None and len(before.rows) == len(shared) else shared
            ids = np.where(taken == rows.MADE_UP, rows.MADE_UP, ids[taken])
            by_identity[id(part)] = tables.with_rows(part, before, ids)
            self._tracer.remember(part, by_identity[id(part)])
        self._latest_split = [one.rows for one in by_identity.values()][: len(positions)]
        self._tracer.add_result(Provenance(parts=by_identity))

    def resampled(self, X: Any, y: Any, result: Sequence[Any], sampler: Any) -> None:
        """A sampler that makes rows up, as SMOTE does, says nothing of those that it kept."""
        positions = getattr(sampler, "sample_indices_", None)
        if positions is None:
            positions = rows.by_content(result[0], X, Provenance(rows=np.arange(_size(X))))
        if positions is None or len(positions) != _size(result[0]):
            if "over_sampling" not in type(sampler).__module__:
                return
            positions = np.r_[np.arange(_size(X)), np.full(_size(result[0]) - _size(X), rows.MADE_UP)]
        self.divided((X, y), result[:2], [positions])


def _size(array: Any) -> int:
    return length(array) or len(array)


def column_ids(sources: Sources) -> list[Any] | None:
    """None where the tracer lost sight of some of them."""
    if has(sources, "unknown"):
        return None
    return sorted(source.key for source in sources if source.kind == "column")[:_MOST_COLUMNS]  # type: ignore[type-var]

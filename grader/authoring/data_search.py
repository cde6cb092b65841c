"""Finds the whole data set behind a solution's model, which may have been fitted on an encoded part of it."""

import csv
import io
import itertools
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from grader.analysis.data.labels import as_values
from grader.analysis.data.matching import Match, match
from grader.analysis.data.units import scale_of
from grader.analysis.models import Model
from grader.errors import UsageError
from grader.evidence import Evidence, Frame
from grader.rubric.datasets import MOST_LEVELS, dataset_of, read_columns
from grader.rubric.schema import DataTable

_OWN_NAME = "data.csv"
_Columns = dict[str, list[str]]


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes
    class_names: list[str] = field(default_factory=list)


def find_data(model: Model, evidence: Evidence, files: Mapping[str, bytes]) -> tuple[Source, Match]:
    """The table with most rows that explains most of the model's columns; of equals, the nearest to the raw data."""
    given = [
        Source(name, content) for name, content in files.items() if name.casefold().endswith((".csv", ".tsv", ".xlsx"))
    ]
    name = _OWN_NAME if _OWN_NAME not in files else f"rubric-{_OWN_NAME}"
    held = [
        Source(name, frame.csv.encode(), frame.class_names) for frame in evidence.events if isinstance(frame, Frame)
    ]
    tables = [(source, _columns_of(source)) for source in given]
    for source in (*held, Source(name, _as_csv(_as_fitted(model)))):
        if columns := _without_results(_columns_of(source), model):
            tables.append((replace(source, content=_as_csv(columns)), columns))
    tables = sorted((table for table in tables if table[1]), key=lambda table: -_size(table[1]))
    for _, as_long in itertools.groupby(tables, lambda table: _size(table[1])):
        fallback = None
        for source, columns in as_long:
            for matched in _matches(columns, model):
                if matched.is_clean or matched.mixing:
                    return source, matched
                fallback = fallback or (source, matched)
        if fallback:
            return fallback
    needs = f"a target of 2 to {MOST_LEVELS} classes, and more rows" if model.is_classifier else "more rows"
    raise UsageError(f"The {model.fit.estimator} of cell {model.fit.cell} needs {needs}, to be recognised by its data.")


def _size(columns: _Columns) -> int:
    return len(next(iter(columns.values())))


def _columns_of(source: Source) -> _Columns:
    """Empty for a file that is no table."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        path.write_bytes(source.content)
        try:
            return read_columns(path, "")
        except (UsageError, ValueError):
            return {}


def _without_results(columns: _Columns, model: Model) -> _Columns:
    """The table goes to students, so it must not hold the solution's clusters or predictions."""
    results = as_values(model.training_predictions)
    are_the_target = model.fit.problem != "clustering" and model.training_predictions == model.fit.labels
    if results is None or not len(results) or are_the_target:
        return columns

    def holds_them(cells: list[str]) -> bool:
        values = as_values(cells) if len(cells) == len(results) else None
        return values is not None and np.allclose(values, results, rtol=1e-9, atol=0)

    return {name: cells for name, cells in columns.items() if not holds_them(cells)}


def _matches(columns: _Columns, model: Model) -> Iterator[Match]:
    for target in _possible_targets(columns, model):
        try:
            dataset = dataset_of(columns, DataTable(file=Path(), target=target), model.fit.problem, "")
        except ValueError:
            continue
        matched = match(model.table, model.fit.labels, model.fit.row_hints, dataset)
        is_decoded = matched and (model.fit.problem != "regression" or scale_of(matched.labelling.encoding))
        if matched and is_decoded and matched.labelling.is_exact and matched.attributes_behind:
            yield matched


def _possible_targets(columns: _Columns, model: Model) -> Iterator[str | None]:
    """Matching is slow, so only the columns that have each label's count to offer are tried."""
    if model.fit.problem == "clustering":
        yield None
        return
    needed = sorted(Counter(model.fit.labels).values(), reverse=True)
    for name, cells in reversed(columns.items()):
        offered = sorted(Counter(cells).values(), reverse=True)
        has_enough = all(have >= need for have, need in zip(offered, needed, strict=False))
        may_be_oversampled = len(offered) == len(needed)
        is_a_class = len(offered) <= MOST_LEVELS or not model.is_classifier
        if is_a_class and len(offered) >= len(needed) and (has_enough or may_be_oversampled):
            yield name


def _as_fitted(model: Model) -> _Columns:
    names = model.table.names or [f"x{column}" for column in range(model.X.shape[1])]
    columns = {name: [f"{value:.10g}" for value in column] for name, column in zip(names, model.X.T, strict=True)}
    return columns if model.fit.problem == "clustering" else columns | {"target": model.fit.labels}


def _as_csv(columns: _Columns) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([list(columns), *zip(*columns.values(), strict=True)])
    return text.getvalue().encode()

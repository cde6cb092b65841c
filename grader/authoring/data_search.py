"""Finds the raw table behind a solution's model, which may have been fitted on a cleaned and encoded part of it."""

import csv
import io
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from grader.analysis.datasets.dataset import Dataset
from grader.analysis.datasets.labels import as_values
from grader.analysis.datasets.matching import Match, match
from grader.analysis.datasets.units import scale_of
from grader.analysis.models import Model, by_its_sources
from grader.authoring.data_tables import described, with_grouped_targets, with_replaced_values_as_gaps
from grader.errors import UsageError
from grader.evidence import Evidence, ProblemType
from grader.execution.filenames import MAY_BE_TABLES, TABLES, closest_name, extension
from grader.intake.columns import Column
from grader.intake.tables import Columns, rows_of, table_of
from grader.pipeline.notebook.stand_ins import TABLE_AS_READ
from grader.rubric.datasets import MOST_LEVELS, columns_of, dataset_of
from grader.rubric.schema import DataTable
from grader.text import as_number

_OWN_NAME = "data.csv"
_ROWS_GLANCED_AT = 1000


@dataclass(frozen=True)
class RawTable:
    name: str
    content: bytes
    class_names: list[str] = field(default_factory=list)

    @cached_property
    def columns(self) -> Columns:
        """Empty for a file that is no table with a header."""
        try:
            columns = columns_of(table_of(self.content), "", self.name)
        except (UsageError, ValueError):
            return {}
        starts_with_data = any("." in name and as_number(name) is not None for name in columns)
        return {} if starts_with_data else columns


@dataclass(frozen=True)
class Data:
    source: RawTable
    table: DataTable
    matched: Match


def find_data(model: Model, evidence: Evidence, files: Mapping[str, bytes]) -> Data | None:
    """A table as it was loaded, typed in or generated. Never one that the solution has cleaned or cut."""
    name, read = name_for_own_data(files), _files_read(evidence, files)
    held = tables_by_origin(evidence, files)
    loaded = loaded_among(held)
    joined = [source for source in held["joined"] if _is_only_joined(source, [*held["file"], *held["loader"]])]
    found = []
    for source in (*loaded, *joined):
        if data := _as_the_data(source, model, evidence):
            found.append(data)
            if _explains(data) == (0, 0):  # No later table could do better.
                break
    if found:
        return _without_what_was_replaced(max(found, key=_explains), model)
    own = held["own"]
    if not loaded and not read and not evidence.splits and not model.fit.in_fold:
        own.append(RawTable(name, _as_fitted(model)))
    fallback = None
    for source in (replace(source, content=_without_results(source.columns, model)) for source in own):
        if data := _as_the_data(source, model, evidence):
            if len(data.matched.derived) <= len(data.matched.attributes) or data.matched.mixing:
                return _without_what_was_replaced(data, model)
            fallback = fallback or data
    return fallback


def name_for_own_data(files: Mapping[str, bytes]) -> str:
    return _OWN_NAME if _OWN_NAME not in files else f"rubric-{_OWN_NAME}"


def loaded_among(held: Mapping[str, list[RawTable]]) -> list[RawTable]:
    """pandas' own reading of a file serves where that has no header, or an unusual format."""
    return [*held["given"], *held["file"], *held["loader"]]


def tables_by_origin(evidence: Evidence, files: Mapping[str, bytes]) -> dict[str, list[RawTable]]:
    held: dict[str, list[RawTable]] = {"loader": [], "file": [], "joined": [], "own": []}
    for frame in evidence.frames:
        name = TABLE_AS_READ if frame.origin in ("file", "joined") else name_for_own_data(files)
        held[frame.origin].append(RawTable(name, frame.csv.encode(), frame.class_names))
    read = _files_read(evidence, files)
    held["given"] = [RawTable(name, files[name]) for name in read if name.casefold().endswith(TABLES)]
    nameless = (_with_a_header(files[name]) for name in read if extension(name) in MAY_BE_TABLES)
    held["file"] = held["file"] or [RawTable(TABLE_AS_READ, content) for content in nameless if content]
    return held


def _with_a_header(content: bytes) -> bytes:
    """For a file of bare numbers, as NumPy reads one. Empty for any other."""
    rows = (row for row in rows_of(content) if not row[0].startswith("#"))
    if not (first := next(rows, None)) or as_number(first[0]) is None:
        return b""
    return as_csv([f"x{at}" for at in range(len(first))], itertools.chain([first], rows))


def _files_read(evidence: Evidence, files: Mapping[str, bytes]) -> list[str]:
    return list(dict.fromkeys(filter(None, (closest_name(note.subject, files) for note in evidence.reads))))


def _explains(data: Data) -> tuple[int, int]:
    """Of equals, the first is the nearest to the instructor's file."""
    matched = data.matched
    return -len(matched.labelling.mistyped), -len(matched.derived)


def _is_only_joined(joined: RawTable, loaded: list[RawTable]) -> bool:
    """Whether it has every row and value of the tables that it was made from, and nothing else."""
    parts = [part.columns for part in loaded if part.columns.keys() & joined.columns.keys()]

    def values(*columns: Column) -> set[str | float]:
        numbers = (column.numbers[~np.isnan(column.numbers)].tolist() for column in columns)
        return set[str | float]().union(*numbers, *(column.words for column in columns)) - {""}

    is_unchanged = all(
        values(cells) == values(*(part[name] for part in parts if name in part))
        for name, cells in joined.columns.items()
        if any(name in part for part in parts)
    )
    sizes = [_size(part) for part in parts]
    return len(parts) > 1 and _size(joined.columns) in (sum(sizes), max(sizes)) and is_unchanged


def _size(columns: Columns) -> int:
    return len(next(iter(columns.values()), []))


def _as_the_data(source: RawTable, model: Model, evidence: Evidence) -> Data | None:
    """With the column that the model predicts as its target. Labels differ in a few rows where SMOTE added some."""
    nearly: list[Data] = []
    for tables in _possible_tables(source.columns, model, evidence) if source.columns else ():
        exact: list[Data] = []
        for table in tables:
            matched = _match(source.columns, table, model)
            is_decoded = matched and (model.fit.problem != "regression" or scale_of(matched.labelling.encoding))
            if (
                matched
                and is_decoded
                and matched.labelling.kind == "target"
                and (matched.attributes_behind or not matched.is_recognised_by_values)
            ):
                if matched.is_clean:
                    return Data(source, table, matched)
                (exact if matched.labelling.is_exact else nearly).append(Data(source, table, matched))
        if exact:
            return exact[0]
    return min(nearly, key=lambda data: len(data.matched.labelling.mistyped), default=None)


def _without_what_was_replaced(data: Data, model: Model) -> Data:
    table = with_replaced_values_as_gaps(data.table, data.source.columns, data.matched)
    matched = _match(data.source.columns, table, model) if table != data.table else None
    return Data(data.source, table, matched) if matched and matched.labelling.is_exact else data


def dataset_in(columns: Columns, table: DataTable, problem: ProblemType) -> Dataset | None:
    try:
        return dataset_of(columns, table, problem, "")
    except ValueError:
        return None


def _match(columns: Columns, table: DataTable, model: Model) -> Match | None:
    dataset = dataset_in(columns, table, model.fit.problem)
    found = dataset and match(model.table, model.fit.labels, model.fit.row_hints, dataset)
    return by_its_sources(found, model.fit) if found else None


def _possible_tables(columns: Columns, model: Model, evidence: Evidence) -> Iterator[Iterator[DataTable]]:
    """In groups, the likeliest first, since matching is slow."""
    if model.fit.problem == "clustering":
        yield iter([described(columns, None)])
        return
    needed = np.sort(list(Counter(model.fit.labels).values()))[::-1]
    offered = {name: cells.counts for name, cells in reversed(columns.items())}
    varied = [name for name, counts in offered.items() if len(counts) >= len(needed)]
    # A target has each label's count to offer, unless it was oversampled or rounded.
    likely = [
        name for name in varied if (offered[name][: len(needed)] >= needed).all() or len(offered[name]) == len(needed)
    ]
    likely = [name for name in likely if len(offered[name]) <= MOST_LEVELS or not model.is_classifier]
    likely.sort(key=lambda name: not _seems_the_target(columns[name], model))
    yield (described(columns, name) for name in likely)
    if not model.is_classifier:
        yield (described(columns, name) for name in varied if name not in likely)
    elif dataset := dataset_in(columns, described(columns, None), "clustering"):
        features = match(model.table, [""] * model.table.size, model.fit.row_hints, dataset)
        if features:
            yield with_grouped_targets(columns, features.rows.tolist(), model.fit.labels, evidence.splits)


def _seems_the_target(cells: Column, model: Model) -> bool:
    """Judged by a few rows, since a table may have dozens of columns that would each have to be matched."""
    labels = model.fit.labels[:_ROWS_GLANCED_AT]
    if not model.is_classifier:
        values = as_values(labels)
        return values is not None and bool(np.isin(values.round(6), cells.numbers.round(6)).all())
    codes, hints = cells.codes(), (hint[: len(labels)] for hint in (*model.fit.row_hints, range(len(cells))))
    in_order = (codes[list(rows)].tolist() for rows in hints if min(rows) >= 0 and max(rows) < len(cells))
    return any(len(set(zip(own, labels, strict=False))) == len(set(own)) == len(set(labels)) for own in in_order)


def _without_results(columns: Columns, model: Model) -> bytes:
    """The table goes to students, so it must not hold the solution's clusters or predictions."""
    results = as_values(model.training_predictions)
    are_the_target = model.fit.problem != "clustering" and model.training_predictions == model.fit.labels

    def holds_them(cells: Column) -> bool:
        if results is None or are_the_target or len(cells) != len(results):
            return False
        return np.allclose(cells.numbers, results, rtol=1e-9, atol=0)

    kept = {name: cells.cells for name, cells in columns.items() if not holds_them(cells)}
    return as_csv(list(kept), zip(*kept.values(), strict=True))


def _as_fitted(model: Model) -> bytes:
    names = model.table.names or [f"x{column}" for column in range(model.X.shape[1])]
    columns = {name: [f"{value:.10g}" for value in column] for name, column in zip(names, model.X.T, strict=True)}
    columns |= {} if model.fit.problem == "clustering" else {"target": model.fit.labels}
    return as_csv(list(columns), zip(*columns.values(), strict=True))


def as_csv(header: list[str], rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(itertools.chain([header], rows))
    return text.getvalue().encode()

"""Finds the whole data set behind a solution's tree, which may have been fitted on an encoded part of it."""

import csv
import io
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.analysis.data.matching import Match, match
from grader.errors import UsageError
from grader.evidence import Evidence, Frame
from grader.families.tree.model import TreeModel
from grader.rubric.datasets import MOST_LEVELS, read_dataset
from grader.rubric.schema import DataTable
from grader.sheets import read_sheets

_OWN_NAME = "data.csv"


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes
    class_names: list[str] = field(default_factory=list)


def find_data(model: TreeModel, evidence: Evidence, files: Mapping[str, bytes]) -> tuple[Source, Match]:
    """The table with most rows that explains most of the tree's columns; of equals, the one nearest to the raw data."""
    sources = [
        Source(name, content) for name, content in files.items() if name.casefold().endswith((".csv", ".tsv", ".xlsx"))
    ]
    name = _OWN_NAME if _OWN_NAME not in files else f"rubric-{_OWN_NAME}"
    sources += [
        Source(name, frame.csv.encode(), frame.class_names) for frame in evidence.events if isinstance(frame, Frame)
    ]
    sources.append(Source(name, _as_fitted(model)))
    found = [(source, matched) for source in sources for matched in _matches(source, model)]
    if not found:
        raise UsageError(
            f"The tree of cell {model.fit.cell} needs a target of 2 to {MOST_LEVELS} classes, and more rows."
        )
    return max(found, key=lambda pair: (pair[1].dataset.size, _explains_enough(pair[1]), pair[0].name != name))


def _explains_enough(matched: Match) -> bool:
    return matched.is_clean and bool(matched.attributes)


def _matches(source: Source, model: TreeModel) -> Iterator[Match]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        path.write_bytes(source.content)
        try:
            header, *rows = read_sheets(path)[0].rows
        except (UsageError, ValueError):
            return
        for position, target in reversed(list(enumerate(header))):
            if len({row[position] for row in rows if position < len(row)}) > MOST_LEVELS:
                continue
            try:
                dataset = read_dataset(DataTable(file=path, target=target.strip()), path)
            except ValueError:
                continue
            matched = match(model.table, model.fit.labels, model.fit.row_hints, dataset)
            if matched and matched.labelling.is_exact and matched.attributes:
                yield matched


def _as_fitted(model: TreeModel) -> bytes:
    text = io.StringIO()
    names = model.table.names or [f"x{column}" for column in range(model.X.shape[1])]
    rows = ([*(f"{value:.7g}" for value in row), label] for row, label in zip(model.X, model.fit.labels, strict=True))
    csv.writer(text).writerows([[*names, "target"], *rows])
    return text.getvalue().encode()

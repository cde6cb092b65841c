"""Takes apart whatever is printed or displayed: into computed numbers, computed words, labels and typed text."""

import datetime
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from grader.execution.job import EVIDENCE_BYTES
from grader.execution.kernel.answers.inputs import inputs_of, is_computed, tested_by
from grader.execution.kernel.provenance.call_sites import source_line
from grader.execution.kernel.provenance.rewriting import Site
from grader.execution.kernel.provenance.rows import PANDAS, Input, row_numbers
from grader.execution.kernel.provenance.sources import RESULTS, UNKNOWN, Provenance, Source, Sources, has, union
from grader.execution.kernel.provenance.tracer import Unit
from grader.execution.kernel.shell.interpreter import NotebookShell

_SHOWS = ("print", "display", "pprint")
_OVERVIEWS = re.compile(r"\.(describe|info|corr|summary)\(|_report\(|cv_results_")
_LAYOUT = re.compile(r"\.(shape|dtypes|columns)\b(?!\[)")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-+ #0]*\d*(?:\.\d+)?[a-z%]")
_MOST_IN_A_CELL = 1000
_MOST_ITEMS, _LONGEST_TEXT, _LONGEST_WORD = 1200, 10_000, 200
_MOST_APART, _MOST_IN_AN_ITEM, _MOST_NAMED = 8, 60, 30
_DEEPEST, _LONGEST_RESULT = 4, 1000
_MOST_IN_A_SUMMARY = 600
"""A table of results by group counts whole, though pandas hides its middle rows."""
_ENDS = 5
"""Of a long table, pandas shows this many rows from each end."""


@dataclass
class _Content:
    text: list[str] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    leading: list[str] = field(default_factory=list)
    first_column: list[str] = field(default_factory=list)
    shape: list[int] = field(default_factory=list)

    def add(self, value: Any, depth: int = 0) -> None:
        if len(self.values) + len(self.words) > _MOST_ITEMS or depth > _DEEPEST or value is None:
            return
        if isinstance(value, bool | np.bool_ | str | np.dtype | datetime.date | pd.Period | pd.Interval):
            self.words.append(str(value)[:_LONGEST_WORD])
        elif isinstance(value, int | float | np.integer | np.floating):
            self.values += [float(value)] if -1e300 < cast(float, value) < 1e300 else []
        elif isinstance(value, PANDAS):
            self._add_table(value, depth)
        elif isinstance(value, Mapping):
            self.labels += [str(key)[:_LONGEST_WORD] for key in list(value)[:_MOST_ITEMS]]
            self.add(list(value.values()), depth)
        elif isinstance(value, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
            self.shape = self.shape or list(value.shape)
            flat = np.ravel(value)
            self.add((flat if len(flat) <= 1000 else np.r_[flat[:3], flat[-3:]]).tolist(), depth)
        elif isinstance(value, list | tuple | set | frozenset | type({}.keys()) | type({}.values()) | type({}.items())):
            self.shape = self.shape or [len(value)]
            for item in list[Any](value)[:_MOST_ITEMS]:
                self.add(item, depth + 1)
        elif isinstance(value, BaseEstimator) and not depth:  # It shows its settings.
            self.text.append(repr(value))
        elif type(value).__name__ == "Styler":
            self.add(value.data, depth)
        elif type(value).__module__.startswith(("statsmodels.iolib", "decimal", "fractions", "tabulate")):
            self.text.append(str(value))

    def _add_table(self, table: Any, depth: int) -> None:
        self.shape = self.shape or list(table.shape)
        most_rows, most_columns = (pd.get_option(f"display.max_{side}") or math.inf for side in ("rows", "columns"))
        is_a_summary = table.size <= _MOST_IN_A_SUMMARY and not pd.api.types.is_integer_dtype(table.index)
        if len(table) > min(most_rows, _MOST_ITEMS) and not is_a_summary:
            table = table.iloc[np.r_[:_ENDS, -_ENDS:0]]
        if table.ndim == 2 and table.shape[1] > most_columns:
            half = int(most_columns) // 2
            table = table.iloc[:, np.r_[:half, -half:0]]
        rows = table.to_numpy(object).reshape(len(table), -1).tolist() if table.size else []
        index = table.index.tolist()
        self.labels += _texts([*index, *(table.columns if table.ndim == 2 else ())])
        self.first_column += _texts([row[0] for row in rows]) if len(rows) <= _MOST_NAMED else []
        self.leading += _texts([index[0], *rows[0]]) if rows else []
        for cell in (cell for row in rows for cell in row):
            self.add(cell, depth + 1)


def _texts(labels: list[Any]) -> list[str]:
    parts = (part for label in labels for part in (label if isinstance(label, tuple) else [label]))
    return [str(part)[:_LONGEST_WORD] for part in parts]


class Displays:
    def __init__(self, shell: NotebookShell) -> None:
        self._shell, self._channel = shell, shell.channel
        self._unrounded: dict[float, float] = {}
        self._alternatives: dict[float, float] = {}
        self._p_values: set[float] = set()
        self._cell = self._count = 0
        self._joined: list[tuple[Any, list[Input]]] = []
        """The running statement's latest formatted texts and tuples, each with what was put into it."""

    def after_value(self, unit: Unit, value: Any) -> None:
        site = unit.site
        is_formatted = isinstance(value, str) and (site.role == "value" or site.name == "format")
        if is_formatted or site.role == "tuple":
            self._joined = [*self._joined[-_MOST_APART:], (value, unit.inputs)]

    def after_statement(self) -> None:
        self._joined = []
        self.send_other_text()

    def after_call(self, unit: Unit, value: Any, provenance: Provenance) -> None:
        site = unit.site
        if site.name in ("round", "around") and isinstance(value, float | int):
            before = next((given for given, _ in unit.inputs if isinstance(given, float)), value)
            self._unrounded[value] = float(before)
        elif type(value).__module__.startswith("scipy.stats") and isinstance(getattr(value, "pvalue", None), float):
            self._p_values.add(value.pvalue)
        elif site.name in ("std", "var"):
            self._alternatives |= _in_the_other_convention(unit, value)
        elif site.name in ("agg", "aggregate") and isinstance(value, PANDAS) and "std" in value:
            self._alternatives |= _in_the_other_convention(unit, value["std"])
        elif site.name in _SHOWS and "file" not in site.keywords:
            self._send(site, unit.inputs[site.has_subject :], provenance, self._channel.unread_stdout())

    def after_result(self) -> None:
        if (last := self._shell.tracer.last) and not _is_a_drawing(last[1][0]):
            self._send(last[0], [last[1]], last[1][1], "")

    def send_other_text(self) -> None:
        """Such as that of `df.info()`, or of a loop that is no longer traced."""
        if (text := self._channel.unread_stdout()).strip() and self._has_room():
            fields = {"text": text[-_LONGEST_TEXT:], "form": "overview", "inputs": inputs_of(UNKNOWN)}
            self._channel.send_aside("display", position=self._shell.position, **fields)

    def _has_room(self) -> bool:
        self._count = self._count + 1 if self._cell == self._channel.cell else 1
        self._cell = self._channel.cell
        if self._count <= _MOST_IN_A_CELL and self._channel.evidence_bytes < EVIDENCE_BYTES // 2:
            return True
        self._channel.note("output-capped")
        return False

    def _taken_apart(self, inputs: Sequence[Input]) -> Iterator[Input]:
        for value, provenance in inputs:
            inner = next((own for joined, own in reversed(self._joined) if joined is value), None)
            is_itself = inner is None or any(one is value for one, _ in inner)
            yield from [(value, provenance)] if is_itself else self._taken_apart(inner or [])

    def _items(self, inputs: Sequence[Input], tested: Sources) -> list[dict[str, Any]]:
        parts, items = list(self._taken_apart(inputs)), []
        for value, provenance in parts if 1 < len(parts) <= _MOST_APART else ():
            (content := _Content()).add(value)
            if content.text or len(content.values) + len(content.words) > _MOST_IN_AN_ITEM:
                return []
            fields = {name: held for name, held in vars(content).items() if held}
            items.append(fields | {"inputs": inputs_of(provenance.sources | tested)})
        return items

    def _send(self, site: Site, inputs: Sequence[Input], whole: Provenance, printed: str) -> None:
        tested = tested_by(site)
        sources = whole.sources | union(one for _, one in inputs) | tested
        content, typed = _Content(), [number for number, own in whole.numbers if not is_computed(own | tested)]
        for value, one in inputs:
            if isinstance(value, str):
                content.text.append(value)
                if one.table is not None and one.table.size and "\n" in value.strip():
                    content.add(one.table)
                elif is_computed(one.sources):
                    content.values += [number for number, own in one.numbers if is_computed(own)]
                    content.words += _computed_words(value, site, is_literal=not one.numbers)
            else:
                content.add(value)
        computed = {number for number, own in whole.numbers if is_computed(own)}
        typed = [number for number in typed if number not in computed]
        is_plain_text = all(np.isscalar(value) for value, _ in inputs)
        text = printed if printed and is_plain_text else " ".join([*site.words, *content.text])
        if not (text.strip() or content.values or content.words or content.labels) or not self._has_room():
            return
        line = source_line(site.filename, site.line)
        # An equal number may have been rounded elsewhere.
        rounded = (one for one in content.values if Source("rounded", one if 0 <= one <= 1 else None) in sources)
        unrounded = {value: self._unrounded[value] for value in rounded if value in self._unrounded}
        exact = [unrounded.get(value, value) for value in content.values]
        self._channel.send_aside(
            "display", line=line, position=self._shell.position, inputs=inputs_of(sources), typed=typed,
            unrounded=list(unrounded.items()), items=self._items(inputs, tested),
            alternatives=[(value, self._alternatives[value]) for value in exact if value in self._alternatives],
            p_values=[value for value in exact if value in self._p_values],
            form=_form(line, inputs, sources, content.values), is_rounded=has(sources, "rounded") or "round(" in line,
            **vars(content) | {"text": text[:_LONGEST_TEXT]},
        )  # fmt: skip


def _is_a_drawing(value: Any) -> bool:
    """`plt.hist` returns its counts beside its bars, and a cell that ends with it shows them by accident."""
    last = value[-1] if type(value) is tuple and value else None
    return type(last[0] if type(last) is list and last else last).__module__.startswith("matplotlib")


def _in_the_other_convention(unit: Unit, value: Any) -> dict[float, float]:
    """pandas divides a spread by n - 1, and NumPy by n. Without a `ddof`, the solution's author meant either."""
    site = unit.site
    data: Any = next((given for given, _ in unit.inputs if np.ndim(given) or hasattr(given, "ngroups")), ())
    if {"ddof", "axis"} & {*site.keywords} or not 0 < np.size(value) <= _MOST_IN_A_SUMMARY:
        return {}
    is_pandas = type(data).__module__.startswith("pandas")
    counts, spreads = np.ravel(data.count() if is_pandas else np.size(data)), np.ravel(value)
    if len(counts) != len(spreads) or spreads.dtype.kind != "f" or counts.min() < 2:
        return {}
    ratios = (counts / (counts - 1)) ** (1 if site.name == "var" else 0.5)
    others = spreads / ratios if is_pandas and unit.inputs[0][0] is data else spreads * ratios
    return dict(zip(spreads.tolist(), others.tolist(), strict=True))


def _computed_words(text: str, site: Site, *, is_literal: bool) -> list[str]:
    """What is left of a text without the pieces that are typed in its `print`."""
    pieces = {piece.strip() for literal in site.literals for piece in _PLACEHOLDER.split(literal)}
    for piece in sorted(pieces, key=len, reverse=True):
        # A name such as "Age" may be typed as a key, and still be part of a longer answer.
        edge = r"(?<![A-Za-z])" * piece[:1].isalpha() + re.escape(piece) + r"(?![A-Za-z])" * piece[-1:].isalpha()
        text = re.sub(edge, "\n", text) if piece.strip(" ,.") or not is_literal else text
    parts = (part.strip() for part in text.splitlines())
    return [part[:_LONGEST_WORD] for part in parts if re.search(r"[^\W\d_e]", part)][:_MOST_ITEMS]


def _form(line: str, inputs: Sequence[Input], sources: Sources, values: list[float]) -> str:
    ids = (row_numbers(one.rows) for _, one in inputs if one.rows is not None and len(one.rows) > 1)
    if any(numbered and numbered[0] > 0 for numbered in ids):
        is_picked = has(sources, "filter", "ranking", *RESULTS) or re.search("sort|largest|smallest", line)
        return "rows" if is_picked else "preview"
    is_a_document = any(isinstance(value, str) and len(value) > _LONGEST_RESULT for value, _ in inputs)
    if is_a_document and not has(sources, "column", *RESULTS):  # Such as a data set's description.
        return "preview"
    if _OVERVIEWS.search(line) or (_LAYOUT.search(line) and not any(value % 1 for value in values)):
        return "overview"
    return "summary" if any(isinstance(value, PANDAS) for value, _ in inputs) else "value"

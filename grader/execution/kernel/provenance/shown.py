"""Describes what `print`, `display` and a cell's last value show: numbers with their sources, and whole tables."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from grader.execution.kernel.channel import Channel
from grader.execution.kernel.provenance.call_sites import source_line
from grader.execution.kernel.provenance.rewriting import Site
from grader.execution.kernel.provenance.rows import PANDAS, Input
from grader.execution.kernel.provenance.sources import (
    NOTHING,
    RESULTS,
    UNKNOWN,
    Provenance,
    Source,
    Sources,
    has,
    numbers_of,
    only,
    unfiltered,
    union,
)
from grader.execution.kernel.provenance.tracer import Tracer, Unit

_PRINTS_PER_CELL = 1000
_MOST_ROWS, _MOST_COLUMNS = 60, 20
_MOST_IDS = 200
_LONGEST_LABEL = 120


class ShownValues:
    def __init__(self, channel: Channel, tracer: Tracer) -> None:
        self._channel, self._tracer = channel, tracer
        self.label_sources: dict[Source, Sources] = {}
        """For each prediction and fit, the columns and filters that its rows' true values may come from."""
        self._cell = self._prints = 0
        self._drawn_steps: set[Source] = set()
        tracer.before_print.append(self._before_print)
        tracer.after_call.append(self._after_call)

    def _before_print(self) -> None:
        if self._cell != self._channel.cell:
            self._cell, self._prints = self._channel.cell, 0
        if self._prints < _PRINTS_PER_CELL and self._channel.has_pending_digits():
            self._channel.flush()

    def _after_call(self, unit: Unit, provenance: Provenance) -> None:
        if unit.site.name == "print" and self._prints < _PRINTS_PER_CELL and self._channel.has_pending_digits():
            self._prints += 1
            self._channel.flush(self._fields(unit.site, unit.inputs, provenance))
            if has(provenance.sources, *RESULTS):
                self._tracer.wake()
        elif (steps := only(provenance.sources, "step") - self._drawn_steps) and _is_drawing():
            self._drawn_steps |= steps
            for step in steps:
                self._channel.note("step-drawn", str(step.key))

    def displayed(self) -> dict[str, Any]:
        """The fields of the `evidence.Output` that `display` is about to publish."""
        unit = self._tracer.running
        if (
            unit is None
            or not unit.site.name.startswith("display")
            or len(unit.keys) >= len(unit.inputs) - unit.site.has_subject
        ):
            return {}
        unit.keys.append(None)  # Each argument is published in turn.
        given = unit.inputs[unit.site.has_subject + len(unit.keys) - 1]
        return self._fields(unit.site, [given], given[1])

    def result(self) -> dict[str, Any]:
        """The same for a cell's last value."""
        last = self._tracer.last
        return self._fields(last[0], [last[1]], last[1][1]) if last else {}

    def _fields(self, site: Site, inputs: Sequence[Input], whole: Provenance) -> dict[str, Any]:
        try:
            frames = [value if isinstance(value, PANDAS) else one.table for value, one in inputs]
            words = [value for value, one in inputs if isinstance(value, str) and one.table is None]
            has_frames = any(frame is not None for frame in frames)
            tables = [_table(frame) for frame in frames if frame is not None and has_a_result(whole)]
            tables += [_matrix(value) for value, _ in inputs if has(whole.sources, *RESULTS)]
            numbers = whole.numbers or numbers_of(one for _, one in inputs)
            # Fixed words under an `if` comment on a result, and are not one.
            remark = UNKNOWN if any(has(condition.last, *RESULTS) for condition in site.conditions) else NOTHING
            numbers = tuple((value, own if has(own, *RESULTS) else own | remark) for value, own in numbers)
            shown = {
                "line": source_line(site.filename, site.line),
                "sources": self.described(whole.sources | union(one for _, one in inputs)),
                "numbers": [
                    {"value": value, "sources": self.described(sources)}
                    for value, sources in numbers
                    if math.isfinite(value)
                ],
                "tables": list(filter(None, tables)),
                "caption": " ".join([*site.words, *words])[:1000] if has_frames else None,
            }
        except Exception:  # The output is then read as plain text.
            return {}
        return {"shown": shown}

    def described(self, sources: Sources) -> dict[str, Any]:
        """The fields of an `evidence.Sources`."""
        plain = unfiltered(sources)
        fields: dict[str, Any] = {}
        for kind, name in _LISTS.items():
            if keys := sorted(source.key for source in plain if source.kind == kind):  # type: ignore[type-var]
                fields[name] = keys[-_MOST_IDS:]
        fields["variables"] = dict(source.key for source in only(plain, "variable"))  # type: ignore[misc]
        fields["rounded_shares"] = [one.key for one in only(plain, "rounded") if one.key is not None][:_MOST_IDS]
        fields |= {name: True for kind, name in _FLAGS.items() if has(plain, kind)}
        if data := frozenset(source for source in sources if has(unfiltered(frozenset([source])), "column")):
            labels = NOTHING.union(*(self.label_sources.get(source, NOTHING) for source in plain))
            fields["uses_labels"] = not only(labels, "column").isdisjoint(plain)
            fields["uses_other_data"] = any(one not in labels and one.key not in labels for one in data)
        return fields


_LISTS = {"prediction": "predictions", "metric": "metrics", "fit": "fits", "typed": "typed", "rounds": "loop_lengths"}
_FLAGS = {"size": "uses_a_size", "partial": "is_partial", "rounded": "is_rounded", "unknown": "is_incomplete"}


def has_a_result(whole: Provenance) -> bool:
    """Whether a table may hold a model's results, computed or typed. A look at the data holds none."""
    return has(unfiltered(whole.sources), *RESULTS) or any(value % 1 for value, _ in whole.numbers)


def _is_drawing() -> bool:
    from matplotlib import pyplot

    return bool(pyplot.get_fignums())


def _table(frame: Any) -> dict[str, Any] | None:
    """The fields of an `evidence.ShownTable`."""
    if isinstance(frame, pd.Series):
        frame = frame.to_frame("" if frame.name is None else frame.name)
    if frame.empty or len(frame) > _MOST_ROWS or frame.shape[1] > _MOST_COLUMNS:
        return None
    return {
        "rows": list(map(_label, frame.index)),
        "columns": list(map(_label, frame.columns)),
        "row_title": _label(frame.index.name or ""),
        "column_title": _label(frame.columns.name or ""),
        "cells": [list(map(_label, row)) for row in frame.to_numpy(object).tolist()],
    }


def _matrix(value: Any) -> dict[str, Any] | None:
    """A square array or list of counts, which may be a confusion matrix."""
    if (
        not isinstance(value, np.ndarray | list)
        or getattr(value, "ndim", 2) != 2
        or not 2 <= len(value) <= _MOST_COLUMNS
    ):
        return None
    counts = np.asarray(value, object)
    if counts.shape != (len(value),) * 2 or not all(isinstance(n, int | np.integer) for n in counts.flat):
        return None
    return {"rows": [""] * len(value), "columns": [""] * len(value), "cells": counts.astype(str).tolist()}


def _label(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_label, value))
    if isinstance(value, float | np.floating):
        return repr(round(float(value), 6) if abs(float(value)) > 1e-4 else float(value))
    return str(value)[:_LONGEST_LABEL]

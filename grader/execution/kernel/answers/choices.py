"""Follows what was picked: by its rank among a few numbers, or by chance."""

import itertools
import zlib
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from grader.execution.kernel.answers.inputs import inputs_of, is_computed
from grader.execution.kernel.provenance.call_sites import source_line
from grader.execution.kernel.provenance.rewriting import Site
from grader.execution.kernel.provenance.rows import length
from grader.execution.kernel.provenance.sources import RESULTS, Provenance, Source, Sources, has, union, without
from grader.execution.kernel.provenance.tracer import Unit
from grader.execution.kernel.shell.interpreter import NotebookShell

_RANKS = frozenset({
    "argmax", "argmin", "nanargmax", "nanargmin", "idxmax", "idxmin", "max", "min", "sorted", "argsort", "sort_values",
    "nlargest", "nsmallest", "most_common", "searchsorted", "nonzero", "index",
})  # fmt: skip
_DRAWS_ROWS = frozenset({"sample", "shuffle", "permutation", "choice", "resample"})
_CHANCE = frozenset([Source("chance")])
_MOST_RANKED, _MOST_RANKINGS, _MOST_DATA_ROWS, _MOST_COMPARED = 1000, 400, 60, 200


class Choices:
    def __init__(self, shell: NotebookShell) -> None:
        self._shell = shell
        self._rankings: dict[bytes, int] = {}
        self._ids = itertools.count(1)
        self._compared: dict[Site, tuple[int, list[float]]] = {}

    def follow(self, unit: Unit, value: Any, provenance: Provenance) -> Provenance:
        site = unit.site
        is_a_mask = site.role == "value" and getattr(value, "dtype", None) == np.bool_ and length(value)
        if (site.role == "call" and site.name in _RANKS) or is_a_mask:
            ranking = self._ranking(unit, is_a_mask=bool(is_a_mask))
            return self._with(ranking, unit, value, provenance) if ranking else provenance
        if site.role == "value" and isinstance(value, bool | np.bool_) and (ranking := self._running_best(unit)):
            return self._with(ranking, unit, value, provenance)
        if site.role != "call":
            return provenance
        if site.name in _DRAWS_ROWS and length(value):
            return self._with(_CHANCE, unit, value, provenance)
        if site.name == "train_test_split" and provenance.parts:
            self._divided(unit, value, provenance)
        elif site.name.startswith("fit") and site.has_subject and not without(unit.inputs[0][1].sources, "typed"):
            # No probe watches this step, as with an encoder, yet what it learns comes from its data.
            learned = without(union(one for _, one in unit.inputs), "typed", "size")
            if hasattr(step := unit.inputs[0][0], "transform") and not self._shell.tracer.known(step):
                self._shell.tracer.remember(step, Provenance(learned))
        return provenance

    def _with(self, more: Sources, unit: Unit, value: Any, provenance: Provenance) -> Provenance:
        if any(value is given and length(given) for given, _ in unit.inputs):
            return provenance
        numbers = tuple((number, own | more) for number, own in provenance.numbers)
        chosen = replace(provenance, sources=provenance.sources | more, numbers=numbers, parts=None)
        if length(value):
            self._shell.tracer.remember(value, chosen)
        return chosen

    def _ranking(self, unit: Unit, *, is_a_mask: bool) -> Sources | None:
        if is_a_mask and any(_is_a_prediction(one) for given, one in unit.inputs if length(given)):
            return None
        for given, one in unit.inputs:
            # A data column is not a choice among results, and is too long to record.
            is_data = one.rows is not None and length(given) > _MOST_DATA_ROWS and one.rows[0] >= 0
            values = None if is_data or not is_computed(one.sources) else _numbers_in(given, one)
            if values is not None and 1 < len(values) <= _MOST_RANKED:
                if (key := values.tobytes()) not in self._rankings and len(self._rankings) < _MOST_RANKINGS:
                    self._rankings[key] = next(self._ids)
                    self._shell.channel.send_aside("ranking", id=self._rankings[key], values=values.tolist())
                return frozenset([Source("ranking", self._rankings.get(key, 0))])
        is_by_a_result = not is_a_mask and any(has(one.sources, "prediction", "metric") for _, one in unit.inputs)
        return frozenset([Source("ranking", 0)]) if is_by_a_result else None

    def _running_best(self, unit: Unit) -> Sources | None:
        """`if score > best:` in a loop picks among all the scores that it has compared so far."""
        scores = [float(given) for given, one in unit.inputs if isinstance(given, float) and _is_a_score(one)]
        if len(unit.inputs) != 2 or not scores or not np.isfinite(scores).all():
            return None
        if unit.site not in self._compared:
            self._compared[unit.site] = next(self._ids), []
        number, seen = self._compared[unit.site]
        if (new := [score for score in scores if score not in seen]) and len(seen) < _MOST_COMPARED:
            seen += new
            self._shell.channel.send_aside("ranking", id=number, values=seen)
        return frozenset([Source("ranking", number)])

    def _divided(self, unit: Unit, parts: Any, provenance: Provenance) -> None:
        assert provenance.parts
        for one in provenance.parts.values():
            one.sources |= _CHANCE
        test = provenance.parts[id(parts[1])]
        rows = np.sort(test.rows & 0xFFFFFFFF)
        self._shell.channel.send_aside(
            "division", sizes=[length(part) or len(part) for part in parts[:2]], digest=zlib.crc32(rows.tobytes()),
            line=source_line(unit.site.filename, unit.site.line), position=self._shell.position,
            inputs=inputs_of(test.sources),
        )  # fmt: skip


def _is_a_prediction(provenance: Provenance) -> bool:
    return has(provenance.sources, "prediction") and not has(provenance.sources, "column", "metric")


def _is_a_score(provenance: Provenance) -> bool:
    return has(provenance.sources, *RESULTS) and not _is_a_prediction(provenance)


def _numbers_in(value: Any, provenance: Provenance) -> Any:
    """The scores in a table, a list or a dictionary. Where each comes with a setting, only the computed ones."""
    if not isinstance(value, pd.DataFrame | pd.Series | np.ndarray | list | tuple | dict | type({}.items())):
        return None
    if getattr(value, "size", len(value)) > _MOST_RANKED:
        return None
    if isinstance(value, pd.DataFrame):
        value = value.select_dtypes("float" if "f" in {kind.kind for kind in value.dtypes} else "number")
    items = np.asarray(value) if hasattr(value, "shape") else list(value.values() if isinstance(value, dict) else value)
    if isinstance(items, list) and not all(isinstance(item, int | float | np.number) for item in items):
        items = [number for number, own in provenance.numbers if is_computed(own) and number % 1]
    numbers = np.ravel(items)
    return numbers[np.isfinite(numbers)].astype(float) if numbers.dtype.kind in "fiu" else None

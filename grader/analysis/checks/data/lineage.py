"""The stages that a model's table and labels went through, with the assignment's data recognised in each."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Attribute, Ints, mentioned
from grader.analysis.datasets.encodings import Encoding, encoding_of
from grader.analysis.datasets.matching import hinted_orders
from grader.analysis.models import Model
from grader.evidence import Stage

_CONVINCING_BITS = 5
_COLUMNS_COMPARED = 12


def ancestry(ids: Iterable[int], stages: Mapping[int, Stage]) -> list[Stage]:
    """These stages and all that they were made from, in the order in which they were made."""
    found: dict[int, Stage] = {}
    waiting = list(ids)
    while waiting:
        if (stage := stages.get(waiting.pop())) and stage.id not in found:
            found[stage.id] = stage
            waiting += stage.sources
    return sorted(found.values(), key=lambda stage: (stage.statement, stage.id))


def only_takes_rows(stage: Stage, stages: Mapping[int, Stage]) -> bool:
    sources = (stages[source] for source in stage.sources if source in stages)
    return any(source.names == stage.names and source.size > stage.size for source in sources)


class Lineage:
    def __init__(self, model: Model, stages: Mapping[int, Stage]) -> None:
        self._data, self.stages = model.data, stages
        self.of_table = ancestry(model.fit.table_from, stages)
        self.of_labels = ancestry(model.fit.labels_from, stages)
        self.of_both = ancestry([*model.fit.table_from, *model.fit.labels_from], stages)
        self._rows: dict[int, Ints | None] = {}

    @cached_property
    def of_table_only(self) -> list[Stage]:
        shared = {stage.id for stage in self.of_labels}
        return [stage for stage in self.of_table if stage.id not in shared]

    @cached_property
    def of_labels_only(self) -> list[Stage]:
        shared = {stage.id for stage in self.of_table}
        return [stage for stage in self.of_labels if stage.id not in shared]

    def sources(self, stage: Stage) -> list[Stage]:
        return [self.stages[source] for source in stage.sources if source in self.stages]

    def rows(self, stage: Stage) -> Ints | None:
        """The data set's row behind each of the stage's. None where its values do not bear any order out."""
        if stage.id not in self._rows:
            hints = [stage.index] if stage.index else []
            hints += [self._data.rows.tolist()] if stage.size == len(self._data.rows) else []
            orders = hinted_orders(hints, stage.size, self._data.dataset)
            rated = [(self._bits(stage, rows), rows) for rows in orders]
            bits, rows = max(rated, key=lambda pair: pair[0], default=(0, None))
            self._rows[stage.id] = rows if bits >= _CONVINCING_BITS else None
        return self._rows[stage.id]

    def _bits(self, stage: Stage, rows: Ints) -> float:
        dataset = self._data.dataset
        found = (
            encoding_of(np.array(column), attribute, rows)
            for column in metered(stage.columns[:_COLUMNS_COMPARED])
            for attribute in (*self._data.attributes, dataset.target)
        )
        return sum(max(0, encoding.bits) for encoding in found if encoding)

    def columns_of(self, attribute: Attribute, stage: Stage) -> dict[int, Encoding]:
        """The stage's columns that hold the attribute, by position."""
        if (rows := self.rows(stage)) is None:
            return {}
        found = (encoding_of(np.array(column), attribute, rows) for column in metered(stage.columns))
        return {position: encoding for position, encoding in enumerate(found) if encoding}

    def altered_rows(self, attribute: Attribute, stage: Stage) -> dict[int, float]:
        """The data set's rows for which the stage holds another value of the attribute, with that value."""
        rows, columns = self.rows(stage), self.columns_of(attribute, stage)
        if rows is None or not columns:
            return {}
        # Of several columns that resemble it, the attribute's own is the closest.
        position = min(columns, key=lambda at: len(columns[at].mistyped))
        return {int(rows[at]): stage.columns[position][at] for at in columns[position].mistyped.tolist()}

    def holds(self, attribute: Attribute, stage: Stage) -> bool:
        if self.rows(stage) is not None:
            return bool(self.columns_of(attribute, stage))
        varying = (name for name, column in zip(stage.names, stage.columns, strict=True) if np.ptp(column) > 0)
        return any(attribute.mention_in(name) for name in varying)

    def name_for(self, attribute: Attribute, stages: list[Stage] | None = None) -> str:
        """What the student last called the attribute's column. Failing that, its name in the assignment's table."""
        for stage in reversed(stages or self.of_both):
            columns = self.columns_of(attribute, stage)
            # Any column that the classes decide encodes the target too, but only its own keeps every class apart.
            own = [at for at in columns if columns[at].keeps_every_value or attribute is not self._data.dataset.target]
            names = [stage.names[position] for position in sorted(own, key=lambda at: -columns[at].bits)]
            # A dummy column, such as "性別_male", is named after one value.
            names = [name for name in names if name and not ("_" in name and mentioned(attribute.levels, name))]
            if name := next(filter(attribute.mention_in, names), None) or next(iter(names), None):
                return name
        return attribute.name

    def last_loss(self, stages: list[Stage], has: Callable[[Stage], bool]) -> Stage | None:
        """The last stage that lacks something which one of its sources has."""
        tables = (stage for stage in reversed(stages) if not self.is_a_list_of_names(stage))
        return next((stage for stage in tables if not has(stage) and any(map(has, self.sources(stage)))), None)

    def is_a_list_of_names(self, stage: Stage) -> bool:
        words = stage.vocabularies[0] if len(stage.columns) == 1 else []
        return bool(words) and set(words) <= self._column_names

    @cached_property
    def _column_names(self) -> set[str]:
        return {name for stage in self.of_both for name in stage.names}

    def reorders(self, stage: Stage) -> bool:
        """Whether it holds a source's values in another order. Taking the first rows keeps the order."""
        own = [np.nan_to_num(column).tolist() for column in stage.columns[:_COLUMNS_COMPARED]]
        column = max(own, key=lambda values: len(set(values)))
        theirs = [np.nan_to_num(other).tolist() for source in self.sources(stage) for other in source.columns]
        holders = [other for other in metered(theirs) if Counter(column) <= Counter(other)]
        return bool(holders) and all(other[: stage.size] != column for other in holders)

"""Finds the statement that let the answer in among the features."""

from dataclasses import replace

import numpy as np

from grader.analysis.checks.data.lineage import Lineage
from grader.analysis.datasets.dataset import Attribute
from grader.analysis.datasets.matching import Match, gives_away
from grader.evidence import Stage
from grader.notebook import Notebook
from grader.observations import Observation, moved


def leak_at_its_origin(found: Observation, data: Match, lineage: Lineage, notebook: Notebook) -> Observation | None:
    """None where no stage is at fault."""
    names, tables = [name for column in data.leaks if (name := data.names[column])], lineage.of_table_only
    own = data.encodings[data.leaks[0]]
    if own and np.isnan(own.attribute.values).any():  # The column still holds its attribute, so only its gaps leak.
        found = replace(found, variant="filled")
        stage = lineage.last_loss(lineage.of_table, lambda stage: _has_gaps(own.attribute, stage))
        return moved(found, stage.cell, stage.line) if stage else found.with_details(is_prepared_above="yes")
    lists = [one for one in tables if lineage.is_a_list_of_names(one) and set(names) & set(one.vocabularies[0])]
    made = [stage for name in names if (stage := _made_only_as_a_feature(name, lineage, notebook))]
    for stage in lists[-1:] or made[:1]:
        return moved(found, stage.cell, stage.line)
    # A table that is typed in with its answers is not at fault. The step that takes all of it as features is.
    for stage in sorted(tables, key=lambda stage: not stage.sources):
        if own_names := _leaking_columns(stage, names, data, lineage):
            if all(own_names):
                found = found.with_details(column=own_names)
            return moved(found, stage.cell, stage.line)
    return None


def _has_gaps(attribute: Attribute, stage: Stage) -> bool:
    named = (column for name, column in zip(stage.names, stage.columns, strict=True) if attribute.mention_in(name))
    return any(np.isnan(column).any() for column in named)


def _made_only_as_a_feature(name: str, lineage: Lineage, notebook: Notebook) -> Stage | None:
    """A column that was made for a chart is no fault until it is taken along. One with no other use is."""
    first = next((stage for stage in lineage.of_table if name in stage.names), None)
    is_named_once = notebook.code.count(name) == 1
    return first if first and first.sources and name in first.line and is_named_once else None


def _leaking_columns(stage: Stage, names: list[str], data: Match, lineage: Lineage) -> list[str]:
    """Their names, which are empty in an array."""
    if named := [name for name in stage.names if name in names]:
        return named
    if (rows := lineage.rows(stage)) is None:
        return []
    classes, columns = data.dataset.classes[rows].tolist(), zip(stage.names, stage.columns, strict=True)
    return [name for name, column in columns if gives_away(np.array(column), classes, data.dataset, rows)]

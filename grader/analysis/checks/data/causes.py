"""Moves a finding about a model's data from the `fit` where it showed to the statement where it first appears."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from grader.analysis.checks.data.leak_causes import leak_at_its_origin
from grader.analysis.checks.data.lineage import Lineage, only_takes_rows
from grader.analysis.checks.data.typed_values import cell_that_types, line_holding, typed_numbers
from grader.analysis.datasets.dataset import Attribute
from grader.analysis.models import Model
from grader.analysis.notebook.calls import Call, is_fitted_on_test_rows
from grader.analysis.task import Task
from grader.evidence import Evidence, Stage
from grader.notebook import Notebook
from grader.observations import Observation, moved, prepared_above
from grader.text import number_text


class Causes:
    def __init__(self, model: Model, evidence: Evidence, notebook: Notebook, task: Task) -> None:
        self._model, self._data, self._notebook, self._task = model, model.data, notebook, task
        self._evidence, self._lineage = evidence, Lineage(model, evidence.stages)

    def traced(self, found: Observation) -> Observation:
        """With the cell to change, and the student's own names. Other findings are returned as they are."""
        traces: dict[tuple[str, str], Callable[[Observation], Observation]] = {
            ("target-leak", ""): self._leak,
            ("target-leak", "mixed"): self._leak,
            ("wrong-target", ""): self._other_target,
            ("wrong-target", "unknown"): self._other_target,
            ("wrong-target", "grouping"): self._grouping,
            ("wrong-target", "swapped"): self._at_the_call,
            ("wrong-features", ""): self._choice_of_columns,
            ("wrong-target", "lecture"): self._lectures_target,
            ("labels-misaligned", ""): self._misalignment,
            ("data-altered", ""): self._altered_value,
            ("data-altered", "rows-missing"): self._typed_table,
            ("missing-feature", ""): self._lost_attribute,
            ("missing-feature", "optional"): self._lost_attribute,
            ("identifier-feature", ""): self._row_number,
            ("too-few-rows", ""): self._lost_rows,
            ("trivial-model", "one-class"): self._other_target,
            ("trivial-model", ""): self._settings,
            ("trivial-model", "any"): self._settings,
            ("wrong-settings", ""): self._settings,
            ("wrong-settings", "any"): self._settings,
            ("wrong-settings", "fit-intercept"): self._settings,
            ("regression-tree", ""): self._settings,
            ("wrong-feature-names", "overwritten"): self._overwritten_column,
            ("rows-added", ""): self._added_rows,
            ("data-unclear", ""): partial(self._at, None),
            ("feature-unclear", ""): partial(self._at, None),
        }
        return trace(found) if (trace := traces.get((found.code, found.variant))) else found

    def _overwritten_column(self, found: Observation) -> Observation:
        name, lineage = str(found.details["name"]), self._lineage
        named = [known for known in self._data.dataset.attributes if known.is_named_in(name)]
        holders = [stage for stage in lineage.of_table if name in stage.names and lineage.rows(stage) is not None]
        misnaming = (
            stage
            for stage in holders
            if not any(stage.names.index(name) in lineage.columns_of(known, stage) for known in named)
        )
        first = next(misnaming, holders[0] if holders else None)
        return moved(found, first.cell, first.line) if first else found

    def _at(self, stage: Stage | None, found: Observation) -> Observation:
        if stage is None:
            return prepared_above(found, self._model.fit.site.line)
        # Columns that are picked by a list of names are changed in that list.
        lists = [source for source in self._lineage.sources(stage) if self._lineage.is_a_list_of_names(source)]
        if len(lists) == 1 and found.code in ("missing-feature", "identifier-feature", "wrong-features"):
            return moved(found, lists[0].cell, lists[0].line)
        return moved(found, stage.cell, stage.line)

    def _at_the_call(self, found: Observation) -> Observation:
        """No stage is at fault, so the call's own arguments are, unless a function prepared them out of sight."""
        fit = self._model.fit
        is_in_sight = fit.table_from and fit.labels_from and not fit.site.in_function
        return found.with_details(line=fit.site.line) if is_in_sight else self._at(None, found)

    def _attributes_of(self, found: Observation) -> list[Attribute]:
        named = found.details.get("attribute")
        labels = named if isinstance(named, list) else [named]
        dataset = self._data.dataset
        return [attribute for attribute in (*dataset.attributes, dataset.target) if attribute.label in labels]

    def _leak(self, found: Observation) -> Observation:
        return leak_at_its_origin(found, self._data, self._lineage, self._notebook) or self._at_the_call(found)

    def _choice_of_columns(self, found: Observation) -> Observation:
        """The first table that is as wide as the model's. One that holds all the data is only where it starts."""
        lineage, width = self._lineage, self._model.table.width
        tables = [stage for stage in lineage.of_table if not lineage.is_a_list_of_names(stage)]
        as_wide = [stage for stage in tables if len(stage.columns) == width]
        for stage in as_wide:
            if any(source.names != stage.names for source in lineage.sources(stage) if len(source.columns) > 1):
                return self._at(stage, found)
        return self._at(as_wide[0], found) if as_wide else self._at_the_call(found)

    def _row_number(self, found: Observation) -> Observation:
        name = str(found.details["column"])
        stages = self._lineage.of_table_only if self._attributes_of(found) else self._lineage.of_table
        holders = [stage for stage in stages if name in stage.names]
        first = next((stage for stage in holders if stage.sources), None)
        if holders and name.startswith("Unnamed"):  # The index of a file that was written and read back.
            first = holders[0]
        elif holders and not holders[0].sources:  # Typing a number for each row is fine. Using it is not.
            first = next((stage for stage in self._lineage.of_table_only if name in stage.names), None)
        return self._at(first, found) if holders else self._at(None, found)

    def _other_target(self, found: Observation) -> Observation:
        target, lineage = self._data.dataset.target, self._lineage
        found = found.with_details(target=lineage.name_for(target))
        if predicted := self._attributes_of(found):
            found = found.with_details(column=lineage.name_for(predicted[0]))
        if stage := lineage.last_loss(lineage.of_labels, lambda stage: lineage.holds(target, stage)):
            return self._at(stage, found)
        had_the_target = any(lineage.holds(target, stage) for stage in lineage.of_labels)
        return self._at_the_call(found) if had_the_target else self._at(None, found)

    def _grouping(self, found: Observation) -> Observation:
        target = self._data.dataset.target
        made = (stage for stage in self._lineage.of_labels if stage.sources and target.mention_in(stage.line))
        return self._at(next(made, None), found)

    def _lectures_target(self, found: Observation) -> Observation:
        """The lecture's cell is right as it is. The old labels were stretched to fit, or no new ones were made."""
        found = found.with_details(target=self._lineage.name_for(self._data.dataset.target))
        made = [stage for stage in self._lineage.of_table_only or self._lineage.of_table if stage.sources]
        stretched = [stage for stage in self._lineage.of_labels_only if made and stage.statement > made[0].statement]
        stretched = [stage for stage in stretched if not only_takes_rows(stage, self._lineage.stages)]
        return self._at((stretched or made)[0], found) if made else found

    def _misalignment(self, found: Observation) -> Observation:
        lineage = self._lineage
        sides = [
            [stage for stage in side if lineage.reorders(stage)]
            for side in (lineage.of_table_only, lineage.of_labels_only)
        ]
        in_step = {stage.statement for stage in sides[0]} & {stage.statement for stage in lineage.of_labels_only}
        in_step |= {stage.statement for stage in sides[1]} & {stage.statement for stage in lineage.of_table_only}
        one_sided = [stage for side in sides for stage in side if stage.statement not in in_step]
        if not one_sided:  # The labels may have been taken before the whole table was reordered.
            taken = max((stage.statement for stage in lineage.of_labels if stage.sources), default=0)
            one_sided = [stage for stage in lineage.of_table if stage.statement > taken and lineage.reorders(stage)]
        return self._at(one_sided[-1] if len({stage.cell for stage in one_sided}) == 1 else None, found)

    def _lost_attribute(self, found: Observation) -> Observation:
        attributes, lineage = self._attributes_of(found), self._lineage
        found = found.with_details(column=[lineage.name_for(attribute) for attribute in attributes])
        if not found.variant and any(map(attributes[0].is_named_in, self._data.names)):
            found = replace(found, variant="emptied")
        features = [stage for stage in lineage.of_table if not self._is_only_the_target(stage)]
        if stage := lineage.last_loss(features, lambda stage: lineage.holds(attributes[0], stage)):
            return self._at(stage, found)
        if any(lineage.holds(attributes[0], stage) for stage in lineage.of_table):
            return self._at_the_call(found)
        whole = [stage for stage in features if not stage.sources and lineage.rows(stage) is not None]
        typed_in = cell_that_types(self._data, self._notebook, self._model.fit.cell)
        return self._at(whole[0] if len(whole) == 1 and whole[0].cell == typed_in else None, found)

    def _is_only_the_target(self, stage: Stage) -> bool:
        return len(stage.columns) == 1 and self._lineage.holds(self._data.dataset.target, stage)

    def _lost_rows(self, found: Observation) -> Observation:
        lineage, least, fit = self._lineage, self._task.least_rows, self._model.fit
        if is_fitted_on_test_rows(fit):
            return replace(found, variant="test-part").with_details(line=fit.site.line)
        if stage := lineage.last_loss(lineage.of_table, lambda stage: stage.size >= least):
            is_a_split = any(split.cell == stage.cell for split in self._evidence.splits)
            return self._at(stage, replace(found, variant="split") if is_a_split else found)
        if any(stage.size >= least for stage in lineage.of_table):
            return self._at_the_call(found)
        return self._typed_table(found)

    def _added_rows(self, found: Observation) -> Observation:
        """The first table with more rows than the data has, or the smaller table that was joined on to make it."""
        lineage, size = self._lineage, self._data.dataset.size
        tables = [stage for stage in lineage.of_table if not lineage.is_a_list_of_names(stage)]
        grown = [stage for stage in tables if all(source.size < stage.size for source in lineage.sources(stage))]
        too_long = (stage for stage in grown if stage.size > size)
        # Rows may also have been added to a part of the data, such as the training rows.
        if (stage := next(too_long, None) or next((one for one in reversed(grown) if one.sources), None)) is None:
            return self._at(None, found)
        if not stage.sources:  # The rows were typed in with the others.
            cell = cell_that_types(self._data, self._notebook, stage.cell) or stage.cell
            return moved(found, cell, stage.line if cell == stage.cell else "")
        joined = min(lineage.sources(stage), key=lambda source: source.size, default=stage)
        return self._at(joined if len(stage.sources) > 1 else stage, found)

    def _typed_table(self, found: Observation) -> Observation:
        cell = cell_that_types(self._data, self._notebook, self._model.fit.cell)
        lines = [stage.line for stage in self._lineage.of_both if stage.cell == cell]
        return moved(found, cell, "".join(lines[:1])) if cell else self._at(None, found)

    def _altered_value(self, found: Observation) -> Observation:
        attribute, row, lineage = self._attributes_of(found)[0], int(str(found.details["row"])), self._lineage
        found = found.with_details(column=lineage.name_for(attribute))
        for stage in lineage.of_both:
            if (value := lineage.altered_rows(attribute, stage).get(row)) is None:
                continue
            found, sources = found.with_details(column=lineage.name_for(attribute, [stage])), lineage.sources(stage)
            if any(lineage.holds(attribute, source) for source in sources):
                return self._at(stage, found)
            cell = None if sources else cell_that_types(self._data, self._notebook, stage.cell)
            # A column may be typed into a table that is there already.
            if not sources or number_text(value) in typed_numbers(self._notebook.cell(stage.cell).source):
                clues = [str(found.details["column"])] if attribute.levels else [number_text(value)]
                line = line_holding(self._notebook.cell(cell or stage.cell).source, clues) or stage.line
                return moved(found, cell or stage.cell, line)
            break
        return self._at(lineage.last_loss(lineage.of_table, lambda stage: lineage.holds(attribute, stage)), found)

    def _settings(self, found: Observation) -> Observation:
        """A model is often made in one cell and fitted in another."""
        fit = self._model.fit
        variable = "" if fit.site.in_function else Call.at(fit.site).receiver
        for cell in reversed(self._notebook.code_cells if variable.isidentifier() else []):
            lines = [
                line.strip()
                for line in cell.source.splitlines()
                if line.partition("=")[0].strip() == variable and "=" in line
            ]
            if cell.number <= fit.cell and lines:
                return moved(found, cell.number, lines[-1]) if fit.estimator in lines[-1] else found
        return found

"""Says why a test result describes rows that were fitted on, and which statement is to change."""

from dataclasses import replace

import numpy as np

from grader.analysis.checks.split.scored_rows import ScoredRows
from grader.analysis.notebook.calls import Call
from grader.analysis.notebook.code import code_of
from grader.analysis.notebook.excerpts import line_with
from grader.observations import Observation, moved


def at_its_cause(found: Observation, rows: ScoredRows, *, is_only_mislabelled: bool) -> Observation:
    """`found` stands where the result is shown. If only its label is wrong, that is also the place to change."""
    model = rows.evaluation.model
    is_fitted_on_a_part = len(np.unique(model.data.rows)) < model.data.dataset.size
    is_training_table = rows.seen_count == rows.size == model.table.size and not rows.are_meant_for_testing
    if rows.is_the_whole_table and not is_fitted_on_a_part:
        return replace(found, variant="no-split")
    if is_training_table or rows.is_the_whole_table:
        found = replace(found, variant="other-rows")
        place = rows.prediction.cell, rows.prediction.site.line
        return found if is_only_mislabelled else moved(found, *place)
    if rows.copied_in:
        return moved(replace(found, variant="copied"), rows.copied_in.cell, rows.copied_in.line)
    if rows.seen_count < rows.size or (is_fitted_on_a_part and rows.size != model.table.size):
        found = replace(found, variant="overlap")
        picked = next((stage for stage in rows.own_stages if stage.size == rows.size), None)
        return moved(found, picked.cell, picked.line) if picked else found
    splits = [split for split in rows.evidence.splits if split.step < rows.prediction.step]
    if splits and splits[0].step > model.fit.step and splits[0].cell != model.fit.cell:
        line = line_with(rows.notebook.cell(splits[-1].cell).source, "train_test_split(")
        return moved(replace(found, variant="split-later").with_details(fit=str(model.fit.cell)), splits[-1].cell, line)
    return moved(found, *_choice_of_training_rows(rows))


def _choice_of_training_rows(rows: ScoredRows) -> tuple[int, str]:
    """The line that ran the fit, unless a function fitted on a variable of the notebook's that it was not given."""
    fit, stages = rows.evaluation.model.fit, rows.evidence.stages
    table = Call.at(fit.site).argument(0)
    is_a_variable = any(stages[stage].variable == table for stage in fit.table_from if stage in stages)
    if fit.site.in_function and is_a_variable and table not in code_of(fit.site.line).names:
        for cell in reversed(rows.notebook.code_cells):
            if cell.number <= fit.cell and fit.site.call in cell.source:
                return cell.number, fit.site.call
    return fit.cell, fit.site.line

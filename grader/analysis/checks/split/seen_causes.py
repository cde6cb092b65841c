"""Says why a test result describes rows that were fitted on, and which statement is to change."""

from dataclasses import replace

import numpy as np

from grader.analysis.checks.split.scored_rows import ScoredRows
from grader.analysis.notebook.calls import Call, fit_on_training_rows, split_names
from grader.analysis.notebook.code import code_of
from grader.evidence import Stage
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
        return found if is_only_mislabelled else moved(found.with_details(mend=_rescore(rows)), *place)
    if rows.copied_in:
        return moved(replace(found, variant="copied"), rows.copied_in.cell, rows.copied_in.line)
    if rows.seen_count < rows.size or (is_fitted_on_a_part and rows.size != model.table.size):
        found = replace(found, variant="overlap")
        picked = next((stage for stage in rows.own_stages if stage.size == rows.size), None)
        return moved(found, picked.cell, picked.line) if picked else found
    return moved(found.with_details(mend=_refit(rows)), *_choice_of_training_rows(rows))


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


def _straight_from_the_split(stage_ids: list[int], rows: ScoredRows) -> Stage | None:
    """A mend that names the split's variables is sure only if nothing has been done to them since."""
    stages = [rows.evidence.stages[stage] for stage in stage_ids if stage in rows.evidence.stages]
    return stages[0] if len(stages) == 1 and "train_test_split" in stages[0].line else None


def _rescore(rows: ScoredRows) -> str:
    prediction, call = rows.prediction, Call.at(rows.prediction.site)
    names = split_names(rows.evidence, prediction.step)
    is_plain_score = call.function.endswith(".score") and len(call.arguments) == 2 and not call.keywords
    if not names or not is_plain_score or prediction.site.in_function or rows.code != names.training_table:
        return ""
    is_unchanged = _straight_from_the_split(prediction.table_from, rows)
    return call.with_arguments(names.test_table, names.test_labels) if is_unchanged else ""


def _refit(rows: ScoredRows) -> str:
    fit, tested = rows.evaluation.model.fit, _straight_from_the_split(rows.prediction.table_from, rows)
    names = split_names(rows.evidence, fit.step)
    if not names or not tested or rows.code != names.test_table:
        return ""
    is_of_that_split = fit.table_from in (tested.sources, [tested.id])
    return fit_on_training_rows(fit, rows.evidence) if is_of_that_split else ""

"""Recognises an algorithm that was written by hand, and that no reader could verify. It waits for a person."""

from dataclasses import replace

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.checks.context import Context
from grader.analysis.datasets.dataset import NEARLY_ALL
from grader.analysis.datasets.row_search import best_reading
from grader.evidence import Calculation, Evidence
from grader.observations import Observation, unchecked

_FEWEST_VALUES = 5
_OPERATIONS_OF_AN_ALGORITHM = 4


def handwritten(context: Context, data_from: int | None, *, must_be_plain: bool) -> Observation | None:
    """`data_from` is the first cell that seems to bring the assignment's data.

    Beside a library's model, some arithmetic is usual. There it `must_be_plain` that this is a whole algorithm.
    """
    failed = {failure.cell for failure in context.evidence.failures if context.notebook.cell(failure.cell).saved.failed}
    own = [
        calculation
        for calculation in metered(context.evidence.calculations)
        if calculation.cell not in failed and _reads_the_data(calculation, context, data_from)
    ]
    whole = [calculation for calculation in own if _is_an_algorithm(calculation, context)]
    steps = [calculation for calculation in own if not calculation.uses_a_fit]
    least = 2 if context.task.dataset.problem == "regression" else 3
    adds_up = sum(step.operations for step in steps) >= least or any(step.uses_a_solver for step in steps)
    if not (found := whole or (steps if adds_up and not must_be_plain else [])):
        return None
    main = max(found, key=lambda calculation: (calculation.uses_a_solver, calculation.operations))
    showing = {output.cell for output in context.evidence.outputs if output.kind not in ("stderr", "error")}
    showing |= {cell.number for cell in context.notebook.code_cells if cell.saved.has_output and not cell.saved.failed}
    if not (results := [cell for cell in showing if cell >= min(one.cell for one in found)]):
        return None
    seen_in = max(results)
    observation = unchecked("by-hand", "no-model", main.cell, line=main.line)
    return replace(observation, seen_in=None if seen_in == main.cell else seen_in)


def own_algorithm(evidence: Evidence) -> Calculation | None:
    """The last statement that is one. Beside a library's model, a little arithmetic is usual."""
    own = (one for one in reversed(evidence.calculations) if not one.uses_a_fit)
    return next((one for one in own if one.uses_a_solver or _is_long_enough(one)), None)


def _is_long_enough(calculation: Calculation) -> bool:
    return calculation.repeats and calculation.operations >= _OPERATIONS_OF_AN_ALGORITHM


def _is_an_algorithm(calculation: Calculation, context: Context) -> bool:
    """The lecture's entropy and gains, worked out for the assignment's table, are not yet a tree."""
    is_long = calculation.operations >= 2 * _OPERATIONS_OF_AN_ALGORITHM  # It may only start from a library's result.
    is_a_whole = calculation.is_recursive or (_is_long_enough(calculation) and not context.task.has_lecture_gains)
    return is_a_whole and (calculation.is_recursive or not calculation.uses_a_fit or is_long)


def _reads_the_data(calculation: Calculation, context: Context, data_from: int | None) -> bool:
    task, dataset = context.task, context.task.dataset
    measured = [one for one in dataset.without_a_target.attributes if not one.is_discrete]
    columns = [np.array(column) for column in calculation.columns]
    readings = (best_reading(column, measured) for column in columns if len(set(column)) >= _FEWEST_VALUES)
    found = {reading.attribute.name for reading in readings if reading and reading.share >= NEARLY_ALL}
    if found:
        return not task.attributes or not found.isdisjoint(task.attributes)
    # Words, codes and bins cannot be told by their values, and a function may keep its data to itself.
    is_as_long = any(len(column) == dataset.size for column in columns)
    is_the_lectures = task.lecture is not None and any(len(column) == task.lecture.size for column in columns)
    is_below_the_data = data_from is not None and calculation.cell >= data_from
    may_hide_it = calculation.repeats and (not columns or calculation.is_recursive)
    return is_below_the_data and (is_as_long or may_hide_it) and not is_the_lectures

"""The lecture's worked example, where a student has copied it."""

from collections.abc import Iterator

from grader.analysis.checks.context import Context
from grader.analysis.checks.lecture import tree_example
from grader.observations import Observation, as_unchecked
from grader.views import LectureStep


def lecture_steps(context: Context) -> list[LectureStep]:
    task = context.task
    if task.lecture and task.has_lecture_gains:
        return tree_example.lecture_steps(task.lecture, context.models, context.evidence)
    cells = (model.fit.cell for model in context.models.values() if model.is_on_lecture_data)
    return [LectureStep(part="model", cell=next(cells, None))] if task.lecture or task.lecture_columns else []


def check_lecture(context: Context, steps: list[LectureStep]) -> Iterator[Observation]:
    task = context.task
    if task.lecture and task.has_lecture_gains:
        target = task.dataset.target.name
        found = list(tree_example.check_lecture(task.lecture, target, steps, context.evidence, context.notebook))
    else:
        found = [Observation("lecture-model", only_if_charged=True) for step in steps if step.cell is None]
    may_have_run = context.is_abridged or any(one.is_excused and one.calls for one in context.incidents.blockages)
    return (as_unchecked(one) if may_have_run and one.only_if_charged else one for one in found)

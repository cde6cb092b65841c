"""The answer is all that the notebook reports of its model. Each value must be right, and be for the rows it claims."""

from collections.abc import Iterator

from grader.analysis.checks.context import Context
from grader.analysis.checks.metrics.first_split import check_first_split
from grader.analysis.checks.metrics.stale_models import check_left_over, check_repeated, check_titles
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation
from grader.analysis.task import Part
from grader.families.general import GeneralModel
from grader.families.tree.model import TreeModel
from grader.observations import Observation, as_suspected, first_of_each, unchecked
from grader.results import METRICS


def verify(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    if context.is_abridged:
        yield unchecked("too-much-to-check", "metric-wrong")
        return
    yield from first_of_each(check_titles(context))
    if is_sound(graded, context):
        yield from context.method.about_results(graded, context.task)
        yield from first_of_each(check_repeated(context.method.subjects), check_left_over(context))
        if isinstance(graded, TreeModel):
            trees = [model for model in context.models.values() if isinstance(model, TreeModel) and model.match]
            yield from check_first_split(graded, trees, context.notebook)
        yield from _check_test(graded, context)


def is_sound(graded: Model, context: Context) -> bool:
    return graded.is_valid_for_task and graded.fit.problem == context.task.dataset.problem


def counts(model: Model, graded: Model, context: Context) -> bool:
    """Whether a result of this model can stand for the graded one's."""
    is_another_answer = model.match is not None and model.is_valid_for_task and model.is_accepted_by(context.task)
    return model is graded or is_another_answer


def _check_test(graded: Model, context: Context) -> Iterator[Observation]:
    """Rows are kept back as required, but no value describes them alone."""
    task, evidence, data = context.task, context.evidence, graded.data
    scored = [one for one in context.method.measurements if one.name in METRICS[task.dataset.problem]]
    scored = [one for one in scored if counts(one.evaluation.model, graded, context)]
    is_untested = scored and all(
        one.evaluation.scope in ("training", "mixed") and one.diagnosis == "right" for one in scored
    )
    if not task.split.held_out or not is_untested or len(set(data.rows.tolist())) == data.dataset.size:
        return
    curves = [scores for scores in evidence.other_scores if scores.name == "auc"]
    others = (context.cross_validated, curves, evidence.failures, evidence.notes("evidence-capped"))
    tests = [one for one in context.evaluations if one.scope in ("held-out", "unknown")]
    tests = [one for one in tests if counts(one.model, graded, context) and not _is_of_another_table(one, context)]
    values = (one for one in context.method.subjects.values if not one.number.is_whole and one.exact is not None)
    is_never_asked = graded.fit.own and not any(one.prediction for one in context.evaluations_of(graded))
    shown = {test for value in values if not is_never_asked for test in context.method.subjects.of(value)}
    if not any(others) and not any((not one.truth and len(one.predicted) > 1) or one in shown for one in tests):
        found = Observation(
            "test-rows-seen", scored[-1].cell, {"line": scored[-1].line}, "untested", only_if_charged=True
        )
        # For a line by hand, a test's value may be shown in a form that was not recognised.
        yield as_suspected(found) if is_never_asked else found


def _is_of_another_table(test: Evaluation, context: Context) -> bool:
    """Such as a competition's test file, which has no labels."""
    prediction = context.evidence.predictions_by_id.get(test.prediction or 0)
    tables = (prediction and prediction.entered_with, test.model.fit.entered_with)
    return not test.truth and None not in tables and tables[0] != tables[1]

"""A run's models and metrics in their public shapes."""

from collections.abc import Mapping, Sequence

from grader.analysis.checks.plots.trees import drawings_of
from grader.analysis.reported.evaluations import held_out_accuracy, scores_of
from grader.analysis.run import ModelAnswer, Run
from grader.families.comparison import is_shown_as_a_tree
from grader.families.general import GeneralModel
from grader.families.tree.model import TreeModel
from grader.results import Metric, ModelSummary, TreeSummary, Verdict

_CORRECT = {"right": True, "unsure": None, "unfounded": None}


def model_summary(model: GeneralModel, run: Run, name: str = "", verdict: Verdict | None = None) -> ModelSummary:
    own = run.evaluations_by_model.get(model, [])
    scores = {
        scope: {metric: value for metric, value in values.items() if isinstance(value, float)}
        for scope, values in scores_of(model, own).items()
    }
    if cross_validated := {one.name: one.mean for one in run.cross_validated if one.model is model}:
        scores["cross-validated"] = cross_validated
    return ModelSummary(
        name=name,
        verdict=verdict,
        estimator=model.fit.estimator,
        problem=model.fit.problem,
        cell=model.fit.cell,
        rows=model.table.size,
        settings=model.chosen_settings,
        attributes=_attributes(model),
        scores=scores,
    )


def _attributes(model: GeneralModel) -> list[str]:
    return [attribute.name for attribute in model.data.attributes_behind] if model.match else model.table.names or []


def summary_of_the_tree(
    choices: Sequence[ModelAnswer], run: Run, verdicts: Mapping[str, Verdict] | None = None
) -> TreeSummary | None:
    """Of the first graded model that is a tree for classes."""
    for task, model in choices:
        if is_shown_as_a_tree(model):
            return tree_summary(model, run, (verdicts or {}).get(task.name))
    return None


def tree_summary(model: TreeModel, run: Run, verdict: Verdict | None = None) -> TreeSummary:
    estimate = run.generalisation(model)
    return TreeSummary(
        verdict=verdict,
        cell=model.fit.cell,
        rows=model.table.size,
        depth=model.depth,
        leaves=model.leaf_count,
        estimator=model.fit.estimator,
        settings=model.tree.settings.model_dump(exclude_defaults=True),
        attributes=[attribute.name for attribute in model.match.attributes] if model.match else model.table.names or [],
        drawn=model.fit.own.is_shown if model.fit.own else bool(drawings_of(model, run.evidence)),
        training_accuracy=model.training_accuracy,
        held_out_accuracy=held_out_accuracy(model, run.evaluations),
        cross_validated_accuracy=estimate.cross_validated if estimate else None,
    )


def metric_summaries(run: Run) -> list[Metric]:
    measured = [
        Metric(
            name=measurement.name,
            reported=measurement.reported,
            expected=measurement.expected,
            correct=_CORRECT.get(measurement.diagnosis, False),
            cell=measurement.cell,
            tree_cell=measurement.evaluation.model.fit.cell,
            estimator=measurement.evaluation.model.fit.estimator,
            rows=measurement.evaluation.scope,
            detail=measurement.detail,
        )
        for measurement in run.measurements
    ]
    cross_validated = [
        Metric(
            name=one.name,
            reported=one.mean,
            expected=one.mean,
            correct=True,
            cell=one.event.cell,
            tree_cell=one.model.fit.cell,
            estimator=one.model.fit.estimator,
            rows="cross-validated",
            detail=f"{len(one.event.scores)} folds" if one.event.scores[1:] else "",
        )
        for one in run.cross_validated
    ]
    return measured + cross_validated

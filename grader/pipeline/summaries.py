"""A run's trees and metrics in their public shapes."""

from grader.analysis.metrics.evaluations import held_out_accuracy
from grader.families.tree.drawing_checks import drawings_of
from grader.families.tree.model import TreeModel
from grader.families.tree.run import Run
from grader.results import Metric, TreeSummary, Verdict

_CORRECT = {"right": True, "unsure": None, "unfounded": None}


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
        drawn=bool(drawings_of(model, run.evidence)),
        training_accuracy=model.training_accuracy,
        held_out_accuracy=held_out_accuracy(model, run.evaluations),
        cross_validated_accuracy=estimate.cross_validated if estimate else None,
    )


def metric_summaries(run: Run) -> list[Metric]:
    return [
        Metric(
            name=measurement.name,
            reported=measurement.reported,
            expected=measurement.expected,
            correct=_CORRECT.get(measurement.diagnosis, False),
            cell=measurement.cell,
            tree_cell=measurement.evaluation.model.fit.cell,
            rows=measurement.evaluation.scope,
            detail=measurement.detail,
        )
        for measurement in run.measurements
    ]

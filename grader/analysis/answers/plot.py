"""The answer is a plot of the model. One that is missing is named only where the rubric charges for it."""

from collections.abc import Iterator
from dataclasses import replace

from grader.analysis.checks.context import Context
from grader.analysis.checks.data.causes import Causes
from grader.analysis.checks.plots.clusters import check_cluster_plot
from grader.analysis.checks.plots.densities import check_densities
from grader.analysis.checks.plots.lines import check_line_plot
from grader.analysis.checks.plots.trees import check_drawing
from grader.analysis.task import Part
from grader.families.general import GeneralModel
from grader.families.mixture import Mixture
from grader.observations import Observation


def verify(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    causes = Causes(graded, context.evidence, context.notebook, context.task)
    for found in check_plot(graded, context):
        yield causes.traced(replace(found, only_if_charged=True) if found.mistake == "no-figure" else found)


def check_plot(model: GeneralModel, context: Context) -> list[Observation]:
    is_drawn = model.fit.id in context.evidence.drawn_fits
    if "BaseDecisionTree" in model.fit.kinds and (is_drawn or context.task.dataset.problem != "regression"):
        return check_drawing(model, context)
    if not model.is_valid_for_task or model.is_classifier:
        return []
    if model.fit.problem == "regression":
        return check_line_plot(model, context)
    return (isinstance(model, Mixture) and check_densities(model, context.evidence)) or check_cluster_plot(
        model, context
    )

"""The answer is a property of what a model learned. It is verified alike, whoever computed the model."""

from collections.abc import Iterator

import numpy as np

from grader.analysis.checks.context import Context
from grader.analysis.datasets.labels import as_values
from grader.analysis.own_fits.designs import least_squares
from grader.analysis.task import Part
from grader.families.general import GeneralModel
from grader.families.k_means import KMeansModel, is_at_rest
from grader.families.linear import LinearModel
from grader.observations import Detail, Observation, as_suspected, unchecked
from grader.words import worded


def at_the_fit(code: str, model: GeneralModel, variant: str = "", **details: Detail) -> Observation:
    return Observation(code, model.fit.cell, {"line": model.fit.site.line, **details}, variant)


def stopped_short(model: GeneralModel, context: Context, loss: float, least: float) -> Observation:
    """Says as much of the cause as the run shows."""
    own, wanted = model.fit.own, context.task.steps
    details = {"loss": f"{loss:.5g}", "least": f"{least:.5g}"}
    if own and not own.has_moved:
        return at_the_fit("not-converged", model, "unmoved")
    if own and own.method == "formula":
        return at_the_fit("wrong-result", model, **details)
    if own and 0 < own.rounds < wanted - 1:
        return at_the_fit("not-converged", model, "steps", steps=f"{own.rounds:,}", wanted=f"{wanted:,}", **details)
    return at_the_fit("not-converged", model, "" if model.fit.method == "loop" else "solver", **details)


def verify_optimum(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    """A library's fit is held to it only where the rubric says how near is near enough."""
    task, found = context.task, None
    if not graded.is_valid_for_task or not (graded.fit.own or task.loss_within):
        return
    if isinstance(graded, KMeansModel) and not is_at_rest(graded.X, graded.clusters):
        found = at_the_fit("not-converged", graded, "centres")
        # From another random start, the student's own run may have come to rest in as many rounds.
        yield as_suspected(found) if graded.fit.own and graded.fit.own.rounds > 4 else found
    truth, predicted = as_values(graded.labels), as_values(graded.training_predictions)
    if not isinstance(graded, LinearModel) or graded.is_classifier or graded.penalty != "none" or task.penalty:
        return
    if (
        truth is not None
        and predicted is not None
        and len(truth) == len(predicted)
        and graded.settings["fit_intercept"]
    ):
        A = np.column_stack([np.ones(len(truth)), graded.X])
        loss, least = (float(((one - truth) ** 2).sum()) for one in (predicted, A @ least_squares(A, truth)))
        if not loss <= least * (1 + task.loss_tolerance) + 1e-9 * np.var(truth) * len(truth):
            found = stopped_short(graded, context, loss, least)
            yield found if task.loss_within else as_suspected(found)


def verify_method(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    if not context.task.allows(graded.fit.method):
        wanted = (
            worded("method-own")
            if "formula" in context.task.methods
            else [worded(f"method-{one}") for one in context.task.methods]
        )
        yield at_the_fit("wrong-method", graded, used=worded(f"method-{graded.fit.method}"), wanted=wanted)


def verify_penalty(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    if isinstance(graded, LinearModel) and graded.penalty != context.task.penalty:
        yield at_the_fit("wrong-method", graded, "penalty", used=graded.penalty, wanted=context.task.penalty)


def verify_folds(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    wanted = context.task.folds
    own = [one.event for one in context.cross_validated if one.model.match]
    if any(len(event.scores) == wanted for event in own):
        return
    if counted := [event for event in own if len(event.scores) > 1]:
        details = {"count": str(len(counted[-1].scores)), "wanted": str(wanted)}
        yield Observation("wrong-split", counted[-1].cell, details, "folds")
    elif own or context.attempt or any(fit.in_fold for fit in context.evidence.all_fits):
        yield unchecked("metric-unchecked", "metric-missing", graded.fit.cell, metric="score")
    else:
        yield at_the_fit("wrong-method", graded, "no-folds", wanted=str(wanted))

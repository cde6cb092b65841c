"""The answer is a property of what a model learned. It is verified alike, whoever computed the model."""

from collections.abc import Iterator
from dataclasses import replace

from grader.analysis.checks.context import Context
from grader.analysis.task import Part, Task
from grader.families.general import GeneralModel
from grader.families.k_means import KMeansModel, is_at_rest
from grader.families.linear import LEAST_SQUARES, LinearModel
from grader.observations import Detail, Observation, as_suspected, unchecked
from grader.words import worded

_FEW_ROUNDS = 4


def at_the_fit(code: str, model: GeneralModel, variant: str = "", **details: Detail) -> Observation:
    return Observation(code, model.fit.cell, {"line": model.fit.site.line, **details}, variant)


def stopped_short(model: LinearModel, context: Context) -> Observation:
    """Says as much of the cause as the run shows."""
    own, wanted = model.fit.own, context.task.steps
    loss, least = (f"{one:.5g}" if one < 1e5 or one > 1e12 else f"{one:,.0f}" for one in model.losses)
    details = {"loss": loss, "least": least, "measure": "log" if model.is_classifier else "squares"}
    if own and not own.has_moved:
        return at_the_fit("not-converged", model, "unmoved")
    if own and own.method == "formula":
        return at_the_fit("wrong-result", model, **details)
    if own and 0 < own.rounds < wanted - 1:
        return at_the_fit("not-converged", model, "steps", steps=f"{own.rounds:,}", wanted=f"{wanted:,}", **details)
    return at_the_fit("not-converged", model, "" if model.fit.method == "loop" else "solver", **details)


def verify_optimum(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    """A library's fit is held to it only where the rubric says how near is near enough."""
    task, own = context.task, graded.fit.own
    if not graded.is_valid_for_task or not (own or task.loss_within):
        return
    if isinstance(graded, KMeansModel) and not is_at_rest(graded.X, graded.clusters):
        found = at_the_fit("not-converged", graded, "centres")
        # From another random start, the student's own run may have come to rest in as many rounds.
        yield as_suspected(found) if own and own.rounds > _FEW_ROUNDS else found
    if isinstance(graded, LinearModel) and _aims_at_least_squares(graded) and not task.penalty:
        loss, least = graded.losses
        if not loss <= least * (1 + task.loss_tolerance):  # A loss that is not a number fails too.
            found = stopped_short(graded, context)
            yield found if task.loss_within else as_suspected(found)


def _aims_at_least_squares(model: LinearModel) -> bool:
    if model.is_classifier or len(model.weights) > 1 or not (model.fit.own or model.fit.estimator in LEAST_SQUARES):
        return False
    return bool(model.penalty == "none" and model.settings["fit_intercept"] and not model.fit.is_weighted)


def has_an_allowed_method(model: GeneralModel, task: Task) -> bool:
    """Only weights have a formula. Any other model that the notebook's own code builds comes from its loops."""
    is_looped = model.fit.method == "formula" and not isinstance(model, LinearModel)
    return task.allows(model.fit.method) or (is_looped and task.allows("loop"))


def verify_method(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    if not has_an_allowed_method(graded, context.task):
        methods = context.task.methods
        wanted = [
            worded(f"method-{one}") for one in (["own"] if len(methods) == 3 and "library" not in methods else methods)
        ]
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
    elif context.attempt and not context.attempt.free:
        yield replace(context.attempt, code="wrong-method", variant="stale-folds")
    elif own or context.attempt or graded.fit.in_fold or graded.table.size < graded.data.dataset.size:
        yield unchecked("metric-unchecked", "metric-missing", graded.fit.cell, metric="score")
    else:
        yield at_the_fit("wrong-method", graded, "no-folds", wanted=str(wanted))

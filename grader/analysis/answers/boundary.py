"""The answer is a straight boundary between two classes, with what the notebook draws and says of it."""

from collections.abc import Iterator

import numpy as np

from grader.analysis.answers.properties import at_the_fit, stopped_short
from grader.analysis.checks.context import Context
from grader.analysis.datasets.dataset import Floats
from grader.analysis.own_fits.located import usual_scales
from grader.analysis.own_fits.recorded import ShownNumbers
from grader.analysis.reported.numbers import numbers_in
from grader.analysis.reported.vocabulary import normalised, says
from grader.analysis.task import Part
from grader.families import boundaries
from grader.families.general import GeneralModel
from grader.families.linear import LinearModel
from grader.observations import Observation, unchecked

_LOOKS_THE_SAME = 0.1
"""The sine of an angle between two lines that the eye would let pass."""


def verify(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    if not isinstance(graded, LinearModel) or not graded.is_valid_for_task or len(graded.weights) > 1:
        return
    checks = {"logistic": _check_likelihood, "discriminant": _check_direction, "separates": _check_sides}
    if found := checks[context.task.boundary](graded, context):
        yield found
    elif graded.X.shape[1] == 1:
        yield from _check_the_number(graded, context)
    else:
        yield from _check_the_line(graded, context)


def _check_likelihood(model: LinearModel, context: Context) -> Observation | None:
    levels, own = [level.name for level in model.data.dataset.target.levels], model.fit.own
    if any(label in levels and levels[at] != label for label, at in model.data.labelling.classes.items()):
        return at_the_fit("wrong-result", model, "flipped")
    # A library's default penalty keeps it from the optimum on purpose.
    if not own or boundaries.is_likeliest(model.X, model.is_positive, model.scores, context.task.loss_tolerance):
        return None
    if own.has_moved and boundaries.separates(model.scores, model.is_positive):
        return at_the_fit("wrong-result", model, "flipped")
    return stopped_short(model, context)


def _check_direction(model: LinearModel, context: Context) -> Observation | None:
    if boundaries.is_a_discriminant(model.X, model.is_positive, model.weights[0]):
        return _check_sides(model, context)
    if model.fit.own and not model.fit.own.has_moved:
        return at_the_fit("not-converged", model, "unmoved")
    return at_the_fit("wrong-result", model, "direction")


def _check_sides(model: LinearModel, context: Context) -> Observation | None:
    scores = model.scores
    if boundaries.separates(scores, model.is_positive):
        return None
    misses_the_rows = np.isclose(model.intercepts[0], 0, atol=1e-3) and not np.allclose(model.X.mean(axis=0), 0)
    counts = {"count": str(int(((scores > 0) != model.is_positive).sum())), "size": str(len(scores))}
    return at_the_fit("wrong-result", model, "origin" if misses_the_rows else "sides", **counts)


def _check_the_line(model: LinearModel, context: Context) -> Iterator[Observation]:
    """A line along the weights is the axis that the rows are projected on, unless the plot calls it the boundary."""
    weights, plots = model.weights[0], (plot for plot in context.evidence.plots if plot.step > model.fit.step)
    lines = [(plot, line) for plot in plots for line in boundaries.drawn_over(model.X, plot)]
    across = [(plot, line) for plot, line in lines if not boundaries.are_parallel(line[:0:-1] * [1, -1], weights)]
    # Another boundary that separates the classes may be one that was tried too, or the other discriminant.
    takes_any = context.task.boundary == "discriminant" or len(across) > 1
    for _, line in across:
        scores = model.X @ line[1:] + line[0]
        is_its_own = boundaries.are_parallel(
            line[1:] * model.X.std(axis=0), weights * model.X.std(axis=0), _LOOKS_THE_SAME
        )
        divides = context.task.boundary == "logistic" or boundaries.separates(scores, model.is_positive)
        if divides and (is_its_own or takes_any):
            return
    if across or (lines and says(normalised(lines[-1][0].title), "boundary")):
        yield Observation("wrong-figure", (across or lines)[-1][0].cell, variant="boundary", only_if_charged=True)


def _check_the_number(model: LinearModel, context: Context) -> Iterator[Observation]:
    """With one column, the boundary is a number. It may be printed, drawn, or worked out in a text cell."""
    x, own = model.X[:, 0], model.X_in_own_units[:, 0]
    slope, intercept = float(model.weights[0, 0]), float(model.intercepts[0])
    boundary, scales = -intercept / slope, usual_scales(own)
    in_own_units = np.array(own.mean() + (boundary - x.mean()) * own.std() / x.std())
    right = [boundary, *(float(scale.encoded(in_own_units)) for scale in scales)]
    shown = [one for one in ShownNumbers(context.evidence, model.fit.step).all if one.number.digits]
    if any(abs(one.number.value - value) <= one.number.slack for one in shown for value in right):
        return
    # A line about the boundary may also show the weights, and the probability there.
    others = (slope, -slope, intercept, -intercept, 0.5)
    claims = [one for one in shown if says(one.text, "boundary") and not any(map(one.number.could_be, others))]
    if claims:
        if not any(_lies_between(one.number.value, values, model) for one in claims for values in (x, own)):
            details = {"reported": claims[-1].number.text, "expected": f"{boundary:.4g}", "metric": "boundary"}
            yield Observation("metric-wrong", claims[-1].cell, details, "boundary")
        return
    texts = [normalised(cell.source) for cell in context.notebook.cells[model.fit.cell :] if cell.kind == "markdown"]
    written = [number.value for text in texts for number in numbers_in(text)]
    is_told = any(_lies_between(value, scale.encoded(own), model) for value in written for scale in scales)
    if is_told or any(plot.lines for plot in context.evidence.plots if plot.step > model.fit.step):
        return
    if texts:
        yield unchecked("metric-unchecked", "metric-missing", model.fit.cell, metric="boundary")
    else:
        yield at_the_fit("metric-missing", model, "boundary", metric="boundary")


def _lies_between(value: float, column: Floats, model: LinearModel) -> bool:
    lower, upper = sorted([column[model.is_positive], column[~model.is_positive]], key=np.min)
    return bool(lower.max() < value < upper.min())

"""The answer is a straight boundary between two classes, with what the notebook draws and says of it."""

from collections.abc import Iterator

import numpy as np

from grader.analysis.answers.properties import at_the_fit, stopped_short
from grader.analysis.checks.context import Context
from grader.analysis.datasets.dataset import Bools, Floats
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
    scores, kind = graded.X @ graded.weights[0] + graded.intercepts[0], context.task.boundary
    is_positive = graded.is_positive
    wrong = str(int(((scores > 0) != is_positive).sum()))
    levels = [level.name for level in graded.data.dataset.target.levels]
    if kind == "logistic" and any(
        label in levels and levels[at] != label for label, at in graded.data.labelling.classes.items()
    ):
        yield at_the_fit("wrong-result", graded, "flipped")
    elif kind == "logistic" and not boundaries.is_likeliest(graded.X, is_positive, scores, context.task.loss_tolerance):
        is_flipped = boundaries.separates(scores, is_positive) and graded.fit.own and graded.fit.own.has_moved
        found = at_the_fit("wrong-result", graded, "flipped") if is_flipped else stopped_short(graded, context)
        # A library's default penalty keeps it from the optimum on purpose.
        yield from [found] if graded.fit.own else []
    elif kind == "discriminant" and not boundaries.is_a_discriminant(graded.X, is_positive, graded.weights[0]):
        has_moved = not graded.fit.own or graded.fit.own.has_moved
        yield (
            at_the_fit("wrong-result", graded, "direction")
            if has_moved
            else at_the_fit("not-converged", graded, "unmoved")
        )
    elif kind != "logistic" and not boundaries.separates(scores, is_positive):
        is_centred = np.allclose(graded.X.mean(axis=0), 0) or not np.isclose(graded.intercepts[0], 0, atol=1e-3)
        yield at_the_fit(
            "wrong-result", graded, "sides" if is_centred else "origin", count=wrong, size=str(len(scores))
        )
    elif graded.X.shape[1] == 1:
        yield from _check_the_number(graded, is_positive, context)
    else:
        yield from _check_the_line(graded, context)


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


def _check_the_number(model: LinearModel, is_positive: Bools, context: Context) -> Iterator[Observation]:
    """With one column, the boundary is a number. It may be printed, drawn, or worked out in a text cell."""
    x, own = model.X[:, 0], model.X_in_own_units[:, 0]
    slope, intercept = float(model.weights[0, 0]), float(model.intercepts[0])
    place = own.mean() + (-intercept / slope - x.mean()) * own.std() / x.std()
    right: Floats = np.array([scale.encoded(np.array(place)) for scale in usual_scales(own)] + [-intercept / slope])
    shown = ShownNumbers(context.evidence, model.fit.step)
    claims = [one for one in shown.all if says(one.text, "boundary") and one.number.digits]
    if any(
        abs(one.number.value - value) <= one.number.slack for one in shown.all for value in right if one.number.digits
    ):
        return
    inner = sorted([own[is_positive], own[~is_positive]], key=np.min)
    gaps = [scale.encoded(np.array([inner[0].max(), inner[1].min()])) for scale in usual_scales(own)]

    def lies_between(value: float) -> bool:
        return any(low < value < high for low, high in gaps)

    weights = {abs(slope), abs(intercept)}
    claims = [
        one
        for one in claims
        if one.number.value != 0.5
        and not any(one.number.could_be(sign * weight) for weight in weights for sign in (1, -1))
    ]
    ends = [
        sorted(np.sort(side)[[0, -1]].tolist() for side in (values[is_positive], values[~is_positive]))
        for values in (x, own)
    ]
    if claims and not any(low[1] < one.number.value < high[0] for low, high in ends for one in claims):
        details = {"reported": claims[-1].number.text, "expected": f"{-intercept / slope:.4g}", "metric": "boundary"}
        yield Observation("metric-wrong", claims[-1].cell, details, "boundary")
        return
    texts = [normalised(cell.source) for cell in context.notebook.cells[model.fit.cell :] if cell.kind == "markdown"]
    is_told = claims or any(lies_between(number.value) for text in texts for number in numbers_in(text))
    if not is_told and not any(plot.lines for plot in context.evidence.plots if plot.step > model.fit.step):
        yield (
            unchecked("metric-unchecked", "metric-missing", model.fit.cell, metric="boundary")
            if texts
            else at_the_fit("metric-missing", model, "boundary", metric="boundary")
        )

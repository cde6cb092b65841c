"""Is a regression drawn, and is the drawn line the fitted one?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.polynomial import Polynomial

from grader.analysis.budget import metered
from grader.analysis.checks.context import Context
from grader.analysis.datasets.dataset import Floats
from grader.analysis.datasets.units import Scale, scale_of
from grader.analysis.models import Model
from grader.analysis.notebook.code import code_of
from grader.evidence import Plot, Points
from grader.observations import Observation, unchecked

_DRAWS_OTHERWISE = frozenset({"px", "go", "alt", "bokeh", "hvplot", "ggplot"})
_DRAWING_CALLS = frozenset({"plot", "axline", "regplot", "lineplot", "scatter"})
_CLOSE = 0.02
"""Of the target's range. No eye could tell such a line from the right one."""
_MOST_DECIMALS = 6
_MOST_MODELS = 50


def check_line_plot(model: Model, context: Context) -> list[Observation]:
    marks = (points for plot in metered(context.evidence.plots) for points in (*plot.lines, *plot.dots))
    if any(shows_its_values(model, points, context) for points in marks):
        return []
    is_one_curve = len(model.data.attributes) == 1 and (model.curve is not None or bool(model.fit.kinds))
    for plot in (plot for plot in context.evidence.plots if plot.step > model.fit.step and is_one_curve):
        if mistake := _other_line(model, plot, context):
            return [mistake]
    return missing_plot(model, context, "line" if is_one_curve else "any", is_any_picture_unclear=not is_one_curve)


def missing_plot(model: Model, context: Context, variant: str, *, is_any_picture_unclear: bool) -> list[Observation]:
    """Why no plot of the model was seen. It is said only where the rubric asks for one."""
    blockage = context.incidents.blocking(_DRAWING_CALLS, model.fit.step)
    later = [cell for cell in context.notebook.code_cells if cell.number >= model.fit.cell]
    unread = {note.cell for kind in ("plots-capped", "unrecorded") for note in context.evidence.notes(kind)}
    pictured = {output.cell for output in context.evidence.outputs if "image/png" in output.data}
    unclear = [
        cell.number
        for cell in later
        if cell.number in unread
        or (cell.saved.ran_cleanly and _DRAWS_OTHERWISE & code_of(cell.source).names)
        or (is_any_picture_unclear and cell.number in pictured)
    ]
    if blockage and blockage.is_excused:
        found = unchecked("figure-unchecked", "no-figure", blockage.cause.cell, "blocked")
    elif unclear:
        found = unchecked("figure-unchecked", "no-figure", unclear[-1], "any")
    elif blockage:
        found = Observation("no-figure", blockage.cause.cell, variant="blocked", caused_by=blockage.cause)
    else:
        drawn_in = [cell.number for cell in later if cell.number in pictured]
        found = Observation("no-figure", drawn_in[-1] if drawn_in else model.fit.cell, variant=variant)
    return [replace(found, only_if_charged=True)]


def shows_its_values(model: Model, points: Points, context: Context) -> bool:
    x, y = np.array(points.x), np.array(points.y)
    if not np.ptp(x) or not np.ptp(y):
        return False
    if any(_follows(curve, *axes) for curve in _curves(model) for axes in ((x, y), (y, x))):
        return True
    # Any model's own predictions may be drawn: along an attribute, against the truth, or as residuals.
    for evaluation in (one for one in context.evaluations if one.model is model and len(x) > 2 and model.curve is None):
        residuals = [sign * (truth - predicted) for truth, predicted in evaluation.as_numbers for sign in (1, -1)]
        if any(_is_among(axis, values) for values in (*evaluation.predicted_numbers, *residuals) for axis in (x, y)):
            return True
    return False


def _is_among(values: Floats, known: Floats) -> bool:
    ascending = np.sort(known[~np.isnan(known)])
    after = np.searchsorted(ascending, values).clip(max=len(ascending) - 1)
    return bool(
        (np.isclose(values, ascending[after], rtol=1e-6) | np.isclose(values, ascending[after - 1], rtol=1e-6)).all()
    )


def _curves(model: Model) -> Iterator[Polynomial]:
    """In the data's units, and in those that the student scaled them to."""
    if model.curve is None:
        return
    across = next(filter(None, map(scale_of, model.data.encodings)))
    up, curves = scale_of(model.data.labelling.encoding), [model.curve]
    if _changes_the_unit(across):
        curves.append(model.curve(Polynomial([-across.intercept / across.slope, 1 / across.slope])))
    for curve in curves:
        yield curve
        if up and up.curve is np.positive and _changes_the_unit(up):
            yield (curve - up.intercept) / up.slope


def _changes_the_unit(scale: Scale) -> bool:
    return abs(scale.slope - 1) + abs(scale.intercept) > 1e-9


def _follows(curve: Polynomial, x: Floats, y: Floats) -> bool:
    right = np.asarray(curve(x), float)
    span = right.max() - right.min()
    if np.abs(y - right).max() <= _CLOSE * span:
        return True
    if np.array_equal(y, y.round()) and np.abs(y - right).max() < 1 < span / 5:
        return True
    if len(np.unique(x)) <= curve.degree():
        return False
    drawn = Polynomial.fit(x, y, curve.degree())
    if not np.allclose(drawn(x), y):
        return False
    weights = drawn.convert().coef
    return len(weights) == len(curve.coef) and all(map(_is_a_rounding, weights, curve.coef))


def _is_a_rounding(drawn: float, right: float) -> bool:
    """Or it is cut off."""
    for decimals in range(-2, _MOST_DECIMALS + 1):
        if abs(drawn - round(drawn, decimals)) < 1e-8 * max(1, abs(drawn)):
            furthest = min(10.0**-decimals, abs(right) / (4 if decimals >= 0 else 30))
            return bool(abs(drawn - right) <= max(furthest, 10.0**-_MOST_DECIMALS))
    return bool(np.isclose(drawn, right))


def _other_line(model: Model, plot: Plot, context: Context) -> Observation | None:
    """A sloping line over the assignment's points, which no model of those points has."""
    data = model.data
    attribute, target = data.attributes[0].values, data.dataset.target.values
    has_the_points = any(
        _is_among(np.array(dots.x), attribute) and _is_among(np.array(dots.y), target) for dots in plot.dots
    )
    for line in plot.lines:
        x, y = np.array(line.x), np.array(line.y)
        only_joins_the_points = _is_among(y, target)
        if not np.ptp(x) or not np.ptp(y) or only_joins_the_points or not (has_the_points or _is_among(x, attribute)):
            continue
        if any(
            other.match and shows_its_values(other, line, context)
            for other in list(context.models.values())[-_MOST_MODELS:]
        ):
            continue
        for other in (other for other in context.models.values() if other.is_on_lecture_data and other.X.shape[1] == 1):
            if len(heights := np.array(other.predict(x[:, None]), float)) and np.allclose(heights, y):
                return Observation("wrong-figure", plot.cell, {"drawn": str(other.fit.cell)}, "lecture-line")
        details = {"fit": str(model.fit.cell)}
        return Observation("wrong-figure", plot.cell, details, "line", only_if_charged=True)
    return None

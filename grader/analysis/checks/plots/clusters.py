"""Does a plot of the assignment's points show this model's clusters and centres?"""

import re
from collections import Counter

import numpy as np

from grader.analysis.checks.context import Context
from grader.analysis.checks.plots.lines import missing_plot
from grader.analysis.datasets.dataset import Floats
from grader.analysis.datasets.units import in_own_units
from grader.analysis.models import Model
from grader.analysis.reported.scores import centres_of
from grader.analysis.reported.vocabulary import normalised
from grader.evidence import Plot, Points
from grader.observations import Observation

_NAMES_CLUSTERS = re.compile(r"(?:クラスタ|k-? ?means|cluster)(?!.*(?:前|before|比較|vs))")
_FEWEST_CURVE_POINTS = 30
_FLAT = 1e-6
"""A density that is drawn far from its data stays below this."""


def check_cluster_plot(model: Model, context: Context) -> list[Observation]:
    """A mistake that a later plot mends costs nothing."""
    plots = [plot for plot in context.evidence.plots if plot.step > model.fit.step]
    of_lecture = [other for other in context.models.values() if other.is_on_lecture_data]
    mistakes = [_mistake(model, plot, of_lecture) for plot in plots]
    if any(not mistake and shows_its_clusters(model, plot) for plot, mistake in zip(plots, mistakes, strict=True)):
        return []
    # Further down, the lecture's example may be drawn for its own sake.
    last_own = min((other.fit.cell for other in of_lecture if other.fit.step > model.fit.step), default=np.inf)
    found = [mistake for mistake in mistakes if mistake and (mistake.cell or 0) < last_own]
    return found[:1] or missing_plot(model, context, "clusters", is_any_picture_unclear=True)


def shows_its_clusters(model: Model, plot: Plot) -> bool:
    """By the sizes of the coloured groups, or by a density over the data."""
    sizes = Counter(Counter(model.fit.labels).values())
    return sizes <= _group_sizes(plot) or any(_is_a_density_over(model, line) for line in plot.lines)


def _group_sizes(plot: Plot) -> Counter[int]:
    return Counter(size for dots in plot.dots for size in dots.group_sizes)


def _is_a_density_over(model: Model, line: Points) -> bool:
    if model.X.shape[1] != 1 or len(line.x) < _FEWEST_CURVE_POINTS or min(line.y) < 0:
        return False
    return any(min(line.x) < np.median(column) < max(line.x) for column in (model.X_in_own_units, model.X))


def _mistake(model: Model, plot: Plot, of_lecture: list[Model]) -> Observation | None:
    sizes = _group_sizes(plot)
    has_the_points = sum(size * count for size, count in sizes.items()) >= model.table.size
    for other in of_lecture:
        has_their_points = Counter(Counter(other.fit.labels).values()) <= sizes
        if has_the_points and not has_their_points and any(_are_centres_of(other, dots) for dots in plot.dots):
            return Observation("wrong-figure", plot.cell, {"drawn": str(other.fit.cell)}, "lecture-centres")
        is_left_over = [_is_a_density_over(other, line) and not _is_a_density_over(model, line) for line in plot.lines]
        if any(is_left_over) and max(max(line.y) for line in plot.lines) < _FLAT:
            return Observation("wrong-figure", plot.cell, variant="range")
    centres = [dots for dots in plot.dots if _are_centres_of(model, dots)]
    points = [dots for dots in plot.dots if dots not in centres]
    if has_the_points and points and any(_lie_outside(dots, points) for dots in centres):
        return Observation("wrong-figure", plot.cell, variant="centres")
    is_meant_as_clusters = centres or _NAMES_CLUSTERS.search(normalised(plot.title))
    for known in (known for known in model.data.dataset.attributes if known.levels and is_meant_as_clusters):
        by_level = Counter(Counter(known.values[model.data.rows].tolist()).values())
        if by_level <= sizes and not shows_its_clusters(model, plot) and not known.is_named_in(plot.title):
            return Observation("wrong-figure", plot.cell, {"column": known.label}, "colours")
    return None


def _lie_outside(centres: Points, points: list[Points]) -> bool:
    """A mean lies among the values that it is the mean of."""
    x, y = [value for dots in points for value in dots.x], [value for dots in points for value in dots.y]
    return (
        sum(not (min(x) <= a <= max(x) and min(y) <= b <= max(y)) for a, b in zip(centres.x, centres.y, strict=True))
        > 1
    )


def _are_centres_of(model: Model, dots: Points) -> bool:
    if model.fit.problem != "clustering" or model.X.shape[1] < 2 or len(dots.x) != len(set(model.fit.labels)):
        return False
    centres: Floats = centres_of(model.X, model.clusters)
    columns = [*centres.T, *(in_own_units(model.data, centres).T if model.match else ())]
    return all(
        any(np.allclose(np.sort(axis), np.sort(column), rtol=0.01) for column in columns) for axis in (dots.x, dots.y)
    )

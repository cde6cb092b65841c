"""Reads a logistic regression. Many pairs of numbers separate easy classes, so only the result of a search counts."""

import itertools
from collections.abc import Callable, Iterator
from functools import cache, cached_property

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.own_fits.boundary.candidates import Boundary, BoundaryReader
from grader.analysis.own_fits.designs import Design, layouts
from grader.analysis.own_fits.found import Reading, divergence, mistake, unread_work
from grader.analysis.own_fits.located import usual_scales
from grader.analysis.own_fits.recorded import Origin
from grader.families import boundaries

_LIKE = "LogisticRegression"
_MOST_RUNS, _EXACT = 20, 1e-7


class LogisticReader(BoundaryReader):
    def read(self) -> Reading:
        held, solved = list(self.held(with_intercept=True)), list(self._by_their_objectives())
        unread = unread_work(self.recorded, self.start)
        searched = list(filter(self._is_searched, held))
        for candidates in (solved, searched, self._drawn_probabilities() if unread else ()):
            if right := list(filter(self._is_likeliest, candidates)):
                return self.found(min(right, key=self._doubtfulness), _LIKE)
        if not self.task.boundary:
            return None
        if solved:
            return self.found(solved[-1], _LIKE)
        if descended := self._of_a_descent(searched):
            return descended
        typed = [one for one in held if one.origin.is_typed and (one.weights % 1).all() and self._is_likeliest(one)]
        return (
            divergence(self.recorded, self.start)
            or unread
            or next((mistake("no-model", one.origin, "typed") for one in typed), None)
        )

    def _of_a_descent(self, searched: list[Boundary]) -> Reading:
        for design in (one for one in self.designs if one.X.shape[1] > 1):
            for slopes, is_uphill in self._ends_of_descents(design):
                ends = [one for one in searched if one.design is design and np.array_equal(one.weights[1:], slopes)]
                if (end := min(ends, key=lambda one: one.loss, default=None)) and not _rests_under_a_penalty(end):
                    return mistake("wrong-result", end.origin, "uphill") if is_uphill else self.found(end, _LIKE)
        return None

    def _ends_of_descents(self, design: Design) -> Iterator[tuple[Floats, bool]]:
        """From zero weights, the first step lies along the likelihood's gradient. That shows what a loop works on."""
        count, gradient = design.X.shape[1], (self.dataset.classes[design.rows] - 0.5) @ design.X
        vectors = [one for one in self.recorded.tables if one.is_a_vector and one.origin.step >= self.start]
        vectors = [one for one in vectors if 0 <= one.numbers.size - count <= 1 and one.flat.any()]
        for first, slopes in itertools.product(vectors, (slice(count), slice(-count, None))):
            if first.moment == "round" and boundaries.are_parallel(first.flat[slopes], gradient, _EXACT):
                last = [one for one in vectors if one.name == first.name][-1].flat[slopes]
                yield last, max(first.flat[slopes] @ gradient, last @ gradient) < 0

    @cached_property
    def _least_loss(self) -> Callable[[Design], float]:
        return cache(lambda design: boundaries.least_log_loss(design.X, self.dataset.classes[design.rows] == 1))

    def _is_searched(self, boundary: Boundary) -> bool:
        """A library's fit that is recorded needs no reading."""
        method = boundary.origin.method
        return method in ("loop", "solver") or (method == "library" and not self.recorded.evidence.all_fits)

    def _is_likeliest(self, boundary: Boundary) -> bool:
        return boundaries.is_likeliest(
            boundary.design.X, boundary.is_positive, boundary.scores, self.task.loss_tolerance
        )

    def _doubtfulness(self, boundary: Boundary) -> tuple[bool, bool, float]:
        """The same weights are near the best for all the rows, and nearer for those that they were fitted on."""
        place_is_shown = self.shown.has(-boundary.weights[0] / boundary.weights[1])
        excess = boundary.loss - self._least_loss(boundary.design)
        return not place_is_shown, not all(map(self.shown.has, boundary.weights)), excess

    def _drawn_probabilities(self) -> Iterator[Boundary]:
        """The weights may be in a unit that was never recorded."""
        plots = (one for one in self.recorded.evidence.plots if one.step > self.start)
        for plot, design in itertools.product(plots, (one for one in self.designs if one.X.shape[1] == 1)):
            for x, y in ((np.array(line.x), np.array(line.y)) for line in plot.lines):
                is_inside = (y > 1e-9) & (y < 1 - 1e-9)
                if is_inside.sum() > 3 and np.ptp(design.X) / 2 < np.ptp(x) < 4 * np.ptp(design.X):
                    A, scores = np.vander(x[is_inside], 2, increasing=True), np.log(y[is_inside] / (1 - y[is_inside]))
                    weights = np.linalg.lstsq(A, scores)[0]
                    origin = self.recorded.origin_of(weights.round(6), Origin(plot.cell, plot.step))
                    if np.allclose(A @ weights, scores, atol=1e-3) and not origin.is_typed:
                        yield self.boundary(design, weights, origin)

    def _by_their_objectives(self) -> Iterator[Boundary]:
        """The results of solvers whose loss is these rows' likelihood or its logarithm, for either labelling."""
        first = [one for one in self.designs[:1] if one.attribute]
        scaled = [Design(scale.encoded(one.X), one.rows) for one in first for scale in usual_scales(one.X[:, 0])]
        runs = [one for one in self.recorded.solvers[-_MOST_RUNS:] if one.step >= self.start and one.losses]
        for run, design in itertools.product(runs, [*self.designs, *scaled]):
            fits = len(run.result) == design.X.shape[1] + 1
            for weights in layouts(np.array([*run.points, run.result])) if fits else ():
                boundary = self.boundary(design, weights[-1], self.recorded.origin_in(run))
                scores = weights[:-1] @ design.with_ones.T
                for labels in (boundary.is_positive, ~boundary.is_positive):
                    total = np.logaddexp(0, np.where(labels, -scores, scores)).sum(axis=1)
                    forms = np.array([total, total / len(labels), np.exp(-total)])
                    # Far from the start, the notebook may clip its probabilities.
                    if (np.isclose(np.abs(run.losses), forms, rtol=1e-4, atol=1e-300).mean(axis=1) > 0.7).any():
                        yield boundary


def _rests_under_a_penalty(boundary: Boundary) -> bool:
    """The student may have added one on purpose. The likelihood then pulls along the weights themselves."""
    pull = (boundary.is_positive - boundaries.probabilities(boundary.scores)) @ boundary.design.X
    return boundaries.are_parallel(pull, boundary.weights[1:], 1e-3)

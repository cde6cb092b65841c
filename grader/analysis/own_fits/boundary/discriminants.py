"""Reads the direction that sets two classes furthest apart, and the threshold along it."""

from dataclasses import replace

import numpy as np

from grader.analysis.own_fits.boundary.candidates import Boundary, BoundaryReader
from grader.analysis.own_fits.found import Reading, divergence, mistake, unread_work
from grader.families import boundaries

_LIKE = "LinearDiscriminantAnalysis"
_EXACTLY = 1e-9


class DiscriminantReader(BoundaryReader):
    def read(self) -> Reading:
        self.keep_to_the_whole_table()
        directions = self._directions()
        right = list(filter(_is_right, directions))
        typed = [one for one in right if one.origin.is_typed]
        right = [one for one in right if not any(_is_made_from(one, own) for own in typed)]
        if not right and not typed:  # The weights may be an angle, or never kept.
            right = [one for one in self.drawn if not one.origin.is_typed and _is_right(one)]
        if right:
            placed = map(self._with_its_threshold, right)
            return self.found(
                max(placed, key=lambda one: (one.separates, bool(one.origin.solver), one.origin.step)), _LIKE
            )
        if diverged := divergence(self.recorded, self.start):
            return diverged
        if solved := [one for one in directions if one.origin.solver]:
            # Its unit is not known, and the standardised one is the likeliest.
            return self.found(
                max(solved, key=lambda one: (one.origin.step, np.allclose(one.design.X.mean(axis=0), 0))), _LIKE
            )
        if unread := unread_work(self.recorded, self.start):
            return unread
        for line in self.drawn[-1:] if not typed else ():
            typed = [one for one in directions if one.is_parallel_to(line, _EXACTLY)][:1]
            if typed and not typed[0].origin.is_typed:
                return self.found(replace(line, origin=typed[0].origin), _LIKE)
        return mistake("no-model", typed[0].origin, "typed") if typed else None

    def _directions(self) -> list[Boundary]:
        """Where a solver searched for one, other vectors are only its ingredients, unless they are drawn."""
        found = list(self.held(with_intercept=False))
        for design in self.designs:
            square = (design.X.shape[1],) * 2  # Its columns may be eigenvectors.
            tables = (
                one for one in self.recorded.tables if one.numbers.shape == square and one.origin.step >= self.start
            )
            found += [self.boundary(design, np.r_[0, own], one.origin) for one in tables for own in one.numbers.T]
        # The mean of a class points the right way too, when the data is centred.
        means = [one.X[self.dataset.classes[one.rows] == side].mean(axis=0) for one in self.designs for side in (0, 1)]
        found = [one for one in found if not np.isclose(one.weights[1:], means).all(axis=1).any()]
        solved = [one for one in found if one.origin.solver]
        return [one for one in found if not solved or one in solved or self._is_presented(one)]

    def _is_presented(self, boundary: Boundary) -> bool:
        is_a_unit_vector = np.isclose(np.linalg.norm(boundary.weights), 1) and not boundary.origin.is_typed
        is_shown = is_a_unit_vector and all(map(self.shown.has, boundary.weights[1:]))
        return bool(is_shown) or any(map(boundary.is_parallel_to, self.drawn))

    def _with_its_threshold(self, boundary: Boundary) -> Boundary:
        """Where the data is not centred, the boundary needs an intercept. It is drawn, or some variable holds it."""
        if boundary.separates:
            return boundary
        for line in (one for one in self.drawn if one.design is boundary.design and one.separates):
            if line.is_parallel_to(boundary):
                return replace(line, origin=boundary.origin)
        middle = (boundary.scores[boundary.is_positive].mean() + boundary.scores[~boundary.is_positive].mean()) / 2
        held = np.array([abs(number) for one in self.recorded.values if one.numbers.size <= 3 for number in one.flat])
        heights = [abs(middle / weight) for weight in (1, *boundary.weights[1:]) if weight]
        is_held = np.isclose(held[:, None], heights, rtol=1e-3).any() or any(map(self.shown.has, (middle, -middle)))
        return replace(boundary, weights=np.r_[-middle, boundary.weights[1:]]) if is_held else boundary


def _is_right(boundary: Boundary) -> bool:
    return boundaries.is_a_discriminant(boundary.design.X, boundary.is_positive, boundary.weights[1:])


def _is_made_from(boundary: Boundary, typed: Boundary) -> bool:
    return typed.origin.step <= boundary.origin.step and boundary.is_parallel_to(typed, _EXACTLY)

"""Reads weights of the student's choice through the scores that they give. Nothing is fitted."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Floats
from grader.analysis.own_fits.boundary.candidates import Boundary, BoundaryReader
from grader.analysis.own_fits.found import Found, Reading, mistake
from grader.analysis.own_fits.recorded import Origin
from grader.observations import Observation, unchecked

_WIDEST_LINE = 12
"""The most numbers that are printed for each row."""
_MOST_NUMBERS = 600


class ScoreReader(BoundaryReader):
    def read(self) -> Reading:
        self.keep_to_the_whole_table()
        scored = self._without_mere_columns([*self._in_vectors(), *self._in_the_text()]) if self.designs else []
        visible = [one for one in scored if one.held_scores is not None and all(map(self.shown.has, one.held_scores))]
        if computed := [one for one in visible if not one.origin.is_typed]:
            return self._best(computed)
        if visible:
            return mistake("no-model", visible[0].origin, "typed")
        held = [one for flag in (False, True) for one in self.held(with_intercept=flag) if _mixes_columns(one)]
        if row_by_row := list(filter(self._is_shown_row_by_row, held)):
            return self._best(row_by_row)
        if unshown := scored or self.drawn:
            return self._best(unshown, self._lack_of_scores(max(unshown, key=_merit).origin))
        loops = [one for one in self.recorded.snapshots if one.moment == "loop" and one.step > self.start]
        return unchecked("by-hand", "no-model", loops[-1].cell, line=loops[-1].line) if loops else None

    def _best(self, candidates: list[Boundary], *findings: Observation) -> Found:
        return self.found(max(candidates, key=_merit), "Perceptron", *findings)

    def _lack_of_scores(self, origin: Origin) -> Observation:
        """The classes that the scores give, or an accuracy, may be shown in their place."""
        later = (one for one in self.recorded.evidence.outputs if one.step > self.recorded.start_of(origin.step))
        if any(one.kind == "stdout" or "text/html" in one.data for one in later):
            return unchecked("metric-unchecked", "metric-missing", origin.cell, metric="score")
        return mistake("metric-missing", origin, "scores", metric="score")

    def _is_shown_row_by_row(self, boundary: Boundary) -> bool:
        """Short numbers could be anything."""
        return all((one := self.shown.of(score)) and one.number.digits > 1 for score in boundary.scores)

    def _without_mere_columns(self, scored: list[Boundary]) -> list[Boundary]:
        """A standardised column may separate the classes by itself. It is a score only where weights pick it."""
        has_others = any(map(_mixes_columns, scored))
        chosen = [
            design.X @ held.flat
            for design in self.designs
            for held in self.recorded.parameters(design.X.shape[1], self.start, of_numbers=not has_others)
            if held.origin.is_typed or held.origin.method == "loop"
        ]

        def is_among(one: Boundary, others: list[Floats]) -> bool:
            return any(np.allclose(one.scores, other, atol=0.01) for other in others)

        columns = [column for design in self.designs for column in design.X.T]
        return [one for one in scored if is_among(one, chosen) or not is_among(one, columns)]

    def _as_scores(self, values: Floats, slack: float, origin: Origin) -> Boundary | None:
        """The weights that give these values, if any do. In the unit that needs no intercept, if there is one."""
        found = []
        for design in self.designs if np.ptp(values) > 20 * slack else ():
            ordered = design.with_ones[np.argsort(design.rows)]
            weights = np.linalg.lstsq(ordered, values)[0]
            if (np.abs(ordered @ weights - values) <= slack).all():
                found.append(replace(self.boundary(design, weights, origin), held_scores=values))
        return min(found, key=lambda one: round(abs(one.weights[0]) / np.ptp(values), 2), default=None)

    def _in_vectors(self) -> Iterator[Boundary]:
        size, tables = self.dataset.size, [one for one in self.recorded.tables if one.origin.step >= self.start]
        columns = [(column, one.origin) for one in tables if len(one.numbers) == size for column in one.numbers.T]
        columns += [(one.flat, one.origin) for one in tables if one.numbers.shape == (1, size)]
        for one, other in itertools.pairwise(one for one in tables if one.is_a_vector):  # One for each class.
            columns += [(np.r_[one.flat, other.flat], other.origin)] if one.flat.size + other.flat.size == size else []
        for values, origin in metered(pair for pair in columns if np.isfinite(pair[0]).all()):
            is_typed = self.recorded.are_typed(values, origin.step) and bool((values % 1).any())
            if boundary := self._as_scores(values, 5e-3 * np.ptp(values), replace(origin, is_typed=is_typed)):
                yield boundary

    def _in_the_text(self) -> Iterator[Boundary]:
        """Scores that were printed without being kept. Each row's line has equally many numbers."""
        size, numbers, seen = self.dataset.size, self.shown.all[:_MOST_NUMBERS], set[bytes]()
        design = self.designs[0].with_ones[np.argsort(self.designs[0].rows)]
        leftover, values = np.eye(size) - design @ np.linalg.pinv(design), self.shown.values[:_MOST_NUMBERS]
        units = np.array([10.0**-one.number.digits * bool(one.number.digits) for one in numbers])
        for stride in range(1, _WIDEST_LINE + 1):
            places = np.arange(len(numbers) - stride * (size - 1))[:, None] + stride * np.arange(size)
            slack = units[places].max(axis=1, initial=0) + 1e-9
            for at in np.flatnonzero(np.abs(values[places] @ leftover).max(axis=1, initial=0) <= slack).tolist():
                own, last = values[places[at]], numbers[places[at][-1]]
                typed = self.recorded.typed_in(abs(own[0]), last.step)
                typed = typed if typed and {*np.abs(own).tolist()} <= {*typed.values} and own.min() < 0 else None
                origin = Origin(last.cell, last.step, typed.line if typed else "", is_typed=bool(typed))
                if own.tobytes() not in seen and (boundary := self._as_scores(own, slack[at], origin)):
                    seen.add(own.tobytes())
                    yield boundary


def _merit(boundary: Boundary) -> tuple[bool, int]:
    return boundary.separates, boundary.origin.step


def _mixes_columns(boundary: Boundary) -> bool:
    effects = np.abs(boundary.weights[1:]) * boundary.design.X.std(axis=0)
    return bool((effects > 0.01 * effects.max()).sum() > 1) or len(effects) == 1

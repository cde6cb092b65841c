"""Reads a straight boundary between two classes: one that is chosen, a discriminant, or a logistic regression."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Floats
from grader.analysis.own_fits.designs import Design, designs_in, layouts
from grader.analysis.own_fits.found import (
    Found,
    Reading,
    class_names,
    divergence,
    linear_fields,
    loss_history,
    mistake,
    unread_work,
)
from grader.analysis.own_fits.located import OwnData, usual_scales
from grader.analysis.own_fits.recorded import Origin, ShownNumbers
from grader.analysis.task import Task
from grader.families import boundaries
from grader.observations import Observation, unchecked

_WIDEST_LINE = 12
"""The most numbers that are printed for each row, beside its score."""


@dataclass(frozen=True, eq=False)
class Boundary:
    design: Design
    weights: Floats
    """The intercept comes first."""
    origin: Origin

    @property
    def scores(self) -> Floats:
        return self.design.with_ones @ self.weights


class BoundaryReader:
    def __init__(self, data: OwnData, task: Task, start: int) -> None:
        self._data, self._recorded, self._task, self._start = data, data.recorded, task, start
        self._is_positive = data.dataset.classes == 1
        designs = designs_in(data)
        is_small = bool(task.boundary) and task.boundary != "logistic"
        self._designs = [
            one for one in designs if not is_small or one.X.shape == (data.dataset.size, len(data.dataset.attributes))
        ]

    def _separates(self, boundary: Boundary) -> bool:
        return boundaries.separates(boundary.scores, self._is_positive[boundary.design.rows])

    def _held(self, *, with_intercept: bool) -> Iterator[Boundary]:
        for design in metered(self._designs):
            sets = self._recorded.parameters(design.X.shape[1] + with_intercept, self._start)
            weights = np.array([one.flat for one in sets]).reshape(len(sets), design.X.shape[1] + with_intercept)
            for laid_out in layouts(weights) if with_intercept else [np.column_stack([np.zeros(len(sets)), weights])]:
                usable = np.flatnonzero(np.isfinite(laid_out).all(axis=1) & laid_out[:, 1:].any(axis=1))
                yield from (Boundary(design, laid_out[at], sets[at].origin) for at in usable.tolist())

    def _found(self, boundary: Boundary, like: str, *findings: Observation) -> Found:
        """Which side is which class is the student's choice, except in a logistic regression."""
        design, weights, is_positive = boundary.design, boundary.weights, self._is_positive[boundary.design.rows]
        if like != "LogisticRegression" and np.mean((boundary.scores > 0) == is_positive) < 0.5:
            weights = -weights
        names = class_names(self._data.dataset, np.array([0, 1]))
        weights = weights if boundaries.in_the_order_of_weights(names) == names else -weights
        loss = boundaries.log_loss(boundary.scores, is_positive)
        losses = loss_history(self._recorded, boundary.origin, [loss, loss * len(design.rows)])
        labels = class_names(self._data.dataset, self._data.dataset.classes[design.rows])
        fields = linear_fields(weights[1:], weights[0], like)
        return Found(boundary.origin, design.X, labels, design.rows, fields, losses, findings=findings)

    # Weights of the student's choice, with their scores

    def read_scores(self) -> Reading:
        shown = self._recorded.shown_from(self._recorded.start_of(self._start))
        scored = self._without_mere_columns([*self._in_vectors(), *self._in_the_text(shown)])
        visible = [one for one in scored if all(map(shown.has, one.scores))]
        if computed := [one for one in visible if not one.origin.is_typed]:
            return self._found(self._best(computed), "Perceptron")
        if visible:
            return mistake("no-model", visible[0].origin, "typed")
        held = [one for flag in (False, True) for one in self._held(with_intercept=flag) if _mixes_columns(one)]
        if row_by_row := [one for one in held if _is_shown_row_by_row(one, shown)]:
            return self._found(self._best(row_by_row), "Perceptron")
        if not (unshown := scored or self._drawn_once):
            loops = [one for one in self._recorded.snapshots if one.moment == "loop" and one.step > self._start]
            return unchecked("by-hand", "no-model", loops[-1].cell, line=loops[-1].line) if loops else None
        best = self._best(unshown)
        start = self._recorded.start_of(best.origin.step)
        # The classes that the scores give, or an accuracy, may be shown in their place.
        if any(
            one.step > start and one.kind == "stdout" or "text/html" in one.data and one.step > start
            for one in self._recorded.evidence.outputs
        ):
            doubt = unchecked("metric-unchecked", "metric-missing", best.origin.cell, metric="score")
            return self._found(best, "Perceptron", doubt)
        return self._found(best, "Perceptron", mistake("metric-missing", best.origin, "scores", metric="score"))

    def _best(self, candidates: list[Boundary]) -> Boundary:
        return max(candidates, key=lambda one: (self._separates(one), one.origin.step))

    def _without_mere_columns(self, scored: list[Boundary]) -> list[Boundary]:
        """A standardised column may separate the classes by itself. It is a score only where weights pick it."""
        has_others = any(map(_mixes_columns, scored))
        chosen = [
            design.X @ held.flat
            for design in self._designs
            for held in self._recorded.parameters(design.X.shape[1], self._start, of_numbers=not has_others)
            if held.origin.is_typed or held.origin.method == "loop"
        ]
        columns = [column for design in self._designs for column in design.X.T]
        return [
            one
            for one in scored
            if not any(np.allclose(one.scores, column, atol=0.01) for column in columns)
            or any(np.allclose(one.scores, own, atol=0.01) for own in chosen)
        ]

    def _as_scores(self, values: Floats, slack: Floats | float, origin: Origin) -> Boundary | None:
        """The weights that give these values, if any do. In the unit that needs no intercept, if there is one."""
        found = []
        for design in self._designs:
            ordered = design.with_ones[np.argsort(design.rows)]
            weights = np.linalg.lstsq(ordered, values)[0]
            if (np.abs(ordered @ weights - values) <= slack).all() and np.ptp(values) > 20 * np.max(slack):
                found.append(Boundary(design, weights, origin))
        return min(found, key=lambda one: round(abs(one.weights[0]) / np.ptp(values), 2), default=None)

    def _in_vectors(self) -> Iterator[Boundary]:
        size, tables = self._data.dataset.size, [one for one in self._recorded.tables if one.origin.step >= self._start]
        columns = [(column, one.origin) for one in tables if len(one.numbers) == size for column in one.numbers.T]
        columns += [(one.flat, one.origin) for one in tables if one.numbers.shape == (1, size)]
        by_class = ((one, other) for one, other in itertools.pairwise(tables) if one.is_a_vector and other.is_a_vector)
        columns += [
            (np.r_[one.flat, other.flat], other.origin) for one, other in by_class if one.size + other.size == size
        ]
        for values, origin in metered(pair for pair in columns if np.isfinite(pair[0]).all()):
            origin = replace(
                origin, is_typed=self._recorded.are_typed(values, origin.step) and bool((values % 1).any())
            )
            if boundary := self._as_scores(values, 2e-3 * np.ptp(values), origin):
                yield boundary

    def _in_the_text(self, shown: ShownNumbers) -> Iterator[Boundary]:
        """Scores that were printed without being kept. Each row's line has equally many numbers."""
        size, numbers, found = self._data.dataset.size, shown.all[:600], set[bytes]()
        design = self._designs[0].with_ones[np.argsort(self._designs[0].rows)]
        leftover = np.eye(size) - design @ np.linalg.pinv(design)
        values, units = (
            shown.values[: len(numbers)],
            np.array([10.0**-one.number.digits * bool(one.number.digits) for one in numbers]),
        )
        for stride in range(1, _WIDEST_LINE + 1):
            places = np.arange(len(numbers) - stride * (size - 1))[:, None] + stride * np.arange(size)
            slack = units[places].max(axis=1, initial=0) + 1e-9
            for at in np.flatnonzero(np.abs(values[places] @ leftover).max(axis=1, initial=0) <= slack).tolist():
                own, last = values[places[at]], numbers[places[at][-1]]
                statement = self._recorded.typed_in(abs(own[0]), last.step)
                is_typed = (
                    statement is not None and set(np.abs(own).tolist()) <= set(statement.values) and bool(own.min() < 0)
                )
                origin = Origin(
                    last.cell, last.step, statement.line if statement and is_typed else "", is_typed=is_typed
                )
                if own.tobytes() not in found and (boundary := self._as_scores(own, slack[at], origin)):
                    found.add(own.tobytes())
                    yield boundary

    def _drawn(self) -> Iterator[Boundary]:
        for plot in (one for one in self._recorded.evidence.plots if one.step > self._start):
            for design in self._designs:
                for weights in boundaries.drawn_over(design.X, plot):
                    slope = np.array([weights[1] / (weights[2] or np.inf)])
                    yield Boundary(
                        design, weights, self._recorded.origin_of(slope.round(9), Origin(plot.cell, plot.step))
                    )

    # The direction that sets the classes furthest apart

    def read_discriminant(self) -> Reading:
        if diverged := divergence(self._recorded, self._start):
            return self._discriminant_among(self._directions(), only_right=True) or diverged
        return self._discriminant_among(self._directions(), only_right=False)

    def _directions(self) -> list[Boundary]:
        """Without the mean of a class, which points the right way when the data is centred."""
        found = list(self._held(with_intercept=False))
        for table in (
            one for one in self._recorded.tables if one.numbers.shape == (2, 2) and one.origin.step >= self._start
        ):
            found += [
                Boundary(one, np.r_[0, own], table.origin) for one in self._designs for own in table.numbers.T
            ]  # Eigenvectors.
        means = [
            one.X[self._is_positive[one.rows] == side].mean(axis=0) for one in self._designs for side in (True, False)
        ]
        found = [one for one in found if not any(np.allclose(one.weights[1:], mean) for mean in means)]
        solved = [one for one in found if one.origin.solver and one.origin.method == "solver"]
        is_apart = [one for one in found if not solved or one in solved or self._is_used(one)]
        return is_apart

    def _is_used(self, boundary: Boundary) -> bool:
        return any(boundaries.are_parallel(one.weights[1:], boundary.weights[1:]) for one in self._drawn_once)

    @cached_property
    def _drawn_once(self) -> list[Boundary]:
        return list(self._drawn())

    def _discriminant_among(self, directions: list[Boundary], *, only_right: bool) -> Reading:
        right = [
            one
            for one in directions
            if boundaries.is_a_discriminant(one.design.X, self._is_positive[one.design.rows], one.weights[1:])
        ]
        typed = [one for one in right if one.origin.is_typed]
        right = [
            one
            for one in right
            if not any(
                boundaries.are_parallel(one.weights[1:], own.weights[1:], 1e-9) and own.origin.step <= one.origin.step
                for own in typed
            )
        ]
        if not right and not typed:  # The weights may be an angle, or never kept.
            right = [
                one
                for one in self._drawn_once
                if not one.origin.is_typed
                and boundaries.is_a_discriminant(one.design.X, self._is_positive[one.design.rows], one.weights[1:])
            ]
        if right:
            placed = [self._with_its_threshold(one) for one in right]
            return self._found(
                max(placed, key=lambda one: (self._separates(one), bool(one.origin.solver), one.origin.step)),
                "LinearDiscriminantAnalysis",
            )
        if only_right:
            return None
        if solved := [one for one in directions if one.origin.solver]:
            return self._found(
                max(
                    solved,
                    key=lambda one: (
                        one.origin.step,
                        self._is_used(one) and self._is_centred(one),
                        self._is_centred(one),
                    ),
                ),
                "LinearDiscriminantAnalysis",
            )
        unread = unread_work(self._recorded, self._start)
        if drawn := [one for one in self._drawn_once if not one.origin.is_typed and not typed and not unread]:
            source = next(
                (one for one in directions if boundaries.are_parallel(one.weights[1:], drawn[-1].weights[1:], 1e-9)),
                None,
            )
            if source and not source.origin.is_typed:
                return self._found(replace(drawn[-1], origin=source.origin), "LinearDiscriminantAnalysis")
            typed = [source] if source else []
        return unread or (mistake("no-model", typed[0].origin, "typed") if typed else None)

    @staticmethod
    def _is_centred(boundary: Boundary) -> bool:
        return bool(np.allclose(boundary.design.X.mean(axis=0), 0))

    def _with_its_threshold(self, boundary: Boundary) -> Boundary:
        """Where the data is not centred, the boundary needs an intercept. It is drawn, or some variable holds it."""
        if self._separates(boundary):
            return boundary
        for line in (one for one in self._drawn_once if one.design is boundary.design and self._separates(one)):
            if boundaries.are_parallel(line.weights[1:], boundary.weights[1:]):
                return replace(line, origin=boundary.origin)
        is_positive = self._is_positive[boundary.design.rows]
        middle = (boundary.scores[is_positive].mean() + boundary.scores[~is_positive].mean()) / 2
        held = np.array([abs(number) for one in self._recorded.values if one.numbers.size <= 3 for number in one.flat])
        heights = [abs(middle / weight) for weight in (1, *boundary.weights[1:]) if weight]
        is_held = np.isclose(held[:, None], heights, rtol=1e-3).any()
        return replace(boundary, weights=np.r_[-middle, boundary.weights[1:]]) if is_held else boundary

    # Weights that a search found for the likelihood

    def read_logistic(self) -> Reading:
        held, recorded = list(self._held(with_intercept=True)), self._recorded
        shown, unread = recorded.shown_from(recorded.start_of(self._start)), unread_work(recorded, self._start)

        def is_searched(one: Boundary) -> bool:
            is_picked = bool(unread) and not one.origin.is_typed and all(map(shown.has, one.weights))  # As from a grid.
            return (
                one.origin.method in ("loop", "solver")
                or is_picked
                or (one.origin.method == "library" and not recorded.evidence.all_fits)
            )

        solved = list(self._by_their_objectives())
        for candidates in (solved, filter(is_searched, held), self._drawn_probabilities() if unread else ()):
            if right := [one for one in candidates if self._is_likeliest(one)]:
                best = min(
                    right,
                    key=lambda one: (
                        not shown.has(-one.weights[0] / one.weights[1]),
                        not all(map(shown.has, one.weights)),
                        self._loss(one),
                    ),
                )
                return self._found(best, "LogisticRegression")
        if not self._task.boundary:
            return None
        if solved:
            return self._found(solved[-1], "LogisticRegression")
        typed = [one for one in held if one.origin.is_typed and (one.weights % 1).all() and self._is_likeliest(one)]
        return (
            divergence(recorded, self._start)
            or unread
            or (mistake("no-model", typed[0].origin, "typed") if typed else None)
        )

    def _drawn_probabilities(self) -> Iterator[Boundary]:
        """The weights may be in a unit that was never recorded."""
        plots = (one for one in self._recorded.evidence.plots if one.step > self._start)
        for plot, design in itertools.product(plots, (one for one in self._designs if one.X.shape[1] == 1)):
            for x, y in ((np.array(line.x), np.array(line.y)) for line in plot.lines):
                is_inside, is_over_the_data = (
                    (y > 1e-9) & (y < 1 - 1e-9),
                    np.ptp(design.X) / 2 < np.ptp(x) < 4 * np.ptp(design.X),
                )
                if is_inside.sum() > 3 and is_over_the_data:
                    A, scores = np.vander(x[is_inside], 2, increasing=True), np.log(y[is_inside] / (1 - y[is_inside]))
                    if np.allclose(A @ (weights := np.linalg.lstsq(A, scores)[0]), scores, atol=1e-3):
                        yield Boundary(
                            design, weights, self._recorded.origin_of(weights.round(6), Origin(plot.cell, plot.step))
                        )

    def _loss(self, boundary: Boundary) -> float:
        return boundaries.log_loss(boundary.scores, self._is_positive[boundary.design.rows])

    def _is_likeliest(self, boundary: Boundary) -> bool:
        is_positive = self._is_positive[boundary.design.rows]
        return boundaries.is_likeliest(boundary.design.X, is_positive, boundary.scores, self._task.loss_tolerance)

    def _by_their_objectives(self) -> Iterator[Boundary]:
        """The results of solvers whose losses are the likelihood of these rows or its logarithm, for either labelling."""
        scaled = (
            Design(scale.encoded(one.X), one.rows)
            for one in self._designs[:1]
            if one.attribute
            for scale in usual_scales(one.X[:, 0])
        )
        runs = [one for one in self._recorded.solvers[-20:] if one.step >= self._start and one.losses]
        for run, design in itertools.product(runs, [*self._designs, *scaled]):
            is_positive = self._is_positive[design.rows]
            for weights in (
                layouts(np.array([*run.points, run.result])) if len(run.result) == design.X.shape[1] + 1 else ()
            ):
                for labels in (is_positive, ~is_positive):
                    mean = np.array([boundaries.log_loss(own, labels) for own in weights[:-1] @ design.with_ones.T])
                    forms = (mean, mean * len(labels), np.exp(-mean * len(labels)))
                    if any(
                        np.mean(np.isclose(np.abs(run.losses), form, rtol=1e-4, atol=1e-300)) > 0.7 for form in forms
                    ):
                        yield Boundary(design, weights[-1], self._recorded.origin_in(run))


def _is_shown_row_by_row(boundary: Boundary, shown: ShownNumbers) -> bool:
    """Short numbers could be anything."""
    return all((one := shown.of(score)) and one.number.digits > 1 for score in boundary.scores)


def _mixes_columns(boundary: Boundary) -> bool:
    effects = np.abs(boundary.weights[1:]) * boundary.design.X.std(axis=0)
    return bool((effects > 0.01 * effects.max()).sum() > 1) or len(effects) == 1

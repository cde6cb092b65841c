"""Reads a least-squares fit: a line, a polynomial, or weights for several columns."""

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
    as_labels,
    divergence,
    linear_fields,
    loss_history,
    mistake,
    unread_work,
)
from grader.analysis.own_fits.located import OwnData
from grader.analysis.own_fits.recorded import HUGE, Held, Origin, ShownNumbers
from grader.analysis.task import Task
from grader.evidence import SolverRun
from grader.families.linear import NO_ERROR, least_squares
from grader.observations import Observation, moved

_HIGHEST_DEGREE = 12
_EXACT = 1e-6
"""A formula gives the optimum to this share of its loss. Two stray numbers do not."""


@dataclass(frozen=True, eq=False)
class Problem:
    design: Design
    y: Floats

    @cached_property
    def best(self) -> Floats:
        return least_squares(self.design.with_ones, self.y)

    def losses(self, weights: Floats) -> Floats:
        """The squared error for each row of weights."""
        losses: Floats = np.nan_to_num(((weights @ self.design.with_ones.T - self.y) ** 2).sum(axis=-1), nan=np.inf)
        return losses

    @cached_property
    def spread(self) -> float:
        """The loss of a flat line."""
        return float(np.var(self.y)) * len(self.y)

    @cached_property
    def least_loss(self) -> float:
        return max(float(self.losses(self.best)), NO_ERROR * self.spread)


@dataclass(frozen=True, eq=False)
class Curve:
    problem: Problem
    weights: Floats
    """The intercept comes first."""
    origin: Origin
    is_drawn: bool = False
    may_be_luck: bool = False
    """Two single numbers that are near the best, and that nothing shows to belong together."""

    @cached_property
    def excess(self) -> float:
        return float(self.problem.losses(self.weights)) / self.problem.least_loss - 1

    @property
    def explains_something(self) -> bool:
        return bool(self.problem.losses(self.weights) < self.problem.spread)

    @property
    def has_learned(self) -> bool:
        """Where the columns explain little, any flat line is near the least loss."""
        return self.excess * self.problem.least_loss <= (self.problem.spread - self.problem.least_loss) / 10

    @property
    def degree(self) -> int:
        return len(self.weights) - 1 if self.problem.design.attribute else 1

    def is_the_same_as(self, other: "Curve") -> bool:
        return abs(self.excess - other.excess) < 1e-9 and len(self.weights) == len(other.weights)

    @property
    def is_on_the_way_down(self) -> bool:
        """Descent from zero covers each direction's distance at a pace that the loss's curvature there sets."""
        A = self.problem.design.with_ones
        curvatures, directions = np.linalg.eigh(A.T @ A)
        own, whole = self.weights @ directions, self.problem.best @ directions
        covered = 1 - np.exp(
            -np.geomspace(0.03, 30 * curvatures[-1] / max(curvatures[0], 1e-12), 3000)[:, None]
            * curvatures
            / curvatures[-1]
        )
        sizes = np.sqrt(np.abs(curvatures))  # So that a miss is measured by its effect on the heights.
        misses = np.linalg.norm((covered * whole - own) * sizes, axis=1)
        return bool(misses.min() < 0.05 * min(np.linalg.norm((whole - own) * sizes), np.linalg.norm(own * sizes)))


class CurveReader:
    def __init__(self, data: OwnData, task: Task, start: int) -> None:
        self._data, self._task, self._start, self._recorded = data, task, start, data.recorded
        wanted = task.required_settings.get("degree", [])
        self._degrees: list[int] = wanted if isinstance(wanted, list) else [wanted]

    def read(self) -> Reading:
        curves = list(self._of_weights())
        if not (right := self._right(curves)):
            curves += self._of_heights(curves)
            right = self._right(curves)
        wanted = [one for one in right if not self._degrees or one.degree in self._degrees]
        if allowed := [one for one in wanted if self._task.allows(one.origin.method)]:
            return self._found(max(allowed, key=self._suitability))
        if any(one.origin.method == "formula" and one.excess > _EXACT for one in wanted):
            # No formula stops just short of the best, so a search made it that was not followed.
            return unread_work(self._recorded, self._start) or self._found(wanted[-1])
        computed = [one for one in curves if not one.origin.is_typed and self._task.allows(one.origin.method)]
        if stopped := [one for one in computed if self._has_stopped_short(one)]:
            return self._found(min(stopped, key=lambda one: one.excess))
        if diverged := divergence(self._recorded, self._start):
            return self._at_its_rate(diverged)
        if missed := [
            one
            for one in computed
            if one.is_drawn and one.explains_something and one.excess > self._task.loss_tolerance
        ]:
            return self._found(self._with_its_source(missed[-1], curves))
        if reading := self._of_another_curve() or self._through_the_origin():
            return reading
        unread = unread_work(self._recorded, self._start)
        if right and (not unread or right[-1].origin.method in ("loop", "solver")):
            return self._found((wanted or right)[-1])
        astray = filter(None, map(self._of_a_wrong_formula, [] if right else computed))
        return unread or self.typed_in(curves) or next(astray, None)

    def _suitability(self, curve: Curve) -> tuple[float, bool, bool, int, float]:
        """The same weights are near the best for all the rows, and nearer for those that they were fitted on."""
        is_shown = all(map(self._shown.has, curve.weights))
        return -round(curve.excess, 1), curve.origin.method == "loop", is_shown, curve.origin.step, -curve.excess

    def typed_in(self, curves: list[Curve] | None = None) -> Observation | None:
        typed = (one for one in curves or self._of_weights() if one.origin.is_typed and one.explains_something)
        first = next((one for one in typed if one.is_drawn or one.excess < 0.1), None)
        return mistake("no-model", first.origin, "typed") if first else None

    def _of_a_wrong_formula(self, curve: Curve) -> Found | None:
        """A line that is drawn in the data's units, with a slope and an intercept that were worked out from it."""
        design, has_fits = curve.problem.design, self._recorded.fits_from(self._start)
        if has_fits or not (curve.is_drawn and design.attribute and curve.degree == 1 and curve.weights.all()):
            return None
        numbers = [one for one in self._recorded.values if one.numbers.size <= 2 and one.origin.step > self._start]
        holders = [
            next((one for one in numbers if not one.origin.is_typed and np.isclose(one.flat, weight).any()), None)
            for weight in curve.weights
        ]
        if not all(holders) or not np.allclose(design.X[:, 0], design.attribute.values[design.rows]):
            return None
        slope_is_right = np.isclose(curve.weights[1], curve.problem.best[1])
        holder = holders[0 if slope_is_right else 1]
        return self._found(replace(curve, origin=holder.origin)) if holder else None

    @cached_property
    def problems(self) -> list[Problem]:
        target, found = self._data.dataset.target, []
        targets = [scale.encoded(self._data.values_of(target)) for scale in self._data.scales(target)]
        sizes = {one.numbers.size for one in self._recorded.tables if one.origin.step >= self._start}
        sizes |= {len(run.result) for run in self._recorded.solvers}
        degrees = {1, *self._degrees, *(size - 1 for size in sizes if 2 < size <= _HIGHEST_DEGREE + 1)}
        for design in designs_in(self._data):
            powers = [design.with_powers(one) for one in sorted(degrees) if one < len(design.rows) - 2 or one == 1]
            known = (y[design.rows] for y in (*targets, *self._rounded_targets) if np.isfinite(y[design.rows]).all())
            found += [Problem(one, y) for y in known for one in (powers if design.attribute else [design])]
        return found

    @cached_property
    def _rounded_targets(self) -> list[Floats]:
        """Of samples that were rounded after they had been picked. Other rows are NaN."""
        found, target = {}, self._data.dataset.target
        for table in (one for one in self._data.tables if len(one.rows) < len(target.values)):
            for at in (at for at, (attribute, _) in table.columns.items() if attribute is target):
                if not np.allclose(column := table.held.numbers[:, at], table.unrounded(self._data)[:, at], rtol=1e-6):
                    values = np.full(len(target.values), np.nan)
                    values[table.rows] = column
                    found[values.tobytes()] = values
        return list(found.values())[-2:]

    def _of_weights(self) -> Iterator[Curve]:
        by_count: dict[int, list[Held]] = {}
        for problem in metered(self.problems):
            count = problem.design.X.shape[1] + 1
            if count not in by_count:
                are_apart = count <= 4 or count - 1 in self._degrees or not problem.design.attribute
                by_count[count] = self._recorded.parameters(count, self._start, of_numbers=are_apart)
            sets = by_count[count]
            yield from self._without_an_intercept(problem)
            for weights in layouts(np.array([one.flat for one in sets])) if sets else ():
                for at in np.flatnonzero(problem.losses(weights) < problem.y @ problem.y).tolist():
                    curve = Curve(problem, weights[at], origin := sets[at].origin)
                    is_loose = origin.method == "formula" and not sets[at].size and curve.excess > _EXACT
                    is_shown = is_loose and curve.excess < 1 and all(map(self._shown.has, curve.weights))
                    yield replace(curve, may_be_luck=is_loose and not is_shown)

    def _without_an_intercept(self, problem: Problem) -> Iterator[Curve]:
        """Centred data needs none. A single slope may only be a correlation, unless a loop found it."""
        table = np.column_stack([problem.design.X, problem.y])
        if (np.abs(table.mean(axis=0)) < 1e-9 * table.std(axis=0)).all():
            for held in self._recorded.parameters(problem.design.X.shape[1], self._start, of_numbers=False):
                if held.numbers.size > 1 or held.origin.method == "loop":
                    yield Curve(problem, np.append(0, held.flat), held.origin)

    @cached_property
    def _shown(self) -> ShownNumbers:
        return self._recorded.shown_from(self._recorded.start_of(self._start))

    def _right(self, curves: list[Curve]) -> list[Curve]:
        """A library's own fits are recorded as they are, and need no reading."""
        right = [one for one in curves if one.excess <= self._task.loss_tolerance and not one.origin.is_typed]
        right = [one for one in right if not one.may_be_luck and one.has_learned]
        has_fits = self._recorded.fits_from(self._start)
        return [one for one in right if one.origin.method != "library" or not has_fits]

    def _of_heights(self, known: list[Curve]) -> Iterator[Curve]:
        """Weights may be in units that were never recorded. The curve still shows in a plot, or in its predictions."""
        recorded = self._recorded
        plots = [plot for plot in recorded.evidence.plots if plot.step > self._start]
        predictions = [one for one in recorded.tables if one.origin.step > self._start and one.moment != "round"]
        copies = {(one.held.origin.step, at) for one in self._data.tables for at in one.columns}
        for problem in metered(one for one in self.problems if one.design.attribute):
            own, degree = problem.design.X[:, 0], problem.design.X.shape[1]
            series = [
                (np.array(line.x), np.array(line.y), Origin(plot.cell, plot.step), True)
                for plot in plots
                for line in plot.lines
            ]
            series += [
                (own, y, one.origin, False)
                for one in predictions
                if len(one.numbers) == len(own)
                for at, y in list(enumerate(one.numbers.T))[-3:]
                if one.is_a_vector or (one.origin.step, at) not in copies
            ]
            for x, y, origin, is_drawn in series:
                spans_the_data = min(x.max(), own.max()) - max(x.min(), own.min()) > max(np.ptp(own) / 2, np.ptp(x) / 4)
                if spans_the_data and (weights := _polynomial_through(x, y, degree)) is not None:
                    curve = Curve(problem, weights, recorded.origin_of(weights.round(9), origin), is_drawn)
                    yield self._with_its_source(curve, known)

    def _with_its_source(self, curve: Curve, known: list[Curve]) -> Curve:
        if source := next((one for one in known if one.is_the_same_as(curve)), None):
            return replace(curve, origin=source.origin)
        if curve.origin.is_typed or curve.origin.method != "formula":
            return curve
        if any(self._start <= fit.step < curve.origin.step for fit in self._recorded.evidence.all_fits):
            return replace(curve, origin=replace(curve.origin, method="library"))
        searches = [one.origin for one in self._recorded.values if one.origin.method in ("loop", "solver")]
        earlier = [one for one in searches if self._start <= one.step <= curve.origin.step]
        return replace(curve, origin=earlier[-1]) if earlier else curve

    def _has_stopped_short(self, curve: Curve) -> bool:
        if self._degrees and curve.degree not in self._degrees:
            return False
        if run := curve.origin.solver:
            return self._minimises_the_squared_error(run, curve)
        return curve.origin.method == "loop" and curve.is_on_the_way_down

    @staticmethod
    def _minimises_the_squared_error(run: SolverRun, curve: Curve) -> bool:
        for weights in (
            layouts(np.array(run.points)) if len(run.points) > 3 and len(run.result) == len(curve.weights) else ()
        ):
            for losses in (curve.problem.losses(weights), np.sqrt(curve.problem.losses(weights))):
                if np.ptp(ratios := np.array(run.losses) / losses) < 1e-6 * np.abs(ratios).max():
                    return True
        return False

    def _of_another_curve(self) -> Observation | None:
        """A solver that starts from zero weights has the target's own sum of squares as its first loss."""
        runs = [one for one in self._recorded.solvers if one.step >= self._start and one.losses and one.succeeded]
        for problem in (one for one in self.problems if one.design.X.shape[1] in self._degrees):
            usual = [1, 2, len(problem.y), 2 * len(problem.y)]
            factors = ((run, float(problem.y @ problem.y) / (run.losses[0] or np.inf)) for run in runs)
            ends = [(min(run.losses) * factor, run) for run, factor in factors if np.isclose(factor, usual).any()]
            if ends and min(loss for loss, _ in ends) > problem.least_loss * (1 + self._task.loss_tolerance):
                details = {"loss": f"{ends[-1][0]:.5g}", "least": f"{problem.least_loss:.5g}"}
                return mistake("wrong-result", self._recorded.origin_in(ends[-1][1]), "other-curve", **details)
        return None

    def _at_its_rate(self, diverged: Observation) -> Observation:
        """The assignment's rate is in no variable by then, and a larger one is."""
        wanted, cell = self._task.rate, diverged.cell or 0
        latest = {one.name: one for one in self._recorded.values if not one.size and one.origin.cell <= cell}
        rates = [one for one in latest.values() if one.origin.is_typed and 0.99 * wanted < one.flat[0] < 1]
        if not wanted or len({one.flat[0] for one in rates}) != 1 or np.isclose(rates[0].flat[0], wanted):
            return diverged
        used = {"used": np.format_float_positional(rates[0].flat[0]), "wanted": np.format_float_positional(wanted)}
        found = replace(diverged, variant="rate").with_details(**used)
        typed = self._recorded.typed_in(
            rates[0].flat[0], max(one.step for one in self._recorded.snapshots if one.cell == diverged.cell)
        )
        return moved(found, typed.cell, typed.line) if typed else found

    def _through_the_origin(self) -> Found | None:
        held = [one for one in self._recorded.values if one.numbers.size == 1 and one.origin.step >= self._start]
        for problem in (one for one in self.problems if one.design.X.shape[1] == 1 and self._degrees == [1]):
            slope = least_squares(problem.design.X, problem.y)
            for one in (
                one for one in held if np.isclose(one.flat[0], slope[0]) and not np.isclose(problem.best[1], slope[0])
            ):
                fields = linear_fields(slope, 0, "LinearRegression", fit_intercept=False)
                return Found(one.origin, problem.design.X, as_labels(problem.y), problem.design.rows, fields)
        return None

    def _found(self, curve: Curve) -> Found:
        problem, design = curve.problem, curve.problem.design
        loss, size = float(problem.losses(curve.weights)), len(problem.y)
        usual = [loss, loss / 2, loss / size, loss / size / 2, (loss / size) ** 0.5]
        fields = linear_fields(curve.weights[1:], curve.weights[0], "LinearRegression")
        losses = loss_history(self._recorded, curve.origin, usual)
        return Found(curve.origin, design.X, as_labels(problem.y), design.rows, fields, losses)


def _polynomial_through(x: Floats, y: Floats, degree: int) -> Floats | None:
    """Its weights, if the points lie on one of just this degree."""
    if len(np.unique(x)) < degree + 1 + (degree > 1) or not (np.abs(y) < HUGE).all() or not np.ptp(y):
        return None
    A = x[:, None] ** np.arange(degree + 1)
    weights, slack = least_squares(A, y), 1e-7 * np.ptp(y)
    is_of_this_degree = np.abs(A[:, -1] * weights[-1]).max() > 1000 * slack
    return weights if is_of_this_degree and np.abs(A @ weights - y).max() < slack else None

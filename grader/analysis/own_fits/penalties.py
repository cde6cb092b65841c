"""Reads a least-squares fit with a penalty. Solvers stop far from its optimum, so the loss itself is recognised."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Bools, Floats
from grader.analysis.own_fits.curves import CurveReader, Problem
from grader.analysis.own_fits.found import (
    Found,
    Reading,
    as_labels,
    divergence,
    linear_fields,
    loss_history,
    unread_work,
)
from grader.analysis.own_fits.located import OwnData
from grader.analysis.own_fits.recorded import Held, Origin
from grader.analysis.task import Task
from grader.evidence import SolverRun
from grader.families.linear import least_squares

_LIKE = {"l1": "Lasso", "l2": "Ridge", "none": "LinearRegression", "sum": "LinearRegression"}
_MOST_RUNS, _MOST_STATES, _MOST_OTHERS = 20, 14, 12


@dataclass(frozen=True, eq=False)
class Layout:
    """One reading of a vector of weights: the columns that it multiplies, and the values that it is held against."""

    problem: Problem
    order: list[int]
    """For each weight, its column of the design with ones. Without the ones, the intercept is kept elsewhere."""

    @property
    def A(self) -> Floats:
        return self.problem.design.with_ones[:, self.order]

    @property
    def is_penalised(self) -> Bools:
        """Whether the intercept is penalised too is the student's choice."""
        return np.array([column > 0 for column in self.order])

    def residuals(self, weights: Floats) -> Floats:
        return weights @ self.A.T - self.problem.y


@dataclass(frozen=True, eq=False)
class Penalised:
    layout: Layout
    weights: Floats
    origin: Origin
    penalty: str


class PenaltyReader:
    def __init__(self, data: OwnData, task: Task, start: int) -> None:
        self._recorded, self._task, self._start, self._size = data.recorded, task, start, data.dataset.size
        self._curves = CurveReader(data, task, start)

    def read(self) -> Reading:
        fits = [*self._of_solvers(), *self._of_loops()]
        if wanted := [one for one in fits if one.penalty == self._task.penalty]:
            best = max(wanted, key=self._suitability)
            others = [self._found(one) for one in fits[-_MOST_OTHERS:] if one is not best]
            return replace(self._found(best), others=others)
        if diverged := divergence(self._recorded, self._start):
            return diverged
        unread, read = unread_work(self._recorded, self._start), {one.origin.step for one in fits}
        has_other_runs = any(
            run.step >= self._start and run.step not in read for run in self._recorded.solvers[-_MOST_RUNS:]
        )
        if fits and not has_other_runs and (not unread or unread.cell in {one.origin.cell for one in fits}):
            return self._found(max(fits, key=lambda one: (one.penalty != "none", self._suitability(one))))
        return unread or self._curves.typed_in()

    def _suitability(self, fit: Penalised) -> tuple[bool, bool, bool, int]:
        design = fit.layout.problem.design
        has_the_degree = design.X.shape[1] == self._task.required_settings.get("degree", design.X.shape[1])
        has_the_rows = not self._task.split.held_out or len(design.rows) < self._size
        return has_the_degree, has_the_rows, bool(fit.weights[fit.layout.is_penalised].any()), fit.origin.step

    def _layouts(self, count: int) -> Iterator[Layout]:
        for problem in metered(self._curves.problems):
            columns = list(range(1, problem.design.X.shape[1] + 1))
            if count == len(columns) + 1:
                yield from (Layout(problem, one) for one in ([0, *columns], [*columns[::-1], 0], [*columns, 0]))
            elif count == len(columns):
                yield from (Layout(problem, one) for one in (columns, columns[::-1]))

    def _of_solvers(self) -> Iterator[Penalised]:
        for run in (
            one for one in self._recorded.solvers[-_MOST_RUNS:] if one.step >= self._start and len(one.losses) > 10
        ):
            for layout in self._layouts(len(run.result)):
                if penalty := _penalty_in_the_objective(run, layout):
                    yield Penalised(layout, np.array(run.result), self._recorded.origin_in(run), penalty)
                    break

    def _of_loops(self) -> Iterator[Penalised]:
        """A formula's result counts too. It is a series of one."""
        series: dict[tuple[str, int, int], list[Held]] = defaultdict(list)
        solving = {self._recorded.start_of(run.step) for run in self._recorded.solvers}
        for held in self._recorded.tables:
            is_a_trial = held.moment == "return" and self._recorded.start_of(held.origin.step) in solving
            is_own = not held.origin.solver and not held.origin.is_typed and not is_a_trial
            if held.is_a_vector and is_own and held.origin.step >= self._start and np.isfinite(held.flat).all():
                series[held.name, held.numbers.size, self._recorded.start_of(held.origin.step)].append(held)
        for (_, count, _), states in series.items():
            results = [one for one in states if one.moment != "round"][-12:] or states[-1:]
            layouts = list(self._layouts(count)) if count > 2 else []
            for result in results:
                earlier = [one.flat for one in states if one.origin.step <= result.origin.step][-_MOST_STATES:]
                if fit := _explained(result, earlier, layouts):
                    yield fit

    def _found(self, fit: Penalised) -> Found:
        problem, residuals = fit.layout.problem, fit.layout.residuals(fit.weights)
        weights = np.zeros(problem.design.X.shape[1] + 1)
        weights[0] = -residuals.mean()
        weights[fit.layout.order] = fit.weights
        fields = linear_fields(weights[1:], weights[0], _LIKE[fit.penalty], penalty=fit.penalty)
        losses = loss_history(self._recorded, fit.origin, np.geomspace(0.5, 200, 30) * np.var(residuals))
        return Found(fit.origin, problem.design.X, as_labels(problem.y), problem.design.rows, fields, losses)


def _explained(result: Held, earlier: list[Floats], layouts: list[Layout]) -> Penalised | None:
    """The layouts are tried from the one that fits best, since weights that mean something have a small error."""
    weights = result.flat
    unexplained = {one: np.var(one.residuals(weights)) / np.var(one.problem.y) for one in layouts}
    fitting = sorted((one for one in layouts if unexplained[one] < 1), key=unexplained.__getitem__)
    for layout in fitting:
        if penalty := _penalty_at_rest(weights, layout) or _penalty_in_the_steps(earlier, layout):
            return Penalised(layout, weights, result.origin, penalty)
    # Zeros do not tell which rows were fitted. Where the notebook holds a sample, that is the likelier.
    smallest = min(fitting, key=lambda one: len(one.problem.y), default=None)
    return Penalised(smallest, weights, result.origin, "l1") if smallest and _has_zeros(result, smallest) else None


def _penalty_in_the_objective(run: SolverRun, layout: Layout) -> str:
    """The objective's values must be an exact sum of the squared error and the usual penalties."""
    points, losses = np.array(run.points), np.array(run.losses)
    is_usable = np.isfinite(losses) & (losses != 0)
    points, losses = points[is_usable], losses[is_usable]
    weights, intercept = points[:, layout.is_penalised], points[:, ~layout.is_penalised]
    terms = {"none": [], "l1": [np.abs(weights), np.abs(intercept)], "l2": [weights**2, intercept**2]}
    terms |= {"both": terms["l1"] + terms["l2"], "sum": [np.abs(total := points.sum(axis=1, keepdims=True)), total]}
    squared = (layout.residuals(points) ** 2).sum(axis=1)
    for error, (name, parts) in (
        itertools.product((squared, np.sqrt(squared)), terms.items()) if len(losses) > 10 else ()
    ):
        A = np.column_stack([error, *(part.sum(axis=1) for part in parts)]) / losses[:, None]
        factors = least_squares(A, np.ones(len(A)))
        if np.abs(A @ factors - 1).max() < 1e-7 and ((factors[:2] > 0).all() or name == "sum"):
            return "l1" if name == "both" else name
    return ""


def _penalty_at_rest(weights: Floats, layout: Layout) -> str:
    """At an optimum, the error pulls each weight outwards just as hard as the penalty pulls it in."""
    residuals = layout.residuals(weights)
    residuals = residuals if 0 in layout.order else residuals - residuals.mean()
    columns, own = layout.A[:, layout.is_penalised], weights[layout.is_penalised]
    pull = -residuals @ columns
    if (np.abs(pull) < 1e-6 * np.linalg.norm(columns, axis=0) * np.linalg.norm(residuals)).all():
        return "none"
    if len(own) > 2 and own.all() and np.ptp(pull / own) < 1e-2 * np.mean(pull / own):
        return "l2"
    strengths = pull[own != 0] * np.sign(own[own != 0])
    if len(strengths) > 2 and np.ptp(strengths) < 1e-2 * strengths.mean():
        return "l1"
    return ""


def _has_zeros(result: Held, layout: Layout) -> bool:
    """Only the lasso's search leaves weights at exactly zero, as coordinate descent does long before it is at rest."""
    own = result.flat[layout.is_penalised]
    return (
        result.origin.method in ("loop", "library") and np.count_nonzero(own % 1) > 1 and len(own) > 3 and not own.all()
    )


def _penalty_in_the_steps(states: list[Floats], layout: Layout) -> str:
    """Each step of a descent is the error's gradient plus the penalty's, times the rate."""
    kept = layout.is_penalised
    for before, after in list(itertools.pairwise(states))[1:]:
        step, residuals = (after - before)[kept], layout.residuals(before)
        gradient = [(residuals @ layout.A)[kept], *([] if 0 in layout.order else [layout.A.sum(axis=0)])]
        pulls = {"none": [], "l1": [np.sign(before)], "l2": [before]}
        for name, pull in [*pulls.items(), ("l1", [np.sign(after)])]:
            A = np.column_stack([*gradient, *(one[kept] for one in pull)])
            factors = least_squares(A, step)
            if len(step) > A.shape[1] + 1 and np.abs(A @ factors - step).max() < 1e-9 * np.abs(step).max():
                return name
    return ""

"""Reads a cross-validation of polynomials that the notebook runs itself: its folds, and the errors that it shows."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import MOST, Floats, Ints
from grader.analysis.datasets.labels import as_values
from grader.analysis.own_fits.designs import least_squares
from grader.analysis.own_fits.found import Found, Reading, as_labels, linear_fields, mistake, unread_work
from grader.analysis.own_fits.located import OwnData
from grader.analysis.own_fits.recorded import Origin
from grader.analysis.reported.scores import regression_score
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.observations import unchecked
from grader.results import METRICS

_HIGHEST_DEGREE, _MOST_DIVISIONS = 15, 12
_FEWEST_SHOWN = 3


@dataclass(frozen=True)
class Scored:
    folds: list[Ints]
    degree: int
    metric: str
    scores: Floats
    summaries: list[float]
    """The ways to make one number of them."""


def cross_validated_fits(evidence: Evidence, task: Task) -> list[int]:
    """Of the library's own cross-validations of this target, the last with the right folds, or else the last."""
    fits, target = {fit.id: fit for fit in evidence.all_fits}, task.dataset.target.values
    labels = ((one, as_values(fits[one.fit].labels)) for one in evidence.cross_validations if not one.is_pooled)
    own = [
        one for one, values in labels if values is not None and np.isin(values.round(5), target.round(5)).mean() > MOST
    ]
    return [one.fit for one in [one for one in own if len(one.scores) == task.folds][-1:] or own[-1:]]


class FoldReader:
    def __init__(self, data: OwnData, task: Task, start: int) -> None:
        self._data, self._recorded, self._task, self._start = data, data.recorded, task, start
        self._y, x = data.values_of(data.dataset.target), data.values_of(data.dataset.attributes[0])
        self._x, self._all = x, np.arange(len(x))
        self._powers = ((x - x.mean()) / x.std())[:, None] ** np.arange(_HIGHEST_DEGREE + 1)
        self._shown = self._recorded.shown_from(self._recorded.start_of(start))
        later = [one for one in self._recorded.values if one.origin.step >= start and not one.origin.is_typed]
        self._held = [one for one in later if one.numbers.size <= 200]
        self._numbers = np.concatenate([[], *(one.flat for one in self._held)])

    def read(self) -> Reading:
        sides: dict[str, Callable[[Ints, Ints], tuple[Ints, Ints]]] = {
            "": lambda rest, fold: (rest, fold),
            "training": lambda rest, fold: (rest, rest),
            "all-rows": lambda rest, fold: (self._all, fold),
            "reversed": lambda rest, fold: (fold, rest),
        }
        for variant, rows_of in sides.items():
            for folds in metered(self._seen_divisions[-2:] if variant else self._divisions):
                scored = self._computed(folds, rows_of)
                # A plain fit of all the rows has the same mean error, and is no mistake.
                if scored and (variant != "all-rows" or self._holds(scored.scores, 1e-6).all()):
                    return self._found(scored, variant)
        if self._divisions[:1] != self._seen_divisions[:1] or not self._seen_divisions:
            return unread_work(self._recorded, self._start)
        return unchecked(
            "metric-unchecked", "metric-missing", self._held[-1].origin.cell if self._held else None, metric="score"
        )

    @cached_property
    def _seen_divisions(self) -> list[list[Ints]]:
        """Sets of rows that follow each other, and together hold every row once."""
        size, tables = len(self._all), self._recorded.evidence.tables
        of_fits = [
            np.array(tables[fit.table].columns[0])
            for fit in self._recorded.evidence.all_fits
            if fit.step >= self._start
        ]
        fitted = [np.flatnonzero(np.isin(self._x.round(6), column.round(6))) for column in of_fits]
        located = [one.rows for one in self._data.tables if one.held.origin.step >= self._start]
        found: dict[bytes, list[Ints]] = {}
        for sets in (fitted, self._data.row_orders, located):
            folds: list[Ints] = []
            for rows in (np.unique(one) for one in sets if 0 < len(one) < size):
                fold = rows if 2 * len(rows) <= size else np.setdiff1d(self._all, rows)
                if not any(np.array_equal(fold, one) for one in folds):
                    folds = [*(one for one in folds if not np.isin(one, fold).any()), fold]
                if sum(map(len, folds)) == size:
                    found.setdefault(np.concatenate(folds).tobytes(), folds)
                    folds = []
        return list(found.values())

    @cached_property
    def _divisions(self) -> list[list[Ints]]:
        """Folds may also be cut from a shuffled list in the very line that uses them. Only matching errors prove those."""
        size, count = len(self._all), self._task.folds
        orders = [*self._data.row_orders, *(one.rows for one in self._data.tables), self._all]
        whole = {one.tobytes(): one for one in orders if len(set(one.tolist())) == size}.values()
        cut = [
            folds for one in whole for folds in (np.array_split(one, count), [one[at::count] for at in range(count)])
        ]
        columns = (column for one in self._recorded.tables if len(one.numbers) == size for column in one.numbers.T)
        by_number = (
            [np.flatnonzero(one == value) for value in np.unique(one)] for one in columns if len(set(one)) == count
        )
        divisions = sorted([*self._seen_divisions[::-1], *by_number, *cut], key=lambda folds: len(folds) != count)
        return divisions[:_MOST_DIVISIONS]

    def _computed(self, folds: list[Ints], rows_of: Callable[[Ints, Ints], tuple[Ints, Ints]]) -> Scored | None:
        """The scores of these folds that the notebook worked out. Those that it shows come first, the best of them."""
        tried = list(self._scores(folds, [rows_of(np.setdiff1d(self._all, fold), fold) for fold in folds]))
        held = [
            one
            for one in tried
            if self._holds(one.scores, 1e-3).all() or self._holds(np.array(one.summaries), 1e-7).any()
        ]
        for _, alike in (
            itertools.groupby(sorted(tried, key=lambda one: one.metric), lambda one: one.metric) if not held else ()
        ):
            shown = [one for one in alike if (seen := self._shown.of(one.summaries[0])) and seen.number.is_precise]
            held += (
                shown
                if len(shown) >= _FEWEST_SHOWN
                and not self._recorded.are_typed(
                    [self._shown.of(one.summaries[0]).number.value for one in shown], 10**9
                )
                else []
            )  # type: ignore[union-attr]
        metric = next((one.metric for one in held if self._is_shown(one)), None)
        alike_ones = [one for one in held if one.metric == metric and self._is_shown(one)] or held[:1]
        return min(alike_ones, key=lambda one: one.summaries[0] * (-1 if one.metric == "r2" else 1), default=None)

    def _scores(self, folds: list[Ints], sides: list[tuple[Ints, Ints]]) -> Iterator[Scored]:
        for degree in range(1, min(_HIGHEST_DEGREE + 1, len(sides[0][0]))):
            A = self._powers[:, : degree + 1]
            pairs = [(self._y[test], A[test] @ least_squares(A[fit], self._y[fit])) for fit, test in sides]
            truth, predicted = map(np.concatenate, zip(*pairs, strict=True))
            for metric in METRICS["regression"]:
                scores = np.array([regression_score(metric, *pair) for pair in pairs])
                pooled = regression_score(metric, truth, predicted)
                yield Scored(folds, degree, metric, scores, [scores.mean(), pooled, scores.sum()])
                if metric in ("sse", "mse"):  # The lecture's loss is half of it.
                    yield Scored(folds, degree, metric, scores / 2, [scores.mean() / 2, pooled / 2])

    def _holds(self, values: Floats, tolerance: float) -> Floats:
        return (np.abs(self._numbers - values[:, None]) <= tolerance * np.abs(values[:, None])).any(axis=1)  # type: ignore[no-any-return]

    def _is_shown(self, scored: Scored) -> bool:
        return any(map(self._shown.has, scored.summaries)) or all(map(self._shown.has, scored.scores))

    def _found(self, scored: Scored, variant: str) -> Found:
        holders = (
            one
            for one in self._held
            if np.isclose(one.flat[:, None], [*scored.scores, *scored.summaries], rtol=1e-3).any()
        )
        last = self._shown.all[-1:]
        origin = next((one.origin for one in holders), None) or Origin(last[0].cell, last[0].step)
        origin = replace(origin, method="formula", solver=None, rounds=0)
        findings = [mistake("test-rows-seen", origin, f"folds-{variant}")] if variant else []
        findings += [] if self._is_shown(scored) else [mistake("metric-missing", origin, metric=scored.metric)]
        rows = np.setdiff1d(self._all, scored.folds[-1])
        A = self._x[rows, None] ** np.arange(max(scored.degree, 1) + 1)
        weights = least_squares(A, self._y[rows])
        fields = linear_fields(weights[1:], weights[0], "LinearRegression")
        fold_scores = scored.metric, scored.scores.tolist()
        return Found(
            origin, A[:, 1:], as_labels(self._y[rows]), rows, fields, fold_scores=fold_scores, findings=findings
        )

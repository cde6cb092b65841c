"""Reads a cross-validation of polynomials that the notebook runs itself: its folds, and the errors that it shows."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import MOST, Bools, Floats, Ints
from grader.analysis.datasets.labels import as_values
from grader.analysis.own_fits.found import Found, Reading, as_labels, linear_fields, mistake, unread_work
from grader.analysis.own_fits.located import OwnData
from grader.analysis.own_fits.recorded import Origin
from grader.analysis.reported.scores import regression_scores
from grader.analysis.task import Task
from grader.evidence import Evidence
from grader.families.linear import least_squares
from grader.observations import as_unchecked, unchecked

_HIGHEST_DEGREE, _MOST_DIVISIONS = 15, 12
_EXACT, _NEAR, _NO_COINCIDENCE = 1e-7, 1e-2, 1e-3


@dataclass(frozen=True)
class Scored:
    folds: list[Ints]
    degree: int
    form: tuple[str, float]
    """The metric, and a factor. A lecture's loss is often half the squared error."""
    scores: Floats
    summaries: Floats
    """The ways to make one number of them: their mean, the metric of all the rows together, and their sum."""

    @property
    def metric(self) -> str:
        return self.form[0]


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
        numbers = np.concatenate([[], *(one.flat for one in self._held)])
        self._numbers = np.sort(numbers[np.isfinite(numbers)])

    def read(self) -> Reading:
        sides: dict[str, Callable[[Ints, Ints], tuple[Ints, Ints]]] = {
            "": lambda rest, fold: (rest, fold),
            "training": lambda rest, fold: (rest, rest),
            "all-rows": lambda rest, fold: (self._all, fold),
            "reversed": lambda rest, fold: (fold, rest),
        }
        # The usual case needs no search for the rows of the notebook's tables.
        for folds in (one for one in self._fitted_divisions[-1:] if len(one) == self._task.folds):
            if (scored := self._computed(folds, sides[""])) and self._is_shown(scored):
                return self._found(scored, "")
        unshown = None
        for variant, rows_of in sides.items():
            for folds in metered(self._seen_divisions[-2:] if variant else self._divisions):
                scored = self._computed(folds, rows_of)
                if scored and not self._is_shown(scored):
                    unshown = unshown or (None if variant else scored)
                elif scored and (variant != "all-rows" or self._never_leaves_a_fold_out(scored)):
                    return self._found(scored, variant)
            if unshown:
                return self._found(unshown, "")
        if not self._seen_divisions or not self._held:
            return unread_work(self._recorded, self._start)
        return unchecked("by-hand", "no-model", self._held[-1].origin.cell, line=self._held[-1].origin.line)

    def _never_leaves_a_fold_out(self, scored: Scored) -> bool:
        """A plain fit of all the rows has the same mean error, and beside a cross-validation it is no mistake."""
        sizes = {len(fit.labels) for fit in self._recorded.fits_from(self._start)}
        return bool(self._holds(scored.scores).all()) or (
            len(self._recorded.evidence.all_fits) > 1 and sizes == {len(self._all)}
        )

    @cached_property
    def _fitted_divisions(self) -> list[list[Ints]]:
        """By the rows that the library's fits were given."""
        evidence, x = self._recorded.evidence, self._x.round(6).tolist()
        columns = (evidence.tables[fit.table].columns[0] for fit in self._recorded.fits_from(self._start))
        fitted = ([row for row, one in enumerate(x) if one in own] for own in map(_rounded, columns))
        return _divisions_among([fitted], len(x))

    @cached_property
    def _seen_divisions(self) -> list[list[Ints]]:
        located = [one.rows for one in self._data.tables if one.held.origin.step >= self._start]
        known = {np.concatenate(one).tobytes() for one in self._fitted_divisions}
        held = _divisions_among([self._data.row_orders, located], len(self._all))
        return [*self._fitted_divisions, *(one for one in held if np.concatenate(one).tobytes() not in known)]

    @cached_property
    def _divisions(self) -> list[list[Ints]]:
        """Folds may also be cut from a list in the very line that uses them. Only matching errors prove those."""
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
        """Of the scores of these folds that the notebook worked out, the best that it shows, or else any."""
        tried = list(self._scores(folds, [rows_of(np.setdiff1d(self._all, fold), fold) for fold in folds]))
        held = list(filter(self._is_held, tried))
        shown = [one for one in held if self._is_shown(one)] or self._only_printed(tried)
        alike = [one for one in shown if one.form == shown[0].form] or held[:1]
        return min(alike, key=lambda one: one.summaries[0] * (-1 if one.metric == "r2" else 1), default=None)

    def _only_printed(self, tried: list[Scored]) -> list[Scored]:
        """One printed number may fit by chance, but not the same summary for several degrees, or a long one."""
        alike: dict[object, dict[float, tuple[Scored, float]]] = defaultdict(dict)
        for one in tried:
            for at, summary in enumerate(one.summaries):
                seen = self._shown.of(summary)
                if seen and not self._recorded.are_typed([seen.number.value], seen.step):
                    alike[one.form, at].setdefault(seen.number.value, (one, self._shown.chance_of(summary)))
        for own in (list(one.values()) for one in alike.values()):
            chance = math.comb(_HIGHEST_DEGREE, len(own)) * math.prod(chance for _, chance in own)
            if chance < _NO_COINCIDENCE ** (1 if self._was_seen(tried[0]) else 2):
                return [one for one, _ in own]
        return []

    def _was_seen(self, scored: Scored) -> bool:
        is_fitted = any(scored.folds is one for one in self._fitted_divisions)
        return is_fitted or any(scored.folds is one for one in self._seen_divisions)

    def _is_held(self, scored: Scored) -> bool:
        """A solver gets near the least squares. Its errors then count only where they stand in one list."""
        if self._holds(scored.scores).all() or self._holds(scored.summaries).any():
            return True
        lists = self._sorted_lists.get(len(scored.scores))
        is_near = lists is not None and (np.abs(lists / np.sort(scored.scores) - 1).max(axis=1) < _NEAR).any()
        return bool(is_near) and self._was_seen(scored)

    @cached_property
    def _sorted_lists(self) -> dict[int, Floats]:
        """By their length."""
        lists = defaultdict(list)
        for one in self._held:
            lists[one.numbers.size].append(np.sort(one.flat))
        return {size: np.array(own) for size, own in lists.items()}

    def _scores(self, folds: list[Ints], sides: list[tuple[Ints, Ints]]) -> Iterator[Scored]:
        highest = min(_HIGHEST_DEGREE, min(len(fitted) for fitted, _ in sides) - 1)
        predicted = [self._predictions(fitted, tested, highest) for fitted, tested in sides]
        truths = [self._y[tested] for _, tested in sides]
        by_fold = [regression_scores(*pair) for pair in zip(truths, predicted, strict=True)]
        for metric, pooled in regression_scores(np.concatenate(truths), np.hstack(predicted)).items():
            table = np.column_stack([one[metric] for one in by_fold])
            summaries = np.column_stack([table.mean(axis=1), pooled, table.sum(axis=1)])
            for degree, factor in itertools.product(
                range(1, highest + 1), (1, 0.5) if metric in ("sse", "mse") else (1,)
            ):
                yield Scored(folds, degree, (metric, factor), table[degree] * factor, summaries[degree] * factor)

    def _predictions(self, fitted: Ints, tested: Ints, highest: int) -> Floats:
        """A row for each degree from 0. In an orthogonal basis, each degree only adds one term to the fit below it."""
        basis, triangle = np.linalg.qr(self._powers[fitted, : highest + 1])
        terms = np.linalg.solve(triangle.T, self._powers[tested, : highest + 1].T) * (self._y[fitted] @ basis)[:, None]
        predictions: Floats = terms.cumsum(axis=0)
        return predictions

    def _holds(self, values: Floats) -> Bools:
        slack = _EXACT * np.abs(values)
        is_held: Bools = self._numbers.searchsorted(values - slack) < self._numbers.searchsorted(
            values + slack, "right"
        )
        return is_held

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
        if not self._is_shown(scored):  # Another summary of these errors may be shown in their place.
            missing = mistake("metric-missing", origin, metric=scored.metric)
            has_numbers = any(
                one.number.digits and one.step > self._recorded.start_of(origin.step) for one in self._shown.all
            )
            findings.append(as_unchecked(missing) if has_numbers else missing)
        rows = np.setdiff1d(self._all, scored.folds[-1])
        A = self._x[rows, None] ** np.arange(max(scored.degree, 1) + 1)
        weights = least_squares(A, self._y[rows])
        fields = linear_fields(weights[1:], weights[0], "LinearRegression")
        fold_scores = scored.metric, scored.scores.tolist()
        return Found(
            origin, A[:, 1:], as_labels(self._y[rows]), rows, fields, fold_scores=fold_scores, findings=findings
        )


def _rounded(column: Sequence[float]) -> set[float]:
    return set(np.round(column, 6).tolist())


def _divisions_among(series: Iterable[Iterable[Collection[int]]], size: int) -> list[list[Ints]]:
    """Sets of rows that follow each other in one series, and together hold every row once."""
    everything, found = frozenset(range(size)), dict[tuple[frozenset[int], ...], None]()
    for sets in series:
        folds: list[frozenset[int]] = []
        for rows in (frozenset(map(int, one)) for one in sets if 0 < len(one) < size):
            fold = rows if 2 * len(rows) <= size else everything - rows
            if fold not in folds:
                folds = [*filter(fold.isdisjoint, folds), fold]
            if sum(map(len, folds)) == size:
                found[tuple(folds)] = None
                folds = []
    return [[np.array(sorted(fold)) for fold in folds] for folds in found]

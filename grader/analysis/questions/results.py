"""Every result that a notebook's own models have, worked out again by the grader."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np
from pydantic import JsonValue

from grader.analysis.questions import metrics
from grader.analysis.questions.metrics import Outcome
from grader.analysis.questions.parts import Scope, Setup
from grader.analysis.questions.setups import is_prepared_differently, setup_of
from grader.analysis.reported.scores import silhouette, squared_distances
from grader.evidence import Comparison, Evidence, Fit, MetricCall, Prediction, ScoreCall, Sweep

OF_FITS = ("inertia", "silhouette", "cluster_sizes", "centres", "coefficients", "intercept", "importances")
NAMES = (*metrics.OF_CLASSES, *metrics.OF_NUMBERS, *OF_FITS)
_LEARNED = {"centres": "cluster_centers_", "coefficients": "coef_", "intercept": "intercept_"}
_MOST_TESTS, _MOST_CLUSTERINGS = 600, 40
FEWEST_IN_A_SWEEP = 3


@dataclass(frozen=True, eq=False)
class Result:
    name: str
    scope: Scope
    values: list[float]
    fit: Fit
    setup: Setup
    is_usual: bool = True
    """It is what the name means first, and not an error rate or one score for each fold."""
    prediction: int | None = None
    thresholds: tuple[float, float] = (0, 1)
    """Those between which its classes come from the probabilities."""


@dataclass(frozen=True)
class _Test:
    fit: Fit
    scope: Scope
    rows: int
    """Equal for two tests of the same rows."""
    outcome: Outcome
    prediction: int
    thresholds: tuple[float, float]
    setup: Setup


class Results:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._fits = {fit.id: fit for fit in evidence.all_fits}
        self._setups: dict[int, Setup] = {}
        self._named: dict[str, list[Result]] = {}

    def setup(self, fit: Fit) -> Setup:
        if fit.id not in self._setups:
            self._setups[fit.id] = setup_of(fit, self._evidence)
        return self._setups[fit.id]

    def named(self, name: str) -> list[Result]:
        if name not in self._named:
            found = self._of_fits(name) if name in OF_FITS else self._of_tests(name)
            self._named[name] = [*found, *self._from_the_library(name)]
        return self._named[name]

    @cached_property
    def scores(self) -> list[Result]:
        """One for each time that a model was scored, however that was done."""
        names = {"accuracy", "r2", "inertia", *(event.name for event in self._library_scores)}
        return [one for name in sorted(names) for one in self.named(name) if one.is_usual]

    @cached_property
    def swept(self) -> set[str]:
        """The settings of which several values were tried."""
        return set(varied([one.setup for one in self.scores]))

    @property
    def library_names(self) -> set[str]:
        return {event.name for event in self._library_scores}

    @property
    def _library_scores(self) -> list[Sweep]:
        single = (
            Sweep.model_validate(
                {"cell": one.cell, "fit": one.fit, "name": one.name, "trials": [{"settings": {}, "scores": one.scores}]}
            )
            for one in self._evidence.cross_validations
        )
        sweeps = self._evidence.all(Sweep)
        covered = {(one.fit, one.name) for one in sweeps}
        return [*sweeps, *(one for one in single if (one.fit, one.name) not in covered)]

    def _from_the_library(self, name: str) -> Iterator[Result]:
        for sweep in self._library_scores:
            called = sweep.name.removeprefix("neg_").removesuffix("_macro").removesuffix("_weighted")
            is_a_root = (name, called) == ("rmse", "mse")
            for trial in sweep.trials if name in (called, sweep.name) or is_a_root else ():
                fit = self._fits[sweep.fit]
                own = self.setup(fit)
                folds = len(trial.scores) if len(trial.scores) > 1 else 0
                setup = own.model_copy(
                    update={
                        "settings": own.settings | trial.settings,
                        "folds": folds,
                        "is_prepared_on_test_rows": False,
                    }
                )
                scoped: list[tuple[Scope, list[float]]] = [
                    ("cross-validated", trial.scores),
                    ("training", trial.training_scores),
                ]
                for scope, scores in (pair for pair in scoped if pair[1]):
                    yield from _over_folds(name, scope, np.sqrt(scores).tolist() if is_a_root else scores, fit, setup)

    def _of_tests(self, name: str) -> Iterator[Result]:
        is_of_numbers = name in (*metrics.OF_NUMBERS, *metrics.CLOUDS)
        is_known = is_of_numbers or name in (*metrics.OF_CLASSES, *metrics.CURVES)
        tests = [test for test in self._tests if is_known and (test.fit.problem == "regression") == is_of_numbers]
        values = {id(test): test.outcome.values(name) for test in tests}
        for test in tests:
            for position, one in enumerate(values[id(test)]):
                if not (test.fit.in_fold and test.scope == "held-out"):
                    cuts = test.thresholds if name in metrics.AT_A_THRESHOLD else (0, 1)
                    yield Result(name, test.scope, one, test.fit, test.setup, not position, test.prediction, cuts)
        for folds in _folds([test for test in tests if len((values[id(test)] or [[]])[0]) == 1]):
            last, scores = folds[-1].fit, [values[id(test)][0][0] for test in folds]
            scope: Scope = "cross-validated" if folds[0].scope == "held-out" else "training"
            setup = self.setup(last).model_copy(update={"folds": len(folds), "is_prepared_on_test_rows": False})
            yield from _over_folds(name, scope, scores, last, setup)

    @cached_property
    def _tests(self) -> list[_Test]:
        evidence, found = self._evidence, []
        comparisons = evidence.all(Comparison)
        compared = {one.prediction for one in comparisons}
        calls: list[MetricCall | ScoreCall] = [*evidence.metric_calls, *evidence.score_calls]
        for call in calls:  # Those that a library made, or that ran where the tracer did not look.
            if call.second_from and call.second_from not in compared and call.first:
                compared.add(call.second_from)
                truth = [str(label) for label in call.first]
                comparisons.append(Comparison(cell=call.cell, prediction=call.second_from, truth=truth))
        for one in sorted(comparisons, key=lambda one: one.prediction)[-_MOST_TESTS:]:
            prediction = evidence.predictions_by_id.get(one.prediction)
            if prediction and len(prediction.labels) == len(one.truth):
                fit = self._fits[prediction.fit]
                probabilities = dict(zip(one.classes, one.probabilities, strict=False))
                outcome = Outcome(one.truth, one.predicted or prediction.labels, probabilities)
                rows = hash(tuple(prediction.row_hints[0])) if prediction.entered_with else prediction.table
                thresholds = outcome.thresholds if one.predicted else (0.5, 0.5)
                scope, setup = self._scope(prediction, fit), self.setup(fit)
                if scope == "held-out" and not fit.in_fold and is_prepared_differently(fit, prediction, evidence):
                    setup = setup.model_copy(update={"is_tested_otherwise": True})
                found.append(_Test(fit, scope, rows, outcome, prediction.id, thresholds, setup))
        return found

    def _scope(self, prediction: Prediction, fit: Fit) -> Scope:
        """Rows are held out if most were not fitted on. Equal rows can stand on both sides of a sound split."""
        if prediction.table == fit.table:
            return "training"
        if prediction.entered_with is not None and prediction.entered_with == fit.entered_with:
            asked, fitted = set(prediction.row_hints[0]) - {-1}, set(fit.row_hints[0])
            return "training" if len(asked & fitted) > len(asked) / 3 else "held-out"
        tested, trained = (self._evidence.tables[one.table] for one in (prediction, fit))
        rows, seen = (Counter(zip(*table.columns, strict=True)) for table in (tested, trained))
        is_mostly_distinct = len(seen) > seen.total() / 2
        return "training" if seen <= rows or (is_mostly_distinct and rows <= seen) else "held-out"

    def _of_fits(self, name: str) -> Iterator[Result]:
        evidence = self._evidence
        if name == "importances":
            for read in evidence.importances:
                yield Result(name, "training", read.values, self._fits[read.fit], self.setup(self._fits[read.fit]))
        elif name in _LEARNED:
            for fit in (fit for fit in evidence.fits if _LEARNED[name] in fit.learned):
                yield Result(name, "training", fit.learned[_LEARNED[name]].values, fit, self.setup(fit))
        else:
            for fit in [fit for fit in evidence.fits if fit.problem == "clustering"][-_MOST_CLUSTERINGS:]:
                if math.isfinite(sum(values := self._of_clusters(name, fit))):
                    yield Result(name, "training", values, fit, self.setup(fit))

    def _of_clusters(self, name: str, fit: Fit) -> list[float]:
        clusters, table = np.unique(fit.labels, return_inverse=True)[1], self._evidence.tables[fit.table]
        if name == "cluster_sizes":
            return [float(size) for size in np.bincount(clusters)]
        if name == "inertia" and "inertia_" in fit.learned:
            return fit.learned["inertia_"].values
        calls = (call for call in self._evidence.score_calls if call.name == name and call.step > fit.step)
        if call := next((call for call in calls if np.array_equal(call.second, clusters)), None):
            return [call.value]
        if not table.is_whole:
            return [math.nan]
        X = np.array(table.columns).T
        return [silhouette(X, clusters) if name == "silhouette" else float(squared_distances(X, clusters).sum())]


def _over_folds(name: str, scope: Scope, scores: list[float], fit: Fit, setup: Setup) -> Iterator[Result]:
    yield Result(name, scope, [fmean(scores)], fit, setup)
    others = [scores, [1 - fmean(scores)]] if name == "accuracy" else [scores]
    others += [[math.sqrt(fmean(score**2 for score in scores))]] if name == "rmse" else []
    yield from (Result(name, scope, values, fit, setup, is_usual=False) for values in others)


def _folds(tests: list[_Test]) -> Iterator[list[_Test]]:
    """The folds of a loop of the notebook's own: one line fits one setup again and again, and tests on other rows."""
    for scope in ("held-out", "training"):
        own = {test.fit.id: test for test in reversed(tests) if test.scope == scope}
        in_order = sorted(own.values(), key=lambda test: test.fit.id)
        for _, alike in itertools.groupby(in_order, lambda test: (test.fit.cell, test.fit.site, test.fit.settings)):
            rounds: list[list[_Test]] = [[]]
            for test in alike:
                rounds += [[]] if any(test.rows == other.rows for other in rounds[-1]) else []
                rounds[-1].append(test)
            yield from (folds for folds in rounds if len(folds) > 1)


def varied(setups: Sequence[Setup]) -> dict[str, list[JsonValue]]:
    """The values of each setting in which they differ, if they are a sweep. Its degree shows as a model's width."""
    for names in (dict.fromkeys(name for setup in setups for name in setup.settings), ["width"]):
        described = [{name: setup.setting(name) for name in names} for setup in setups]
        if len(set(map(repr, described))) >= FEWEST_IN_A_SWEEP:
            values = {name: list({repr(one[name]): one[name] for one in described}.values()) for name in names}
            return {name: tried for name, tried in values.items() if len(tried) > 1}
    return {}

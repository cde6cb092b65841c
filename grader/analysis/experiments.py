"""Settles a costly doubt by another run. The analysis asks for one as data, and the pipeline runs it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.datasets.matching import numbers
from grader.analysis.models import Model
from grader.analysis.reported.evaluations import Evaluation
from grader.evidence import Evidence, Fit, Prediction, RowSet, Table
from grader.execution.job import TargetSwap

_PAIRS = 6
_MOST_SWAPS = 2
_STANDS_OUT = 10
"""A leak moves the swapped rows this many times as far as any other, which a mean over all rows does not."""


@dataclass(frozen=True)
class Refit:
    """The library's own estimator is fitted on the recorded rows, with none of the notebook's code, and predicts."""

    prediction: int
    module: str
    estimator: str
    settings: dict[str, Any]
    X: list[list[float]]
    labels: list[str]
    test: list[list[float]]
    is_regression: bool


Experiment = TargetSwap | Refit
Outcomes = Sequence[tuple[Experiment, Evidence]]


def suggests_a_leak(fit: Fit) -> bool:
    """Whether some feature was made from a column that the labels were made from."""
    return not set(fit.feature_columns or ()).isdisjoint(fit.label_columns or ())


def swaps_for(evaluations: Sequence[Evaluation], evidence: Evidence) -> list[TargetSwap]:
    """For the last models whose sources suggest a leak. Only held-out rows of a loaded table can be swapped."""
    swaps: list[TargetSwap] = []
    tests = [one for one in evaluations if one.prediction and one.model.could_be_the_answer]
    for test in (test for test in reversed(tests) if suggests_a_leak(test.model.fit)):
        model, prediction = test.model, evidence.predictions_by_id[test.prediction or 0]
        rows, columns = model.rows_by_id(prediction), _loaded_labels(model, prediction.entered_with)
        if rows is None or not columns or np.isin(rows, model.data.rows).any() or len(swaps) >= _MOST_SWAPS:
            continue
        kept = evidence.tables[prediction.table].sample or slice(None)
        ids, dataset = np.array(prediction.row_hints[0])[kept], model.data.dataset
        targets = dataset.target.values[rows[kept]]
        # A gap that is filled by class moves only in rows that have it.
        gaps = sorted((np.isnan(one.values[rows[kept]]) for one in dataset.attributes), key=np.sum)
        for chosen in (slice(None), *gaps[-1:]):
            pairs = _pairs(ids[chosen].tolist(), targets[chosen].tolist(), are_classes=model.is_classifier)
            if pairs and (swap := TargetSwap(prediction.entered_with or 0, columns, pairs)) not in swaps:
                swaps.append(swap)
    return swaps


def _loaded_labels(model: Model, table: int | None) -> list[str]:
    """The target's column in that table. Labels that were taken from an array may name several."""
    names = [name for number, name in model.fit.label_columns or () if number == table and number > 0]
    return names if len(names) == 1 else [name for name in names if name == model.data.dataset.target.name]


def _pairs(ids: list[int], targets: list[float], *, are_classes: bool) -> list[list[int]]:
    """Neighbours keep a stratified split as it is. For numbers, the extremes make the largest change."""
    rows = sorted(dict(zip(ids, targets, strict=True)).items())
    by_target = sorted(rows, key=lambda row: row[1])
    pairs = list(zip(by_target, reversed(by_target), strict=True))[: len(rows) // 2]
    neighbours = [(one, other) for one, other in itertools.pairwise(rows) if other[0] == one[0] + 1]
    chosen: list[list[int]] = []
    for candidates in (neighbours, pairs) if are_classes else (pairs,):
        for (one, own), (other, theirs) in candidates:
            if own != theirs and len(chosen) < _PAIRS and not any(one in pair or other in pair for pair in chosen):
                chosen.append([one, other])
        if chosen:
            break
    return chosen


def with_leaks_settled(model: Model, evidence: Evidence, outcomes: Outcomes) -> Model:
    """An experiment overrules what the values suggest. Where none decides, the values do."""
    if not model.match or model.data.labelling.kind != "target" or not suggests_a_leak(model.fit):
        return model
    verdicts = (
        _leaking_columns(model.fit, swap, evidence, again) for swap, again in outcomes if isinstance(swap, TargetSwap)
    )
    leaks = max((verdict for verdict in verdicts if verdict is not None), key=len, default=None)
    if leaks is None or (leaks and model.data.leaks):
        return model
    return replace(model, match=replace(model.data, leaks=leaks))


def _leaking_columns(fit: Fit, swap: TargetSwap, evidence: Evidence, again: Evidence) -> list[int] | None:
    """Those that changed in the swapped rows alone. None where the runs cannot be compared, or all rows changed."""
    swapped = {row for pair in swap.pairs for row in pair}
    if len(evidence.all_fits) != len(again.all_fits) or any(swapped.intersection(ids) for ids in fit.row_hints[:1]):
        return None
    refitted = again.all_fits[evidence.all_fits.index(fit)]
    tests = zip(_predictions(fit, evidence), _predictions(refitted, again), strict=False)
    for before, after in (
        pair for pair in tests if pair[0].entered_with == swap.table and swapped <= set(pair[0].row_hints[0])
    ):
        training, test = _changes(fit, evidence, refitted, again), _changes(before, evidence, after, again)
        if training is None or test is None:
            return None
        is_swapped = np.isin(test[0], list(swapped))
        own, others = test[1][is_swapped].max(axis=0), np.vstack([training[1], test[1][~is_swapped]]).max(axis=0)
        leaks: list[int] = np.flatnonzero(own > _STANDS_OUT * others).tolist()
        return leaks if leaks or not own.any() else None
    return None


def _predictions(fit: Fit, evidence: Evidence) -> Iterator[Prediction]:
    return (prediction for prediction in evidence.predictions if prediction.fit == fit.id)


def _changes(
    before: Fit | Prediction, evidence: Evidence, after: Fit | Prediction, again: Evidence
) -> tuple[Any, Floats] | None:
    """The ids of the rows, and how far each value moved. None unless both runs have the same rows and columns."""
    if before.entered_with is None or before.entered_with != after.entered_with:
        return None
    ids, X = _by_id(before, evidence.tables[before.table])
    ids_again, X_again = _by_id(after, again.tables[after.table])
    if X.shape != X_again.shape or not np.array_equal(ids, ids_again):
        return None
    return ids, np.where(np.isclose(X, X_again, rtol=1e-6, atol=1e-9), 0, np.abs(X - X_again))


def _by_id(event: RowSet, table: Table) -> tuple[Any, Floats]:
    ids = np.array(event.row_hints[0])[table.sample or slice(None)]
    order = np.argsort(ids, kind="stable")[np.count_nonzero(ids < 0) :]
    return ids[order], np.nan_to_num(numbers(table))[order]


def refit_for(test: Evaluation, evidence: Evidence) -> Refit | None:
    """None for a model that the evidence does not hold whole."""
    fit, prediction = test.model.fit, evidence.predictions_by_id.get(test.prediction or 0)
    if not prediction or fit.is_weighted or fit.wraps or not test.model.table.is_whole:
        return None
    if not (table := evidence.tables[prediction.table]).is_whole:
        return None
    settings = {name: fit.settings[name] for name in fit.changed}
    return Refit(
        prediction.id, fit.module, fit.library_estimator, settings, test.model.table.columns, fit.labels,
        table.columns, fit.problem == "regression",
    )  # fmt: skip


def refitted(test: Evaluation, outcomes: Outcomes) -> Evaluation | None:
    """The same test with the predictions of the fresh fit. None if that could not be made."""
    for experiment, again in outcomes:
        if isinstance(experiment, Refit) and experiment.prediction == test.prediction and again.predictions:
            return replace(test, predicted=again.predictions[-1].labels)
    return None

"""Reads a model of any other kind, such as a network, through its predictions for rows that it was not trained on."""

import numpy as np

from grader.analysis.own_fits.found import Found, Reading, as_labels, class_names, loss_history
from grader.analysis.own_fits.located import OwnData
from grader.analysis.own_fits.predictions import Test, name_only_the_whole_table, tests_in
from grader.observations import unchecked


def read_any_model(data: OwnData) -> Reading:
    dataset, recorded = data.dataset, data.recorded
    trained = [
        one
        for one in recorded.values
        if one.origin.method in ("loop", "solver") and one.moment != "round" and (one.flat % 1).any()
    ]
    loops = [one for one in recorded.snapshots if one.moment == "loop" and one.rounds > 1]
    for test in (one for one in tests_in(data) if len(one.rows) < 2 * dataset.size / 3):
        earlier = [one.origin for one in trained if one.origin.step <= test.origin.step]
        if not earlier and not any(one.step <= test.origin.step for one in loops):
            continue  # Nothing was trained, so these may be the true values under another name.
        origin = max(earlier, key=lambda one: (one.rounds, one.step), default=test.origin)
        rows = np.setdiff1d(np.arange(dataset.size), test.rows)
        tables = [one for one in data.tables if len(one.rows) == len(test.rows) and one.attributes(dataset)]
        widest = max((one.attributes(dataset) for one in reversed(tables)), key=len, default=None)
        attributes = widest or [one for one in dataset.attributes if one.role != "identifier"]
        X = np.column_stack([np.nan_to_num(one.values, nan=float(np.nanmedian(one.values))) for one in attributes])
        if dataset.problem == "classification":
            labels, answers = (
                class_names(dataset, one.astype(np.intp)) for one in (dataset.classes[rows], test.predicted)
            )
        else:
            labels, answers = as_labels(dataset.target.values[rows]), as_labels(test.predicted)
        doubts = [unchecked("by-hand", "no-model", origin.cell, "test-rows", line=origin.line)] * _may_have_seen(
            test, data, origin.step
        )
        losses = loss_history(recorded, origin, np.geomspace(1e-6, 1e12, 200).tolist())
        predicted = X[test.rows], test.rows, answers
        return Found(origin, X[rows], labels, rows, {}, losses, test=predicted, findings=doubts)
    return None


def _may_have_seen(test: Test, data: OwnData, step: int) -> bool:
    start = data.recorded.start_of(step)
    loops = [one for one in data.recorded.snapshots if start <= one.step <= step and one.moment in ("before", "loop")]
    return name_only_the_whole_table(loops, test, data.dataset.size)

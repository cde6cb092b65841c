"""Every value that can rightly go by a name, and the quantities that are often shown in its place."""

import math
from collections.abc import Iterator

import numpy as np

from grader.analysis.reported import scores
from grader.analysis.reported.confusion import RATES
from grader.analysis.reported.evaluations import Evaluation
from grader.results import METRICS

TAKEN_FOR = {
    "r2": ("correlation", "mse", "rmse"),
    "mse": ("rmse", "sse", "mae", "r2"),
    "rmse": ("mse", "mae", "sse"),
    "mae": ("mse", "rmse"),
    "sse": ("mse", "absolute"),
    "inertia": ("distance", "silhouette"),
    "silhouette": ("inertia",),
    "slope": ("intercept",),
    "intercept": ("slope",),
    "deviation": ("variance",),
    "variance": ("deviation",),
    "centre": ("weight", "variance", "deviation"),
    "weight": ("centre", "variance", "deviation"),
}


def readings(name: str, evaluation: Evaluation, *, of_any_class: bool = False) -> list[tuple[str, float]]:
    """The usual one comes first. Each has the class or the kind of average that it is for, if that is not the usual."""
    if evaluation.model.is_classifier:
        return list(_of_classes(name, evaluation, of_any_class)) if evaluation.truth else []
    if name not in evaluation.readings:
        own = _of_a_regression if evaluation.model.fit.problem == "regression" else _of_clusters
        values = [*evaluation.model.parameters.get(name, []), *own(name, evaluation)]
        evaluation.readings[name] = [("", float(value)) for value in values if math.isfinite(value)]
    return evaluation.readings[name]


def _of_classes(name: str, evaluation: Evaluation, of_any_class: bool) -> Iterator[tuple[str, float]]:
    confusion, order = evaluation.confusion, evaluation.order
    if name in ("accuracy", *RATES) and isinstance(usual := evaluation.value(name), float):
        yield "", usual
    if name in RATES and len(order) == 2 and (last := evaluation.library_order[-1]) == "1" != order[-1]:
        yield last, confusion.rate(name, last)
    if name in RATES and (of_any_class or len(order) > 2):
        yield from ((label, confusion.rate(name, label)) for label in order)
        yield from ((kind, confusion.average(name, kind)) for kind in ("macro", "weighted", "micro"))


def _of_a_regression(name: str, evaluation: Evaluation) -> Iterator[float]:
    for truth, predicted in evaluation.as_numbers:
        if name in METRICS["regression"]:
            yield scores.regression_score(name, truth, predicted)
        squared, size = scores.regression_score("sse", truth, predicted), len(truth)
        # Textbooks halve a loss, and divide by the degrees of freedom.
        unbiased = squared / max(1, size - evaluation.model.table.width - 1)
        with np.errstate(all="ignore"):
            correlation = float(np.corrcoef(truth, predicted)[0, 1]) if size > 1 else math.nan
        yield from {
            "sse": [squared / 2],
            "mse": [squared / size / 2, unbiased],
            "rmse": [math.sqrt(unbiased)],
            "r2": [correlation**2],
            "correlation": [correlation, -correlation],
            "absolute": [float(np.abs(truth - predicted).sum())],
        }.get(name, [])


def _of_clusters(name: str, evaluation: Evaluation) -> Iterator[float]:
    model, clusters = evaluation.model, evaluation.model.clusters
    if evaluation.scope != "training":
        return
    if name in METRICS["clustering"] and isinstance(value := evaluation.value(name), float):
        yield value
    decoded = model.X_in_own_units
    for X in [model.X] if np.array_equal(decoded, model.X) else [model.X, decoded]:
        squared = scores.squared_distances(X, clusters)
        parts = [X[clusters == cluster] for cluster in range(clusters.max() + 1)]
        if name == "inertia":
            yield from (squared.sum(), squared.mean(), *np.bincount(clusters, squared))
        elif name == "distance":
            yield from (np.sqrt(squared).sum(), np.sqrt(squared).mean())
        elif name == "silhouette" and X is not model.X:
            yield scores.silhouette(X, clusters)
        elif name == "centre":
            yield from scores.centres_of(X, clusters).ravel()
        elif name == "weight":
            yield from (len(part) / len(X) for part in parts)
        elif name in ("variance", "deviation"):
            variances = (part.var(axis=0, ddof=ddof) for part in parts for ddof in (0, 1) if len(part) > 1)
            yield from (value if name == "variance" else math.sqrt(value) for row in variances for value in row)

"""The metrics of regression and clustering, by their standard definitions."""

import math

import numpy as np

from grader.analysis.datasets.dataset import Floats, Ints

_MOST_SILHOUETTE_ROWS = 3000


def regression_score(name: str, truth: Floats, predicted: Floats) -> float:
    return float(regression_scores(truth, predicted)[name])


def regression_scores(truth: Floats, predicted: Floats) -> dict[str, Floats]:
    """Each metric, for one row of predictions or for several."""
    errors = truth - predicted
    squared, spread = (errors**2).sum(axis=-1), float(np.sum((truth - truth.mean()) ** 2))
    return {
        "mse": squared / len(truth),
        "sse": squared,
        "rmse": np.sqrt(squared / len(truth)),
        "mae": np.abs(errors).mean(axis=-1),
        "r2": 1 - squared / spread if spread else squared == 0,
    }


def centres_of(X: Floats, clusters: Ints) -> Floats:
    """`clusters` are numbered from 0, without a gap."""
    return np.array([X[clusters == cluster].mean(axis=0) for cluster in range(clusters.max() + 1)])


def squared_distances(X: Floats, clusters: Ints) -> Floats:
    """Of each row from the mean of its cluster. Their sum is the inertia."""
    distances: Floats = ((X - centres_of(X, clusters)[clusters]) ** 2).sum(axis=1)
    return distances


def silhouette(X: Floats, clusters: Ints) -> float:
    """NaN where it is not defined, or there are too many rows."""
    sizes = np.bincount(clusters)
    if not 1 < len(sizes) < len(X) <= _MOST_SILHOUETTE_ROWS:
        return math.nan
    sums = np.array([np.bincount(clusters, np.linalg.norm(X - row, axis=1)) for row in X])
    own = np.arange(len(X)), clusters
    inside, to_others = sums[own] / np.maximum(sizes[clusters] - 1, 1), sums / sizes
    to_others[own] = np.inf
    nearest = to_others.min(axis=1)
    widths = (nearest - inside) / np.maximum(np.maximum(inside, nearest), np.finfo(float).tiny)
    return float(np.where(sizes[clusters] > 1, widths, 0).mean())

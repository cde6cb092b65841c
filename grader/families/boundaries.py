"""What makes a straight boundary between two classes right. It holds for a library's fit and a student's own."""

from collections.abc import Iterable, Iterator

import numpy as np

from grader.analysis.datasets.dataset import Bools, Floats
from grader.analysis.datasets.labels import as_values
from grader.evidence import Plot

SAME_DIRECTION = 0.02
"""The sine of the angle. A solver gets far nearer, and two stray numbers seldom do."""
_NEWTON_STEPS = 25


def in_the_order_of_weights(labels: Iterable[str]) -> list[str]:
    """A positive score stands for the later of two."""
    distinct = set(labels)
    return sorted(distinct, key=float) if as_values(list(distinct)) is not None else sorted(distinct)


def separates(scores: Floats, is_positive: Bools) -> bool:
    """With either class on the positive side."""
    signed = np.where(is_positive, scores, -scores)
    return bool((signed > 0).all() or (signed < 0).all())


def are_parallel(one: Floats, other: Floats, slack: float = SAME_DIRECTION) -> bool:
    first, second = (vector / (np.linalg.norm(vector) or np.nan) for vector in (one, other))
    return bool(min(np.linalg.norm(first - second), np.linalg.norm(first + second)) <= slack)


def is_a_discriminant(X: Floats, is_positive: Bools, weights: Floats) -> bool:
    """It sets the classes' means furthest apart: as they are, or measured by the spread inside the classes (Fisher)."""
    classes = X[is_positive], X[~is_positive]
    between = classes[0].mean(axis=0) - classes[1].mean(axis=0)
    centred = np.vstack([rows - rows.mean(axis=0) for rows in classes])
    spread = X.std(axis=0)
    return any(
        are_parallel(weights * spread, best * spread)
        for best in (between, np.linalg.pinv(centred.T @ centred) @ between)
    )


def probabilities(scores: Floats) -> Floats:
    """Of the positive class. In this form, large scores do not overflow."""
    shares: Floats = (1 + np.tanh(scores / 2)) / 2
    return shares


def log_loss(scores: Floats, is_positive: Bools) -> float:
    return float(np.logaddexp(0, np.where(is_positive, -scores, scores)).mean())


def is_likeliest(X: Floats, is_positive: Bools, scores: Floats, tolerance: float) -> bool:
    """Where a boundary can separate the classes, the likelihood has no maximum, and any such boundary will do."""
    if (loss := log_loss(scores, is_positive)) >= np.log(2):
        return False
    return bool(((scores > 0) == is_positive).all()) or loss <= least_log_loss(X, is_positive) * (1 + tolerance)


def least_log_loss(X: Floats, is_positive: Bools) -> float:
    A = np.column_stack([np.ones(len(X)), (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1e-12)])
    weights = np.zeros(A.shape[1])
    for _ in range(_NEWTON_STEPS):
        shares = probabilities(A @ weights)
        curvature = (A.T * shares * (1 - shares)) @ A + 1e-6 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, A.T @ (is_positive - shares) - 1e-6 * weights)
    return log_loss(A @ weights, is_positive)


def drawn_over(X: Floats, plot: Plot) -> Iterator[Floats]:
    """The straight lines of a plot whose dots are these rows in this unit, each as an intercept and two weights."""
    dots = np.array([pair for points in plot.dots for pair in zip(points.x, points.y, strict=True)]).reshape(-1, 2)
    if X.shape[1] != 2 or not all(np.isclose(dots, row, atol=1e-3).all(axis=1).any() for row in X):
        return
    for line in plot.lines:
        x, y = np.array(line.x), np.array(line.y)
        across = np.array([y[0] - y[-1], x[-1] - x[0]])
        offsets = np.column_stack([x, y]) @ across
        is_an_axis = not across.all() and abs(offsets[0]) < 1e-9 * np.abs(across).max()
        if across.any() and np.ptp(offsets) <= 1e-7 * (across @ across) and not is_an_axis:
            yield np.r_[-offsets[0], across]

"""Impurity, and the best split that a node's rows allow."""

from dataclasses import dataclass

import numpy as np

from grader.analysis.datasets.dataset import Bools, Floats, Ints

_SAME_VALUE = np.float32(1e-7)
"""scikit-learn never splits between values closer than this."""
_MARGIN = 1e-9


@dataclass(frozen=True)
class Objective:
    """What a tree minimises. `sums` holds one row per sample; adding rows up describes a node."""

    criterion: str
    sums: Floats
    """The weight, then the weight by class for each output; for regression, w, w*y and w*y*y for each output."""
    outputs: int = 1

    @classmethod
    def for_classes(cls, criterion: str, codes: list[Ints], sizes: list[int], weights: Floats) -> "Objective":
        by_class = [(output[:, None] == np.arange(size)) for output, size in zip(codes, sizes, strict=True)]
        return cls(criterion, np.column_stack([np.ones(len(weights)), *by_class]) * weights[:, None], len(codes))

    @classmethod
    def for_values(cls, y: Floats, weights: Floats) -> "Objective":
        return cls("squared_error", np.column_stack([np.ones(len(y)), y, y * y]) * weights[:, None], y.shape[1])

    def cost(self, sums: Floats) -> Floats:
        """Impurity times weight, for sums along the last axis."""
        weight = sums[..., 0]
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = sums[..., 1:] / weight[..., None]
            if self.criterion == "gini":
                impurity = self.outputs - (shares**2).sum(axis=-1)
            elif self.criterion == "squared_error":
                impurity = (shares[..., self.outputs :] - shares[..., : self.outputs] ** 2).sum(axis=-1)
            else:
                impurity = -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)
            cost: Floats = weight * impurity / self.outputs
        return cost

    def gain(self, left: Ints, right: Ints) -> float:
        sums = self.sums[left].sum(axis=0), self.sums[right].sum(axis=0)
        return float(self.cost(sums[0] + sums[1]) - self.cost(sums[0]) - self.cost(sums[1]))


@dataclass(frozen=True)
class Constraints:
    leaf_rows: int = 1
    leaf_weight: float = 0.0
    directions: Ints | None = None
    """For each column, whether the first class's share must rise (1) or fall (-1) with it."""
    share_range: tuple[float, float] = (-np.inf, np.inf)


def best_gain(X: Floats, rows: Ints, objective: Objective, constraints: Constraints) -> float | None:
    """The largest fall in cost that any allowed threshold on any column gives, or None if none is allowed."""
    if len(rows) < 2:
        return None
    values = X[rows].astype(np.float32)
    order = np.argsort(values, axis=0, kind="stable")
    values = np.take_along_axis(values, order, axis=0)
    sums = objective.sums[rows]
    total, running = sums.sum(axis=0), np.cumsum(sums[order], axis=0)[:-1]
    between_values = values[1:] > values[:-1] + _SAME_VALUE
    sizes = np.arange(1, len(rows))[:, None]
    gaps = np.isnan(X[rows])
    # Rows with a gap sort last, so they go right. scikit-learn tries them on the left too.
    searches = [(running, sizes)]
    if gaps.any():
        searches.append((running + gaps.T @ sums, sizes + gaps.sum(axis=0)))
    gains = []
    for left, left_sizes in searches:
        allowed = between_values & _allowed(left, total - left, left_sizes, len(rows) - left_sizes, constraints)
        if allowed.any():
            gains.append(
                objective.cost(total) - (objective.cost(left[allowed]) + objective.cost(total - left[allowed])).min()
            )
    return float(max(gains)) if gains else None


def _allowed(left: Floats, right: Floats, left_rows: Ints, right_rows: Ints, constraints: Constraints) -> Bools:
    """Borderline splits are left out: rounding decides them, so a tree cannot be blamed for passing them over."""
    allowed: Bools = (np.minimum(left_rows, right_rows) >= constraints.leaf_rows) & (
        np.minimum(left[..., 0], right[..., 0]) >= constraints.leaf_weight * (1 + _MARGIN)
    )
    if constraints.directions is not None:
        shares = np.array([left[..., 1] / left[..., 0], right[..., 1] / right[..., 0]])
        low, high = constraints.share_range
        in_range = (shares.min(axis=0) > low + _MARGIN) & (shares.max(axis=0) < high - _MARGIN)
        monotone = (shares[0] - shares[1]) * constraints.directions < -_MARGIN
        allowed = allowed & ((constraints.directions == 0) | (in_range & monotone))
    return allowed

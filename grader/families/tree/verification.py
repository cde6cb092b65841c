"""Checks a tree against its own data and settings, split by split.

Ties are the surprise: several different trees can be right, so a split passes if none is strictly better.
Settings that choose splits at random promise no best split, and are checked for counts, leaves and limits only.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.datasets.dataset import Floats
from grader.evidence import Settings, Tree
from grader.families.tree.impurity import Constraints, Objective, best_gain
from grader.families.tree.nodes import MalformedTreeError, Visit, leaves, walk
from grader.families.tree.regrowth import grows_again

_TOLERANCE = 1e-9
_SEARCHABLE = ("gini", "entropy", "log_loss", "squared_error", "friedman_mse")

Fault = Literal["malformed", "counts", "prediction", "limit", "not-best", "stops-early"]


def verify(tree: Tree, X: Floats, labels: Sequence[str]) -> Fault | None:
    """The first fault from the root down, or None for a tree that these settings could have grown."""
    try:
        fault = _Verifier(tree, X, labels).first_fault()
    except (MalformedTreeError, ValueError, KeyError, OverflowError):
        return "malformed"
    # On data with gaps, scikit-learn 1.6 grows trees that contradict their own counts. That is no student's fault.
    return None if fault is None or grows_again(tree, X, labels) else fault


def searches_exhaustively(settings: Settings, columns: int) -> bool:
    wanted = settings.max_features
    if isinstance(wanted, str):
        all_columns = columns == 1
    else:
        all_columns = wanted is None or wanted >= (1.0 if isinstance(wanted, float) else columns)
    return settings.splitter == "best" and all_columns and settings.criterion in _SEARCHABLE


def objective_of(tree: Tree, labels: Sequence[str]) -> Objective:
    weights = np.ones(len(labels)) if tree.weights is None else np.array(tree.weights)
    outputs = list(zip(*(label.split("|") for label in labels), strict=True))
    if tree.classes is None:
        return Objective.for_values(np.array(outputs, float).T, weights)
    positions = [{label: position for position, label in enumerate(classes)} for classes in tree.classes]
    codes = [np.array([of[label] for label in output]) for of, output in zip(positions, outputs, strict=True)]
    return Objective.for_classes(tree.settings.criterion, codes, [len(classes) for classes in tree.classes], weights)


def leaf_constraints(settings: Settings, objective: Objective) -> Constraints:
    return Constraints(
        leaf_rows=_as_rows(settings.min_samples_leaf, len(objective.sums)),
        leaf_weight=settings.min_weight_fraction_leaf * objective.sums[:, 0].sum(),
        # scikit-learn states the direction for the second class and applies it to the first.
        directions=None if settings.monotonic_cst is None else -np.array(settings.monotonic_cst),
    )


def _as_rows(setting: float, rows: int) -> int:
    return setting if isinstance(setting, int) else math.ceil(setting * rows)


class _Verifier:
    def __init__(self, tree: Tree, X: Floats, labels: Sequence[str]) -> None:
        self.tree, self.X, self.settings = tree, X, tree.settings
        self.objective = objective_of(tree, labels)
        self.weight = self.objective.sums[:, 0].sum()
        self.slack = _TOLERANCE * max(self.weight, float(self.objective.cost(self.objective.sums.sum(axis=0))))
        self.visits = walk(tree, X, np.flatnonzero(self.objective.sums[:, 0]))
        self.constraints = {0: leaf_constraints(self.settings, self.objective)}
        self.exhaustive = searches_exhaustively(self.settings, X.shape[1])
        self.leaf_count = len(list(leaves(self.visits)))

    def first_fault(self) -> Fault | None:
        if self.leaf_count > (self.settings.max_leaf_nodes or math.inf):
            return "limit"
        for visit in metered(self.visits.values()):
            reason = self._contents(visit) or (self._leaf(visit) if visit.is_leaf else self._split(visit))
            if reason:
                return reason
        return None

    def _sums(self, visit: Visit) -> Floats:
        sums: Floats = self.objective.sums[visit.rows].sum(axis=0)
        return sums

    def _contents(self, visit: Visit) -> Fault | None:
        children = [] if visit.is_leaf else [self.visits[visit.node.left], self.visits[visit.node.right]]
        if any(len(each.rows) != each.node.samples or not len(each.rows) for each in (visit, *children)):
            return "counts"
        sums = self._sums(visit)
        if self.tree.classes is None:
            if self.settings.criterion == "absolute_error" or self.settings.monotonic_cst:
                return None
            stored = [output[0] for output in visit.node.value]
        else:
            outputs = zip(self.tree.classes, visit.node.value, strict=True)
            stored = [share for labels, shares in outputs for share in shares[: len(labels)]]
        expected = sums[1 : len(stored) + 1] / sums[0]
        if self.settings.monotonic_cst:
            stored, expected = stored[:1], np.clip(expected[:1], *self.constraints[visit.index].share_range)
        return None if np.allclose(stored, expected, atol=1e-7) else "prediction"

    def _may_split(self, visit: Visit) -> bool:
        constraints = self.constraints[visit.index]
        least_rows = max(2, _as_rows(self.settings.min_samples_split, len(self.X)), 2 * constraints.leaf_rows)
        return visit.depth < (self.settings.max_depth or math.inf) and len(visit.rows) >= least_rows

    def _best_gain(self, visit: Visit) -> float | None:
        if not self.exhaustive or (self.tree.classes is None and self.settings.monotonic_cst):
            return None
        return best_gain(self.X, visit.rows, self.objective, self.constraints[visit.index])

    def _leaf(self, visit: Visit) -> Fault | None:
        stopped_from_outside = self.settings.ccp_alpha > 0 or self.leaf_count == self.settings.max_leaf_nodes
        if stopped_from_outside or not self._may_split(visit) or self.objective.cost(self._sums(visit)) <= self.slack:
            return None
        best = self._best_gain(visit)
        worthwhile = best is not None and best > self.settings.min_impurity_decrease * self.weight + self.slack
        return "stops-early" if worthwhile else None

    def _split(self, visit: Visit) -> Fault | None:
        left, right = self.visits[visit.node.left], self.visits[visit.node.right]
        constraints, gain = self.constraints[visit.index], self.objective.gain(left.rows, right.rows)
        too_small = any(
            len(child.rows) < constraints.leaf_rows or self._sums(child)[0] < constraints.leaf_weight - self.slack
            for child in (left, right)
        )
        measurable = self.settings.criterion in ("gini", "entropy", "log_loss", "squared_error")
        too_weak = measurable and gain < self.settings.min_impurity_decrease * self.weight - self.slack
        if too_small or too_weak or not self._may_split(visit):
            return "limit"
        self._pass_down(visit, left, right)
        best = self._best_gain(visit)
        return "not-best" if best is not None and gain < best - self.slack else None

    def _pass_down(self, visit: Visit, left: Visit, right: Visit) -> None:
        constraints = self.constraints[left.index] = self.constraints[right.index] = self.constraints[visit.index]
        if constraints.directions is not None and (direction := constraints.directions[visit.node.feature]):
            middle = sum(self._sums(child)[1] / self._sums(child)[0] for child in (left, right)) / 2
            lower, upper = (left, right) if direction > 0 else (right, left)
            self.constraints[lower.index] = replace(constraints, share_range=(constraints.share_range[0], middle))
            self.constraints[upper.index] = replace(constraints, share_range=(middle, constraints.share_range[1]))

"""Grows a recorded tree again, in the grader's own process."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.evidence import Tree


class _SameDraw(np.random.RandomState):
    def __init__(self, draw: int) -> None:
        super().__init__(0)
        self._draw = draw

    def randint(self, *args: Any, **options: Any) -> Any:
        return self._draw


def grows_again(tree: Tree, X: Floats, labels: Sequence[str]) -> bool:
    """Whether scikit-learn grows these very nodes from this data, with these settings and this random draw."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor  # Slow to import, and seldom needed.

    if tree.splitter_seed is None:
        return False
    kind = DecisionTreeRegressor if tree.classes is None else DecisionTreeClassifier
    # The recorded weights include the class weights.
    model = kind(**tree.settings.model_dump(exclude={"class_weight"}), random_state=_SameDraw(tree.splitter_seed))
    try:
        with warnings.catch_warnings(action="ignore"):
            grown = model.fit(X, _targets(tree, labels), sample_weight=tree.weights).tree_
        regrown = (grown.children_left, grown.children_right, grown.feature, grown.threshold, grown.n_node_samples)
        recorded = [(node.left, node.right, node.feature, node.threshold, node.samples) for node in tree.nodes]
        if not np.array_equal(np.column_stack(regrown), recorded):
            return False
        splits = grown.children_left >= 0
        gaps_go_alike = grown.missing_go_to_left.astype(bool) == [node.missing_go_left for node in tree.nodes]
        return bool(gaps_go_alike[splits].all()) and np.allclose(
            grown.value, [node.value for node in tree.nodes], equal_nan=True
        )
    except (ValueError, OverflowError):
        return False


def _targets(tree: Tree, labels: Sequence[str]) -> Floats:
    rows = [label.split("|") for label in labels]
    if tree.classes is None:
        return np.array(rows, float)
    return np.array([[own.index(label) for own, label in zip(tree.classes, row, strict=True)] for row in rows], float)

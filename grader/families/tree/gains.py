"""How much each attribute could lower the impurity at a tree's root."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.analysis.datasets.dataset import Attribute, Dataset, Floats, Ints
from grader.families.tree.impurity import Constraints, Objective, best_gain
from grader.families.tree.model import TreeModel
from grader.families.tree.verification import leaf_constraints
from grader.text import Text, in_every_language, listing
from grader.views import Gain

_MOST_GAINS = 10
_MOST_NAMES = 3


def root_gains(dataset: Dataset, rows: Ints) -> dict[Attribute, float]:
    """The information gain of the best two-way split on each attribute, from the data set's own values."""
    sizes = [len(dataset.target.levels)]
    objective = Objective.for_classes("entropy", [dataset.classes], sizes, np.ones(dataset.size))
    return {
        attribute: max(0.0, best_gain(_as_columns(attribute), rows, objective, Constraints()) or 0) / len(rows)
        for attribute in dataset.attributes
    }


def gains_as_the_tree_saw_them(model: TreeModel, objective: Objective) -> list[Gain]:
    """With the tree's own columns, labels, weights and limits on leaves, so that its first split comes out on top.

    Attributes that it was not given come last, with what the data set's values would have gained.
    """
    data, root = model.data, model.visits[0]
    weights = objective.sums[:, 0]
    rows, limits = np.flatnonzero(weights), leaf_constraints(model.tree.settings, objective)
    chosen = None if root.is_leaf else root.node.feature

    def best(X: Floats, directions: Ints | None = None) -> float:
        return max(0.0, best_gain(X, rows, objective, replace(limits, directions=directions)) or 0)

    gains = []
    for label, columns in _columns_by_subject(model, chosen):
        gain = best(model.X[:, columns], None if limits.directions is None else limits.directions[columns])
        if chosen in columns:  # The search leaves out borderline splits, which the tree may have taken.
            gain = max(gain, objective.gain(model.visits[root.node.left].rows, model.visits[root.node.right].rows))
        gains.append(Gain(attribute=label, value=gain / weights.sum(), is_chosen=chosen in columns, is_used=True))
    for attribute in data.dataset.attributes:
        if attribute not in (*data.attributes, data.labelling.attribute):
            gain = best(_as_columns(attribute)[data.rows])
            gains.append(Gain(attribute=attribute.label, value=gain / weights.sum(), is_chosen=False, is_used=False))
    gains.sort(key=lambda gain: (not gain.is_used, -round(gain.value, 9), not gain.is_chosen))
    return [gain for rank, gain in enumerate(gains) if rank < _MOST_GAINS or gain.is_chosen]


def _as_columns(attribute: Attribute) -> Floats:
    column = attribute.values[:, None]
    return (column == attribute.distinct).astype(float) if attribute.levels else column


def _columns_by_subject(model: TreeModel, chosen: int | None) -> Iterator[tuple[Text, list[int]]]:
    """Columns of the student's own making may be thousands, so all but the chosen one share a row."""
    data = model.data
    by_attribute = defaultdict(list)
    for column, encoding in enumerate(data.encodings):
        if column in data.leaks:
            by_attribute[data.dataset.target].append(column)
        elif encoding:
            by_attribute[encoding.attribute].append(column)
    yield from ((attribute.label, columns) for attribute, columns in by_attribute.items())
    derived = data.derived
    for columns in ([one for one in derived if one == chosen], [one for one in derived if one != chosen]):
        if columns:
            yield in_every_language(column_names(model, columns)), columns


def column_names(model: TreeModel, columns: list[int]) -> str:
    return listing([model.data.name_of(column) for column in columns], _MOST_NAMES)

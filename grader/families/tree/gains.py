"""Information gain of each attribute at the root, from the data set's own values."""

import numpy as np

from grader.analysis.data.dataset import Attribute, Dataset, Ints
from grader.families.tree.impurity import Constraints, Objective, best_gain


def root_gains(dataset: Dataset, rows: Ints) -> dict[Attribute, float]:
    """The best two-way split on each attribute, in bits."""
    sizes = [len(dataset.target.levels)]
    objective = Objective.for_classes("entropy", [dataset.classes], sizes, np.ones(dataset.size))
    gains = {}
    for attribute in dataset.attributes:
        column = attribute.values[:, None]
        encoded = (column == attribute.distinct).astype(float) if attribute.levels else column
        gains[attribute] = max(0.0, best_gain(encoded, rows, objective, Constraints()) or 0) / len(rows)
    return gains
